// What the audit says. An estimate that would flatter is never shown, only its range.
import { card, hint, isolated, range, tile } from "./cards.js";
import { accuracyChart } from "./chart.js";
import { orient } from "./direction.js";
import { counted, element, number, percent } from "./dom.js";
import { task } from "./task.js";
import { views } from "./views.js";

/** The figure that comes first. With several labels a text, whole answers would understate the model. */
const leadOf = (audit) =>
  audit.headline === "micro_f1" ? { name: "Micro-F1", ...audit, ...audit.micro_f1 } : { name: "Accuracy", ...audit };

export function withRange(share) {
  if (!share) return "";
  return share.answered_enough ? `${percent(share.estimate)} (${range(share)})` : range(share);
}

export function shareTile(title, share, doubt) {
  if (doubt) return tile(title, range(share), `95% interval. ${doubt}`);
  return tile(title, percent(share.estimate), `95% interval: ${range(share)}`);
}

function unanswered({ answered_enough, incomplete, unanswered: count }) {
  return !answered_enough && `No ${incomplete ? "full " : ""}answer yet for ${counted(count, "audit text")}.`;
}

export function auditTiles(accuracy) {
  if (!accuracy) return [tile("Accuracy", "–", "Not measured yet")];
  const { macro_f1: f1, earlier } = accuracy;
  const unseen = f1.unseen_classes && `The audit has not met ${number(f1.unseen_classes)} of the classes.`;
  const lead = leadOf(accuracy);
  return [
    shareTile(lead.name, lead, unanswered(accuracy)),
    shareTile("Macro-F1", f1, unanswered(accuracy) || unseen),
    lead.name === task.wholeAnswers ? null : shareTile(task.wholeAnswers, accuracy, unanswered(accuracy)),
    earlier && shareTile(`${lead.name} on the earlier texts`, leadOf(earlier), unanswered(earlier)),
  ];
}

export function meaningCard({ accuracy, accuracy_in_words: words, automation_in_words: automation, skipped }) {
  const onclick = () => views.show("search", { words: "", offset: 0 });
  return card(
    "How accurate is the model?",
    element("p", {}, words),
    automation ? element("p", {}, automation) : null,
    accuracy && hint("Macro-F1 gives every class the same weight, so a rare class that is missed pulls it down."),
    accuracy?.unanswered && skipped ? element("button", { onclick }, "Show my skipped texts") : null,
  );
}

export function historyCard({ history }, width) {
  const rounds = history.filter(({ scope }) => scope === "new").map(leadOf);
  if (rounds.length < 2) return null;
  const notes = [
    "The band is the 95% interval, for new texts like this project's.",
    rounds.some((round) => !round.answered_enough) && "There is no line where too many audit texts were unanswered.",
    rounds.length < history.length && "Rounds that an earlier alkit measured are left out: its audit could flatter.",
  ];
  const { name } = rounds.at(-1);
  return card(`${name} over time`, accuracyChart(rounds, width, name), hint(notes.filter(Boolean).join(" ")));
}

export function mistake({ label, prediction, count }) {
  const times = `, ${counted(count, "time")}`;
  if (label === null) return element("p", {}, isolated(prediction), " given wrongly", times);
  if (prediction === null) return element("p", {}, isolated(label), " missed", times);
  return element("p", {}, isolated(label), " taken for ", isolated(prediction), times);
}

export function confusionsCard({ accuracy }) {
  if (!accuracy?.confusions.length) return null;
  const example = ({ text }) => orient(element("blockquote", { className: "hint" }, text), text);
  const entries = accuracy.confusions.map((confusion) => element("li", {}, mistake(confusion), example(confusion)));
  return card("Commonest confusions in the audit", element("ol", { className: "confusions" }, ...entries));
}
