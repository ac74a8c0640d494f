// Lists of texts that open for labelling: answers so far, search results, and labels to review.
import { element } from "./dom.js";
import { marked } from "./highlights.js";

export function showRows(list, rows, { open, note = () => "", keywords = [] }) {
  const items = rows.map((row, at) => {
    const label = row.label === null ? null : element("bdi", { className: "badge" }, row.label);
    const button = element(
      "button",
      { onclick: () => open(row, at) },
      element("span", { className: "excerpt", dir: "auto" }, marked(row.text, [], keywords)),
      element("span", {}, label, element("span", { className: "hint" }, note(row))),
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

export function focusRow(list, at) {
  list.children[Math.max(0, Math.min(at, list.children.length - 1))]?.firstChild.focus();
}
