// The Progress view of a review.
import { card, hint, tile } from "./cards.js";
import { counted, element, number, percent } from "./dom.js";
import { findsChart } from "./finds-chart.js";
import { labelerCards } from "./labeler-cards.js";
import { adviceCard, annotatorsCard } from "./progress-view.js";
import { views } from "./views.js";

function tiles({ screening: counts }) {
  const { screened, records, conflicts, awaiting_second: awaiting, imported_relevant: known } = counts;
  const share = records ? ` (${percent(Math.floor((100 * screened) / records) / 100)})` : "";
  const imported = known ? ` ${number(known)} of the relevant ones came in a file.` : "";
  const hidden = counts.hidden ? ` This leaves out the ${number(counts.hidden)} that await your decision.` : "";
  const all = [
    tile("Screened", number(screened), `of ${counted(records, "record")}${share}, after removing ${counted(counts.duplicates, "duplicate")}.`),
    tile("Relevant", number(counts.relevant), `and ${number(counts.irrelevant)} irrelevant.${imported}${hidden}`),
    counts.finds.length
      ? tile("Since the last find", number(counts.since_last_find), "irrelevant records in a row")
      : tile("Since the last find", "–", "No relevant record has come up in screening yet"),
    (conflicts || awaiting) && tile("Conflicts", number(conflicts), `Awaiting a second screener: ${number(awaiting)}.`),
  ];
  return element("div", { className: "tiles" }, ...all.filter(Boolean));
}

function curveCard({ screening: counts }, width) {
  if (!counts.read) return null;
  const caution = "A flat end does not show that all are found: go by the verdict above.";
  const words = counts.finds.length ? `The shaded part is the run since the last find. ${caution}` : caution;
  return card("Relevant records found", findsChart(counts, width), hint(words));
}

export function screeningCards(status, width) {
  const advice = adviceCard(status);
  const onclick = () => views.show("search", { words: "", offset: 0 });
  if (status.skipped || status.screening.hidden) advice.append(element("button", { onclick }, "Show my skipped records"));
  return [tiles(status), advice, curveCard(status, width), ...labelerCards(status), annotatorsCard(status)];
}
