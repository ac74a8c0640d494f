// The class buttons and the type-ahead box above them.
import { classButton, matching, numberKeys } from "./classes.js";
import { $, element } from "./dom.js";

const MANY = 12;
const MOST_SHOWN = 300;

export class Picker {
  #classes = [];
  #marks = {};
  #active = -1;
  keys = new Map();

  constructor({ choose, add }) {
    Object.assign(this, { choose, add });
    $("filter").oninput = () => this.#draw();
    $("filter").onkeydown = (event) => this.#onKey(event);
  }

  /** `marks` names the `suggested` class and the `current` one. */
  update(classes, marks) {
    const changed = JSON.stringify(classes) !== JSON.stringify(this.#classes);
    [this.#classes, this.#marks, this.keys] = [classes, marks, numberKeys(classes)];
    // Drawing the buttons again would drop the keyboard's focus.
    if (changed || !classes.length) this.#draw();
    else this.#mark();
  }

  clear() {
    if (!$("filter").value) return;
    $("filter").value = "";
    this.#draw();
  }

  #draw() {
    const typed = $("filter").value.trim();
    const names = typed ? matching(this.#classes, typed) : this.#classes;
    const keys = typed ? new Map() : this.keys;
    const buttons = names
      .slice(0, MOST_SHOWN)
      .map((name) => classButton(name, keys, () => this.choose(name)));
    if (typed && !this.#classes.includes(typed)) {
      buttons.push(element("button", { onclick: () => this.add(typed) }, `Add the class “${typed}”`));
    }
    const none = element("p", { className: "hint" }, "No classes yet. Type one.");
    $("classes").replaceChildren(...(buttons.length ? buttons : [none]));
    $("classes").classList.toggle("many", this.#classes.length > MANY);
    // Adding takes a deliberate step, so that a slip of the finger makes no class.
    this.#activate(typed && (names.length || !this.#classes.length) ? 0 : -1);
    this.#mark();
  }

  #mark() {
    for (const button of $("classes").children) {
      for (const mark of ["suggested", "current"]) {
        button.classList.toggle(mark, button.value === this.#marks[mark]);
      }
    }
  }

  #activate(index) {
    const buttons = [...$("classes").children];
    this.#active = index;
    buttons.forEach((button, at) => button.classList.toggle("active", at === index));
    buttons[index]?.scrollIntoView({ block: "nearest" });
    $("chosen").textContent = buttons[index]?.textContent ?? "";
  }

  #onKey(event) {
    if (event.isComposing || !$("filter").value.trim()) return;
    const count = $("classes").children.length;
    if (event.key === "ArrowDown") this.#activate((this.#active + 1) % count);
    else if (event.key === "ArrowUp") this.#activate((Math.max(this.#active, 0) + count - 1) % count);
    else if (event.key !== "Enter" || event.repeat) return;
    else if (this.#active < 0) this.#activate(0);
    else $("classes").children[this.#active].click();
    event.preventDefault();
  }
}
