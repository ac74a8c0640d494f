// Lists of texts that open for labelling: answers so far, search results, and labels to review.
import { orient } from "./direction.js";
import { element } from "./dom.js";
import { marked } from "./highlights.js";
import { searchSpans } from "./word-marks.js";

function namesOf({ no_class, label }) {
  if (no_class) return ["No class fits"];
  if (Array.isArray(label)) return label.length ? label : ["None of the classes"];
  return label === null ? [] : [label];
}

/** Null for a skip, or a text with no answer. */
export const answerOf = (row) => namesOf(row).join(" + ") || null;

export function showRows(list, rows, { open, note = () => "", keywords = [] }) {
  const items = rows.map((row, at) => {
    const badges = namesOf(row).map((name) => element("bdi", { className: "badge" }, name));
    const button = element(
      "button",
      { onclick: () => open(row, at) },
      orient(element("span", { className: "excerpt" }, marked(row.text, [], keywords, searchSpans)), row.text),
      element("span", {}, ...badges, element("span", { className: "hint" }, note(row))),
    );
    return element("li", {}, button);
  });
  list.replaceChildren(...items);
  list.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    focusRow(list, items.indexOf(event.target.parentElement) + step);
  };
}

/** The place of the row that has the focus, or -1. */
export const focusedRow = (list) => [...list.children].indexOf(document.activeElement.parentElement);

export function focusRow(list, at) {
  list.children[Math.max(0, Math.min(at, list.children.length - 1))]?.firstChild.focus();
}
