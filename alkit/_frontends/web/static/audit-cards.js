// What the audit says. An estimate that would flatter is never shown, only its range.
import { card, hint, isolated, range, tile } from "./cards.js";
import { accuracyChart } from "./chart.js";
import { orient } from "./direction.js";
import { element, number, percent } from "./dom.js";
import { views } from "./views.js";

const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function withRange(share) {
  if (!share) return "";
  return share.answered_enough ? `${percent(share.estimate)} (${range(share)})` : range(share);
}

function shareTile(title, share, doubt) {
  if (doubt) return tile(title, range(share), `95% interval. ${doubt}`);
  return tile(title, percent(share.estimate), `95% interval: ${range(share)}`);
}

const unanswered = (audit) => !audit.answered_enough && `No answer yet for ${counted(audit.unanswered, "audit text")}.`;

export function auditTiles(accuracy) {
  if (!accuracy) return [tile("Accuracy", "–", "It needs training labels, and audit labels")];
  const { macro_f1: f1, earlier } = accuracy;
  const unseen = f1.unseen_classes && `The audit has not met ${number(f1.unseen_classes)} of the classes.`;
  return [
    shareTile("Accuracy", accuracy, unanswered(accuracy)),
    shareTile("Macro-F1", f1, unanswered(accuracy) || unseen),
    earlier && shareTile("Accuracy on the earlier texts", earlier, unanswered(earlier)),
  ];
}

export function meaningCard({ accuracy, accuracy_in_words: words, skipped }) {
  const onclick = () => views.show("search", { words: "", offset: 0 });
  return card(
    "How accurate is the model?",
    element("p", {}, words),
    accuracy && hint("Macro-F1 gives every class the same weight, so a rare class that is missed pulls it down."),
    accuracy?.unanswered && skipped ? element("button", { onclick }, "Show my skipped texts") : null,
  );
}

export function historyCard({ history }, width) {
  const rounds = history.filter(({ scope }) => scope === "new");
  if (rounds.length < 2) return null;
  const notes = [
    "The band is the 95% interval, for new texts like this project's.",
    rounds.some((round) => !round.answered_enough) && "There is no line where too many audit texts were unanswered.",
    rounds.length < history.length && "Rounds that an earlier alkit measured are left out: its audit could flatter.",
  ];
  return card("Accuracy over time", accuracyChart(rounds, width), hint(notes.filter(Boolean).join(" ")));
}

export function confusionsCard({ accuracy }) {
  if (!accuracy?.confusions.length) return null;
  const entries = accuracy.confusions.map(({ label, prediction, count, text }) =>
    element(
      "li",
      {},
      element("p", {}, isolated(label), " taken for ", isolated(prediction), `, ${counted(count, "time")}`),
      orient(element("blockquote", { className: "hint" }, text), text),
    ),
  );
  return card("Commonest confusions in the audit", element("ol", { className: "confusions" }, ...entries));
}
