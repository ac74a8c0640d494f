// Which of the page's views is on show.
import { $ } from "./dom.js";

const NAMES = ["label", "search", "review", "progress"];

export const views = {
  current: "label",
  /** By view, what to do when it opens. */
  onOpen: {},

  show(name, detail) {
    this.current = name;
    for (const other of NAMES) {
      $(`${other}-view`).hidden = other !== name;
      $(`to-${other}`).ariaCurrent = String(other === name);
    }
    this.onOpen[name](detail);
  },

  step(by) {
    this.show(NAMES.at((NAMES.indexOf(this.current) + by) % NAMES.length));
  },
};

for (const name of NAMES) $(`to-${name}`).onclick = () => views.show(name);
