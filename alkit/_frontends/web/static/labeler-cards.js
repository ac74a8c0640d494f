// What the audit says of machine labelers, beside the model.
import { mistake, shareTile } from "./audit-cards.js";
import { card, hint } from "./cards.js";
import { counted, element } from "./dom.js";

/** A labeler's figure counts whole answers, so with sets it is no F1. */
export function labelerTiles({ labelers = [] }, measure) {
  return labelers
    .filter(({ accuracy }) => accuracy)
    .map(({ name, accuracy }) => {
      const open = counted(accuracy.unanswered + accuracy.never_asked, "audit text");
      return shareTile(`${measure}: labeler ${name}`, accuracy, !accuracy.answered_enough && `${open} could go either way.`);
    });
}

export function labelerCards({ labelers = [] }) {
  return labelers.map(({ name, accuracy, in_words: words }) => {
    const mistakes = (accuracy?.confusions ?? []).map((confusion) => element("li", {}, mistake(confusion)));
    const listed = [hint("Its commonest mistakes in the audit:"), element("ol", { className: "confusions" }, ...mistakes)];
    return card(`The labeler ${name}`, element("p", {}, words), ...(mistakes.length ? listed : []));
  });
}
