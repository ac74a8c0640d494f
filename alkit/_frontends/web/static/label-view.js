// One text at a time: the queue's next, or one that was opened from a list.
import { attempt, recall, remember } from "./api.js";
import { desk } from "./desk.js";
import { $, tell } from "./dom.js";
import { showText } from "./highlights.js";
import { Picker } from "./picker.js";
import { ask } from "./question.js";
import { answerOf, showRows } from "./rows.js";
import { seen } from "./seen.js";
import { task } from "./task.js";
import { views } from "./views.js";
import { opening } from "./word-marks.js";

const NONE_LEFT = "No text is left for you. Everything is saved.";

let opened = null; // A row, with its `context`, whether it `settle`s, and how to go `back`.
let shown = { id: null, at: 0 };

export const item = () => opened ?? desk.turn?.item;
const highlighting = () => recall("highlights") !== "off";

export const picker = new Picker({
  choose: (name) => task.choose(name),
  add: async (name) => {
    const { id } = shown;
    if (seen.allows() && (await desk.send("classes", { name })) && id === shown.id) await task.chooseNew(name);
  },
});

export function draw() {
  if (!desk.turn) return;
  const { text, id = null } = item() ?? {};
  if (text) task.showText(item(), highlighting());
  else showText($("text"), `${NONE_LEFT} ${desk.turn.why_none_left ?? ""}`);
  $("context").textContent = opened?.context ?? (text ? `${task.noun} ${id}` : "Finished");
  task.showChoices(item() ?? {}, Boolean(opened));
  $("back").hidden = !opened;
  $("undo").hidden = $("skip").hidden = Boolean(opened);
  $("undo").disabled = !desk.turn.history.length;
  $("skip").disabled = $("no-class").disabled = !text;
  $("toggle-highlights").ariaPressed = String(highlighting());
  drawHistory();
  if (id !== shown.id) {
    shown = { id, at: performance.now() };
    seen.startLook();
    $("text").scrollTop = 0;
    if ($("context").getBoundingClientRect().top < 0) scrollTo(0, 0);
    picker.clear();
    if (!document.activeElement.matches("#classes :focus-visible, #note")) focusText();
  }
}

export function showClasses(classes, marks, ticked) {
  if (!picker.update({ ...desk.turn, classes }, marks, ticked)) return;
  seen.startLook();
  if (views.current === "label") tell("The classes have changed. Check their number keys.");
}

function drawHistory() {
  const { history } = desk.turn;
  const latest = history.filter((row, at) => history.findIndex(({ id }) => id === row.id) === at);
  showRows($("history"), latest, {
    open: (row) => open(row, { context: "Correct your answer" }),
    note: (row) => (answerOf(row) === null ? "Skipped" : ""),
  });
}

export function focusText() {
  // In a notebook's frame, keys that are meant for a cell must not become answers.
  if (window.parent !== window && !document.hasFocus()) return;
  if (views.current === "label") $("text").focus({ preventScroll: true });
}

/** Lists hold only the start of each text. */
export async function open(row, { context, settle = false, back = () => views.show("label") }) {
  const whole = await seen.during(attempt("text", { id: row.id, annotator: desk.annotator }));
  if (whole) views.show("label", { ...row, ...whole, context, settle, back });
}

/** With null, it skips. */
export async function answer(label, more) {
  if (item() && seen.allows()) await save(label, more);
}

/** For an answer that `seen` has allowed. */
export async function save(label, more = {}) {
  if (!item()) return;
  const { id, settle, back } = item();
  const seconds = (performance.now() - shown.at) / 1000;
  if (!(await task.beforeAnswer()) || !(await desk.send("answer", { id, label, seconds, settle, ...more }))) return;
  if (back && opened?.id === id) {
    tell(`Saved as ${answerOf({ label, ...more })}.`);
    leave();
  }
}

export function leave() {
  const back = opened?.back;
  opened = null;
  picker.clear();
  focusText();
  back?.();
}

export const takeSuggestion = () => item()?.suggestion && answer(item().suggestion);
export const skip = () => opened || answer(null);
export const noClassFits = () => answer(null, { no_class: true });

export async function undo() {
  if (desk.busy) return tell("Still saving, so nothing was taken back.");
  if (opened || !desk.turn?.history.length || !(await desk.send("undo"))) return;
  const { undone } = desk.turn;
  tell(`Took back ${answerOf(undone) ?? "the skip"} for ${task.noun.toLowerCase()} ${undone.id}: “${opening(undone.text)}”`);
}

/** Scrolls to the first highlight that is not yet in full view, or else back to the first. */
export function nextHighlight() {
  const box = $("text").getBoundingClientRect();
  const marks = [...$("text").querySelectorAll("mark")].map((mark) => mark.getBoundingClientRect());
  const next = marks.find(({ top, bottom }) => bottom > box.bottom && top > box.top + 8) ?? marks[0];
  if (next) $("text").scrollTop += next.top - box.top - 4;
}

export function toggleHighlights() {
  remember("highlights", highlighting() ? "off" : "on");
  draw();
}

export async function editKeywords({ title = "Keywords", against = false, more = "" } = {}) {
  const before = desk.turn[against ? "keywords_against" : "keywords"].join("\n");
  const keywords = await ask({
    title,
    detail: `One on each line. Whole words are marked, for everyone in the project.${more} Ctrl+Enter saves.`,
    value: before,
    lines: 8,
  });
  if (keywords !== null) await desk.send("keywords", { keywords, before, against });
}

views.onOpen.label = (row = null) => {
  opened = row;
  shown.at = performance.now();
  seen.startLook();
  draw();
  focusText();
  scrollTo(0, 0);
};
$("suggestion").onclick = takeSuggestion;
$("skip").onclick = skip;
$("no-class").onclick = noClassFits;
$("undo").onclick = undo;
$("back").onclick = leave;
$("toggle-highlights").onclick = toggleHighlights;
$("edit-keywords").onclick = () => editKeywords();
