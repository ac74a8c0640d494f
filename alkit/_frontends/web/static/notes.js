// The screener's note on a record. It is saved as it is typed, and before any answer.
import { request } from "./api.js";
import { isolated } from "./cards.js";
import { desk } from "./desk.js";
import { $, clearError, element, tell } from "./dom.js";
import { focusText } from "./label-view.js";
import { seen } from "./seen.js";

// Both by record and person. A record that was fetched earlier has an older note than was typed.
const typed = new Map();
const unsaved = new Map();
let shown = null;
let saving = null;
let failed = false;

const keyOf = ({ id, annotator }) => JSON.stringify([id, annotator]);

async function saveAll() {
  // What is typed during a request joins the map, and so this loop.
  for (const [key, note] of unsaved) {
    try {
      await request("note", note);
    } catch (error) {
      tell(`Your note on record ${note.id} is not saved: ${error.message}`, { error: true });
      failed = true;
      return false;
    }
    if (unsaved.get(key) === note) unsaved.delete(key);
  }
  if (failed) clearError();
  failed = false;
  return true;
}

const save = () => (saving ??= saveAll().finally(() => (saving = null)));

function onInput() {
  const key = keyOf(shown);
  typed.set(key, $("note").value);
  unsaved.delete(key);
  unsaved.set(key, { ...shown, note: $("note").value });
  save();
}

function onKey(event) {
  const done = event.key === "Escape" || (event.key === "Enter" && (event.ctrlKey || event.metaKey));
  if (!done || event.isComposing) return;
  event.preventDefault();
  focusText();
}

export const notes = {
  start() {
    Object.assign($("note"), { oninput: onInput, onkeydown: onKey });
    addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
  },

  show(id, record) {
    $("notes").hidden = !record;
    if (!record) return;
    shown = { id, annotator: desk.annotator };
    const own = typed.get(keyOf(shown)) ?? record.note;
    if ($("note").value !== own) $("note").value = own;
    const line = ({ annotator, note }) => element("li", {}, isolated(annotator || "unnamed"), ": ", isolated(note));
    $("others-notes").replaceChildren(...record.notes.map(line));
  },

  focus: () => $("note").focus(),

  /** Whether every note is on disk. */
  saved: () => !unsaved.size || seen.during(save()),
};
