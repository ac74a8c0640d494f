// The labelling page: its header, and what starts it.
import { desk } from "./desk.js";
import { $, number } from "./dom.js";
import { onKey } from "./keys.js";
import { draw, focusText } from "./label-view.js";
import { refreshStatus } from "./progress-view.js";
import { ask } from "./question.js";
import "./search-view.js";
import { views } from "./views.js";

const POLL_MILLISECONDS = 5000;
const POLLS_SKIPPED_ELSEWHERE = 5; // The status scans the pool.

let askedForName = false;
let polls = 0;

async function askName() {
  askedForName = true;
  const name = await ask({
    title: "What is your name?",
    detail: "When several people label, names give each their own texts and their own undo.",
    value: desk.annotator ?? "",
  });
  if (name !== null) await desk.rename(name);
  focusText();
}

desk.onTurn = () => {
  const { name, labeled, texts, notice, shared, training, training_error } = desk.turn;
  document.title = `${name} · alkit`;
  $("project").textContent = name;
  $("count").textContent = `${number(labeled)} of ${number(texts)}`;
  $("who").textContent = desk.annotator ?? "Add your name";
  $("notice").textContent = notice;
  $("training").hidden = !training;
  $("training-error").hidden = !training_error;
  $("training-error").textContent = `Training failed, so texts come at random: ${training_error}`;
  draw();
  if (shared && !desk.annotator && !askedForName) askName();
};

$("who").onclick = askName;
$("ask-help").onclick = () => $("help").showModal();
$("close-help").onclick = () => $("help").close();
document.addEventListener("keydown", onKey);
// After a click, Enter should take the suggestion, not press that button again.
document.addEventListener("click", (event) => {
  if (event.detail && event.target.closest("button")) focusText();
});
// The second click of a double click would land on the next text.
for (const id of ["classes", "suggestion", "skip"]) {
  $(id).addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
}

setInterval(() => {
  if (document.hidden) return;
  if (!desk.turn?.item) desk.send("next");
  if (views.current === "progress" || ++polls % (POLLS_SKIPPED_ELSEWHERE + 1) === 0) refreshStatus();
}, POLL_MILLISECONDS);

views.show("label");
await desk.send("next");
refreshStatus();
