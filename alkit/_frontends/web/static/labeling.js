// The labelling page: its header, and what starts it.
import { desk } from "./desk.js";
import { $, number } from "./dom.js";
import { onKey } from "./keys.js";
import { draw, focusText } from "./label-view.js";
import { refreshStatus } from "./progress-view.js";
import { watchOthers } from "./pulse.js";
import { ask } from "./question.js";
import { refreshReview, showReviewCount } from "./review-view.js";
import { refreshSearch } from "./search-view.js";
import { task } from "./task.js";
import { adopt } from "./tasks.js";
import { views } from "./views.js";

const POLL_MILLISECONDS = 5000;
const POLLS_SKIPPED_ELSEWHERE = 5; // The status scans the pool.

let askedForName = false;
let begun = false;
let polls = 0;

async function askName() {
  askedForName = true;
  $("name-hint").hidden = true;
  const name = await ask({
    title: "What is your name?",
    detail: "When several people label, names show who said what, and how well they agree.",
    value: desk.annotator ?? "",
  });
  if (name !== null) await desk.rename(name);
  focusText();
}

function drawHeader() {
  const { name, labeled, texts, notice, shared, training, training_error, to_review } = desk.turn;
  document.title = `${name} · alkit`;
  $("project").textContent = name;
  $("count").textContent = `${number(labeled)} of ${number(texts)}`;
  $("who").textContent = desk.annotator ?? "Add your name";
  $("notice").textContent = notice;
  $("training").hidden = !training;
  $("training-error").hidden = !training_error;
  $("training-error").textContent = `Training failed, so texts come at random: ${training_error}`;
  showReviewCount(to_review);
  $("name-hint").hidden = !shared || Boolean(desk.annotator) || askedForName;
}

desk.onTurn = () => {
  adopt(desk.turn.task);
  drawHeader();
  draw();
  task.onNews();
  // Once someone is at work, a dialog would catch their keys.
  if (!begun && !$("name-hint").hidden) askName();
  begun = true;
};

for (const type of ["keydown", "pointerdown"]) addEventListener(type, () => (begun = true), true);
watchOthers((changed) => {
  drawHeader();
  task.onNews(changed);
  if (changed.has("classes") || changed.has("descriptions")) refreshStatus();
  if (views.current === "search" && changed.has("classes")) refreshSearch();
  if (views.current === "review" && (changed.has("revision") || changed.has("to_review"))) refreshReview();
});

$("who").onclick = $("name-hint").onclick = askName;
$("ask-help").onclick = () => $("help").showModal();
$("close-help").onclick = () => $("help").close();
document.addEventListener("keydown", onKey);
// After a click, Enter should take the suggestion, not press that button again.
document.addEventListener("click", (event) => {
  if (event.detail && event.target.closest("button")) focusText();
});
// The second click of a double click would land on the next text.
for (const id of ["classes", "suggestion", "skip", "no-class", "confirm", "none", "decisions"]) {
  $(id).addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
}

setInterval(() => {
  if (document.hidden) return;
  if (!desk.turn?.item) desk.refresh();
  if (views.current === "progress" || ++polls % (POLLS_SKIPPED_ELSEWHERE + 1) === 0) refreshStatus();
}, POLL_MILLISECONDS);

views.show("label");
await desk.send("next");
refreshStatus();
