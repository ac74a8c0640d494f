// The keyboard. Where there are classes to find, no command is a letter, so that any letter can start a name.
import { $, tell } from "./dom.js";
import * as label from "./label-view.js";
import { task } from "./task.js";
import { views } from "./views.js";

const EVERYWHERE = {
  "/": () => views.show("search"),
  "[": () => views.step(-1),
  "]": () => views.step(1),
  "?": () => $("help").showModal(),
};
const LABELLING = {
  ArrowRight: label.skip,
  ArrowLeft: label.undo,
  ";": label.nextHighlight,
  ".": label.toggleHighlights,
  ",": label.editKeywords,
};

let afterDigit = false;

function commandFor(event) {
  const { key, target } = event;
  const labelling = views.current === "label";
  if (key === "Escape") {
    if (!labelling) return () => views.show("label");
    return $("filter").value ? () => (label.picker.clear(), label.focusText()) : task.onEscape;
  }
  if (target.matches("input") && (target.value || !(labelling || "[]".includes(key)))) return null;
  // In the class box these start a name, as in 2fa or -1.
  if (labelling && target.matches("input") && /^([\d-]|Delete)$/.test(key)) return null;
  if (/^[-=]$/.test(key) && label.picker.hasNameStarting(key)) return null;
  // AltGr, which some layouts need for brackets, arrives as Ctrl and Alt together.
  if (event.metaKey || (event.ctrlKey && !event.altKey)) {
    return labelling && key === "z" ? label.undo : null;
  }
  if (event.altKey && key.length > 1) return null;
  if (!labelling || (key === "Enter" && target.matches("button"))) return EVERYWHERE[key];
  if (label.picker.keys.has(key)) return () => task.choose(label.picker.keys.get(key));
  return EVERYWHERE[key] ?? task.keys[key] ?? LABELLING[key];
}

export function onKey(event) {
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
  if (event.target.matches("textarea")) return;
  const command = commandFor(event);
  // A held key must not answer texts that nobody has read.
  if (command || (event.repeat && event.key === "Enter")) event.preventDefault();
  if (command) afterDigit = /^\d$/.test(event.key);
  if (command) return event.repeat || command();
  const types = /^(\S|Process|Dead)$/u.test(event.key) && !event.ctrlKey && !event.metaKey;
  if (!types || views.current !== "label" || event.target === $("filter")) return;
  // A name that was begun before the text appeared is not meant for it.
  if (!task.onTyping() && afterDigit) tell("The digit chose a class, and ← takes that back. For a name such as 2fa, press + first.");
}
