// The class buttons and the type-ahead box above them.
import { classButton, matching, numberKeys, startsWords } from "./classes.js";
import { $, element } from "./dom.js";

const MANY = 12;
const MOST_SHOWN = 300;

export class Picker {
  #classes = [];
  #descriptions = [];
  #marks = {};
  #ticked = null;
  #active = -1;
  keys = new Map();

  constructor({ choose, add }) {
    Object.assign(this, { choose, add });
    $("filter").oninput = () => this.#draw();
    $("filter").onkeydown = (event) => this.#onKey(event);
  }

  /** `marks` lists the classes of each style. With `ticked`, buttons are toggles. True if a number key changed its class. */
  update({ classes, descriptions }, marks, ticked) {
    const changed = JSON.stringify([classes, descriptions]) !== JSON.stringify([this.#classes, this.#descriptions]);
    [this.#descriptions, this.#ticked] = [descriptions, ticked];
    const moved = [...this.keys].some(([key, name]) => numberKeys(classes).get(key) !== name);
    [this.#classes, this.#marks, this.keys] = [classes, marks, numberKeys(classes)];
    // Drawing the buttons again would drop the keyboard's focus.
    if (changed || !classes.length) this.#draw();
    else this.#mark();
    return moved;
  }

  hasNameStarting(start) {
    return this.#classes.some((name) => name.startsWith(start));
  }

  clear() {
    if (!$("filter").value) return;
    $("filter").value = "";
    this.#draw();
  }

  #draw() {
    const raw = $("filter").value.trim();
    // As in the terminal, +name means just that name.
    const exact = raw.startsWith("+") && !this.#classes.some((name) => name.startsWith(raw));
    const typed = exact ? raw.slice(1).trim() : raw;
    const found = typed ? matching(this.#classes, typed) : this.#classes;
    const names = exact && typed ? found.filter((name) => name === typed) : found;
    const keys = raw ? new Map() : this.keys;
    const described = new Map(this.#descriptions);
    const buttons = names
      .slice(0, MOST_SHOWN)
      .map((name) => classButton(name, keys, () => this.choose(name), described.get(name)));
    if (typed && !this.#classes.includes(typed)) {
      buttons.push(element("button", { onclick: () => this.add(typed) }, `Add the class “${typed}”`));
    }
    const none = element("p", { className: "hint" }, "No classes yet. Type one.");
    $("classes").replaceChildren(...(buttons.length ? buttons : [none]));
    $("classes").classList.toggle("many", this.#classes.length > MANY);
    // Adding takes a deliberate step, so that a slip of the finger makes no class.
    const meant = exact || !this.#classes.length || (names.length && startsWords(names[0], typed));
    this.#activate(typed && meant ? 0 : -1);
    this.#mark();
  }

  #mark() {
    for (const button of $("classes").children) {
      for (const [mark, names] of Object.entries(this.#marks)) button.classList.toggle(mark, names.includes(button.value));
      if (this.#ticked && button.value) button.ariaPressed = String(this.#ticked.includes(button.value));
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
    else if (this.#active < 0) this.#activate($("filter").value.trim() === "+" ? -1 : count - 1);
    else $("classes").children[this.#active].click();
    event.preventDefault();
  }
}
