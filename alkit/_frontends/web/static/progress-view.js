// Where the project stands. Its figures also feed the advice to stop.
import { request } from "./api.js";
import { auditTiles, confusionsCard, historyCard, meaningCard, withRange } from "./audit-cards.js";
import { card, hint, isolated, tile } from "./cards.js";
import { desk } from "./desk.js";
import { $, element, number, percent } from "./dom.js";
import { labelerCards, labelerTiles } from "./labeler-cards.js";
import { ask } from "./question.js";
import { task } from "./task.js";
import { views } from "./views.js";

let drawn = "";

function table(header, rows) {
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const lines = [line("th", header), ...rows.map((cells) => line("td", cells))];
  return element("div", { className: "scrolls" }, element("table", {}, ...lines));
}

function tiles(status) {
  const { labeled, texts, skipped, no_class, changed, training_labels, audit_labels, accuracy } = status;
  const reworded = changed ? ` Changed since they were labelled, and listed in Review: ${number(changed)}.` : "";
  const junk = no_class ? ` No class fits ${number(no_class)} others.` : "";
  return element(
    "div",
    { className: "tiles" },
    tile("Labelled", number(labeled), `of ${number(texts)} texts, with ${number(skipped)} skipped.${junk}${reworded}`),
    ...auditTiles(accuracy),
    ...labelerTiles(status),
    tile("Held out for the audit", number(audit_labels), `${number(training_labels)} train the model`),
  );
}

function classesCard({ classes, accuracy }) {
  const most = Math.max(1, ...classes.map(({ count }) => count));
  const scores = new Map(accuracy?.classes.map((row) => [row.name, row]));
  const measures = scores.size ? ["Recall", "Precision"] : [];
  const described = new Map(desk.turn?.descriptions);
  const rows = [...classes].sort((a, b) => b.count - a.count).map(({ name, count }) => {
    const bar = element("span", { className: "bar" });
    bar.style.width = percent(count / most);
    const change = { className: "quiet", ariaLabel: `Rename ${name}`, onclick: () => rename(`${name}`) };
    const shares = measures.map((measure) => withRange(scores.get(name)?.[measure.toLowerCase()]));
    const edit = { className: "quiet", ariaLabel: `Describe ${name}`, onclick: () => describe(`${name}`) };
    const said = described.has(`${name}`) ? element("small", { dir: "auto" }, described.get(`${name}`)) : null;
    const actions = element("div", {}, element("button", edit, "Describe"), " ", element("button", change, "Rename"));
    return [element("div", {}, isolated(name), said), number(count), bar, ...shares, actions];
  });
  return card("Classes", table(["Class", "Labels", "", ...measures, ""], rows));
}

export function annotatorsCard({ annotators, agreement }) {
  if (!annotators.some(({ name }) => name)) return null;
  const rows = annotators.map(({ name, labels, mean_seconds }) => [
    isolated(name || "unnamed"),
    number(labels),
    mean_seconds?.toFixed(1) ?? "",
  ]);
  const pairs = agreement.map((pair) => {
    const { annotators, agreed, texts, kappa } = pair;
    const strength = kappa === null ? "" : ` (kappa ${kappa.toFixed(2)})`;
    return hint(`${annotators.join(" and ")} agree on ${agreed} of ${texts} texts${strength}.${task.differences(pair)}`);
  });
  return card("Annotators", table(["Name", "Labels", "Seconds a text"], rows), ...pairs);
}

async function describe(name) {
  const description = await ask({
    title: `Describe ${name}`,
    detail: "Say which texts belong here. Everyone sees it under the class's name. Ctrl+Enter saves.",
    value: new Map(desk.turn.descriptions).get(name) ?? "",
    lines: 4,
  });
  if (description !== null && (await desk.send("description", { name, description }))) await refreshStatus();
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

export const adviceCard = ({ advice }) => card("Can I stop?", element("p", {}, advice));

export function classifierCards(status, width) {
  const audit = [meaningCard(status), ...labelerCards(status), historyCard(status, width), confusionsCard(status)];
  return [tiles(status), adviceCard(status), ...audit, classesCard(status), annotatorsCard(status)];
}

export function showAdvice(advice) {
  $("can-stop").textContent = advice;
  $("can-stop").hidden = !advice.startsWith("You can stop");
}

export async function refreshStatus() {
  // A failed poll loses nothing, and the next answer will say what is wrong.
  const status = await request(`status${desk.query}`).catch(() => null);
  if (!status) return;
  showAdvice(status.advice);
  const content = JSON.stringify([status, desk.turn?.descriptions]);
  if (views.current !== "progress" || content === drawn) return;
  drawn = content;
  const cards = task.progressCards(status, Math.max(240, $("progress-view").clientWidth - 50));
  $("progress-view").replaceChildren(...cards.filter(Boolean));
}

views.onOpen.progress = refreshStatus;
