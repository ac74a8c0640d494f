// What the audit says of machine labelers, beside the model.
import { mistake, shareTile } from "./audit-cards.js";
import { card, hint } from "./cards.js";
import { counted, element } from "./dom.js";

export function labelerTiles({ labelers = [] }) {
  return labelers
    .filter(({ accuracy }) => accuracy)
    .map(({ name, accuracy }) => {
      const open = counted(accuracy.unanswered + accuracy.never_asked, "audit text");
      const [measure, share] = accuracy.headline === "micro_f1" ? ["Micro-F1", accuracy.micro_f1] : ["Accuracy", accuracy];
      return shareTile(`${measure}: labeler ${name}`, share, !accuracy.answered_enough && `${open} could go either way.`);
    });
}

export function labelerCards({ labelers = [] }) {
  return labelers.map(({ name, accuracy, in_words: words }) => {
    const mistakes = (accuracy?.confusions ?? []).map((confusion) => element("li", {}, mistake(confusion)));
    const listed = [hint("Its commonest mistakes in the audit:"), element("ol", { className: "confusions" }, ...mistakes)];
    return card(`The labeler ${name}`, element("p", {}, words), ...(mistakes.length ? listed : []));
  });
}
