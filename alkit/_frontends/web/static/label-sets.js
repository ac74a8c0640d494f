// Any number of classes for each text: they are ticked, and Enter confirms them.
import { showClassHighlights } from "./class-highlights.js";
import { desk } from "./desk.js";
import { $, element, number, tell } from "./dom.js";
import * as label from "./label-view.js";
import { oneLabel } from "./one-label.js";
import { secondLook } from "./second-look.js";
import { seen } from "./seen.js";
import { ticks } from "./ticks.js";

const DISPUTES_NAMED = 5;

const without = (names, others) => names.filter((name) => !others.includes(name));

function tick(name, on = !ticks.names.includes(name)) {
  ticks.set(name, on);
  label.picker.clear();
  label.draw();
  $("chosen").textContent = `${name} ${on ? "ticked" : "unticked"}`;
  if (!document.activeElement.matches("#classes :focus-visible")) label.focusText();
}

const toggle = (name) => label.item() && seen.allows() && tick(name);

/** The classes that a second look asks about. */
const asked = () => label.item()?.unknown ?? [];
const affirmed = () => asked().filter((name) => ticks.names.includes(name));

function confirm() {
  // Enter by habit must not say "none" of a text that came with nothing to confirm.
  if (label.item() && ticks.blank) tell("Nothing is ticked. Tick a class, or press - for none.");
  else if (asked().length && !affirmed().length) tell(`For yes, tick ${asked().join(" or ")} first. For no, press -.`);
  else label.answer(ticks.names);
}

/** The button that says "Yes" to one class needs no tick. */
function onConfirmClick() {
  if (asked().length === 1) label.answer([...without(ticks.names, asked()), ...asked()]);
  else confirm();
}

/** In a second look it denies only the classes that are asked about. */
function none() {
  label.answer(asked().length ? without(ticks.names, asked()) : []);
}

function showButtons({ text, unknown = [] }) {
  const yes = unknown.length === 1 ? unknown : affirmed();
  const words = yes.length ? `Yes, also ${yes.join(" and ")}` : "Yes: tick which";
  const no = unknown.length === 1 ? `No, not ${unknown[0]}` : "No, none of these";
  $("confirm-words").textContent = unknown.length ? words : "Confirm";
  $("none-words").textContent = unknown.length ? no : "None of the classes";
  $("confirm-key").hidden = unknown.length > 0 && !affirmed().length;
  $("confirm").disabled = $("none").disabled = !text;
  $("none").classList.toggle("quiet", !unknown.length);
}

/** The classes that the person is here to decide. */
function inQuestion({ unknown, classes, suggestion, label: current }) {
  if (current && suggestion) return [...without(suggestion, current), ...without(current, suggestion)];
  return unknown ?? classes ?? [];
}

function origin({ text, suggestion, unknown }, isOpened) {
  if (!text) return "";
  if (isOpened || unknown.length || ticks.edited) return ticks.names.length ? "Ticked" : "Nothing is ticked";
  if (suggestion === null) return "No suggestion";
  return suggestion.length ? "Suggested" : "Suggested: none of the classes";
}

function chip(name) {
  const onclick = (event) => event.detail > 1 || toggle(name);
  return element("button", { className: "badge", ariaLabel: `Untick ${name}`, onclick }, element("bdi", {}, name));
}

export const labelSets = {
  wholeAnswers: "All classes right",
  keys: { Enter: confirm, "-": none, Delete: none, "=": secondLook.toggle },
  howToSettle: "Open a text, tick its classes and confirm, even if they stay the same. That settles it.",

  start() {
    $("confirm").onclick = onConfirmClick;
    $("none").onclick = none;
    $("toggle-second-look").onclick = secondLook.toggle;
  },

  onNews: secondLook.follow,
  choose: toggle,
  chooseNew: (name) => tick(name, true),
  onEscape: () => (secondLook.on && !label.item()?.back ? secondLook.toggle() : label.leave()),

  showText({ text, class_highlights: byClass = [] }, marking) {
    showClassHighlights($("text"), text, ...(marking ? [byClass, desk.turn.keywords] : []));
  },

  showChoices(item, isOpened) {
    const { unknown = [] } = item;
    if (ticks.follow(item, isOpened)) {
      seen.startLook();
      tell("A ticked class was renamed or merged. Check the ticks.");
    }
    if (unknown.length) $("context").textContent += `. Does it also belong to ${unknown.join(" or ")}?`;
    $("ticked").replaceChildren(element("span", { className: "hint" }, origin(item, isOpened)), ...ticks.names.map(chip));
    showButtons(item);
    // The newest classes come last, where there may be no number key.
    const classes = [...unknown, ...without(desk.turn.classes, unknown)];
    label.showClasses(classes, { asked: inQuestion(item) }, ticks.names);
  },

  doubt(row) {
    if (!row.answers) {
      const [name] = inQuestion(row);
      return `The model would ${row.suggestion.includes(name) ? "add" : "remove"} ${name}`;
    }
    if (!row.classes.length) return oneLabel.doubt(row);
    const whoTicked = (name) => row.answers.filter((given) => given.label?.includes(name));
    const names = (name) => whoTicked(name).map(({ annotator }) => annotator || "unnamed");
    return `They differ on ${row.classes.map((name) => `${name} (ticked by ${names(name).join(" and ")})`).join(", ")}`;
  },

  differences({ classes }) {
    const disputed = classes.filter(({ differ }) => differ).slice(0, DISPUTES_NAMED);
    const named = disputed.map(({ name, differ, texts }) => `${name} (${number(differ)} of ${number(texts)})`);
    return named.length ? ` They differ most on ${named.join(", ")}.` : "";
  },
};
