// Where the project stands. Its figures also feed the review count and the advice to stop.
import { request } from "./api.js";
import { accuracyChart } from "./chart.js";
import { desk } from "./desk.js";
import { $, element, number, percent } from "./dom.js";
import { ask } from "./question.js";
import { showReviewCount } from "./review-view.js";
import { views } from "./views.js";

const SCOPES = {
  rest: "It speaks of the rest of the pool.",
  earlier: "It speaks of the earlier texts. Label on to cover the added ones.",
  held_out: "No unseen text is left to speak of, and new texts may be harder.",
};

let drawn = "";

const hint = (text) => element("p", { className: "hint" }, text);
const card = (title, ...rest) => element("div", { className: "card" }, element("h2", {}, title), ...rest);
const tile = (title, figure, detail) => card(title, element("strong", {}, figure), hint(detail));
const range = (share) => `${percent(share.low)} to ${percent(share.high)}`;
const withRange = (share) => (share ? `${percent(share.estimate)} (${range(share)})` : "");
const isolated = (name) => element("bdi", {}, String(name));

function table(header, rows) {
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const lines = [line("th", header), ...rows.map((cells) => line("td", cells))];
  return element("div", { className: "scrolls" }, element("table", {}, ...lines));
}

function tiles({ labeled, texts, skipped, training_labels, audit_labels, accuracy }) {
  return element(
    "div",
    { className: "tiles" },
    tile("Labelled", number(labeled), `of ${number(texts)} texts, with ${number(skipped)} skipped`),
    accuracy
      ? tile("Accuracy", percent(accuracy.estimate), `95% interval: ${range(accuracy)}`)
      : tile("Accuracy", "–", "It needs a model, and audit labels"),
    tile("Held out for the audit", number(audit_labels), `${number(training_labels)} train the model`),
  );
}

function accuracyCard({ history, accuracy }) {
  if (!accuracy || history.length < 2) return null;
  const about = `The band is the 95% interval, now from ${number(accuracy.size)} audit texts.`;
  const chart = accuracyChart(history, Math.max(240, $("progress-view").clientWidth - 50));
  return card("Accuracy over time", chart, hint(`${about} ${SCOPES[accuracy.scope]}`));
}

function classesCard({ classes, accuracy }) {
  const most = Math.max(1, ...classes.map(({ count }) => count));
  const scores = new Map(accuracy?.classes.map((row) => [row.name, row]));
  const measures = scores.size ? ["Recall", "Precision"] : [];
  const rows = [...classes].sort((a, b) => b.count - a.count).map(({ name, count }) => {
    const bar = element("span", { className: "bar" });
    bar.style.width = percent(count / most);
    const change = { className: "quiet", ariaLabel: `Rename ${name}`, onclick: () => rename(`${name}`) };
    const shares = measures.map((measure) => withRange(scores.get(name)?.[measure.toLowerCase()]));
    return [isolated(name), number(count), bar, ...shares, element("button", change, "Rename")];
  });
  return card("Classes", table(["Class", "Labels", "", ...measures, ""], rows));
}

function annotatorsCard({ annotators, agreement }) {
  if (!annotators.some(({ name }) => name)) return null;
  const rows = annotators.map(({ name, labels, mean_seconds }) => [
    isolated(name || "unnamed"),
    number(labels),
    mean_seconds?.toFixed(1) ?? "",
  ]);
  const pairs = agreement.map(({ annotators, agreed, texts, kappa }) => {
    const strength = kappa === null ? "" : ` (kappa ${kappa.toFixed(2)})`;
    return hint(`${annotators.join(" and ")} agree on ${agreed} of ${texts} texts${strength}.`);
  });
  return card("Annotators", table(["Name", "Labels", "Seconds a text"], rows), ...pairs);
}

async function rename(old) {
  const detail = "Give the name of another class to merge the two.";
  const name = await ask({ title: `Rename ${old}`, detail, value: old });
  if (!name || name === old) return;
  const merge = desk.turn.classes.includes(name);
  const warning = { title: `Merge ${old} into ${name}?`, detail: "This cannot be undone.", accept: "Merge" };
  if (merge && (await ask(warning)) === null) return;
  if (await desk.send("classes", { old, name, merge })) await refreshStatus();
}

export async function refreshStatus() {
  // A failed poll loses nothing, and the next answer will say what is wrong.
  const status = await request("status").catch(() => null);
  if (!status) return;
  showReviewCount(status.conflicts + status.likely_errors);
  $("can-stop").textContent = status.advice;
  $("can-stop").hidden = !status.stopping.some(({ stop }) => stop);
  if (views.current !== "progress" || JSON.stringify(status) === drawn) return;
  drawn = JSON.stringify(status);
  const advice = card("Can I stop?", element("p", {}, status.advice));
  const cards = [tiles(status), advice, accuracyCard(status), classesCard(status), annotatorsCard(status)];
  $("progress-view").replaceChildren(...cards.filter(Boolean));
}

views.onOpen.progress = refreshStatus;
