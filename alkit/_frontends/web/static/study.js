// The study's page. It offers no suggestion, no undo and no way to turn highlights on or off.
import { attempt, recall, remember, request } from "./api.js";
import { classButton, numberKeys } from "./classes.js";
import { $, tell } from "./dom.js";
import { showText } from "./highlights.js";
import { seen } from "./seen.js";

let turn = null;
let busy = false;

function show(section) {
  for (const id of ["welcome", "task", "thanks"]) $(id).hidden = id !== section;
}

function draw() {
  remember("participant", turn.participant);
  show(turn.text ? "task" : "thanks");
  if (!turn.text) return;
  const keys = numberKeys(turn.classes);
  const button = (name) => classButton(name, keys, (event) => event.detail > 1 || answer(name));
  $("context").textContent = `Document ${turn.position + 1} of ${turn.documents}`;
  $("classes").replaceChildren(...turn.classes.map(button));
  showText($("text"), turn.text, turn.highlights);
  seen.startLook();
  $("text").focus();
  scrollTo(0, 0);
}

async function send(route, body) {
  if (busy) return;
  busy = true;
  turn = (await seen.during(attempt(route, body))) ?? turn;
  busy = false;
  if (turn) draw();
}

const answer = (label) => seen.allows() && send("answer", { participant: turn.participant, position: turn.position, label });

$("start").onclick = () => send("join", {});
document.addEventListener("keydown", (event) => {
  const label = turn?.text && numberKeys(turn.classes).get(event.key);
  if (label && !(event.repeat || event.ctrlKey || event.metaKey || event.altKey)) answer(label);
});

try {
  turn = recall("participant") && (await request("next", { participant: recall("participant") }));
  if (turn) draw();
  else show("welcome");
} catch (error) {
  // A refused key is from another study that was served at this address.
  if (error.status === 400) show("welcome");
  else tell(error.message, { error: true });
}
