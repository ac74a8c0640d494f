// Class names: their number keys, their buttons, and finding them by a few letters.
import { element } from "./dom.js";

/** Class by key. A key never stands for one class while it starts the name of another. */
export function numberKeys(classes) {
  if (classes.every((name) => /^\d$/.test(name))) return new Map(classes.map((n) => [n, n]));
  if (classes.some((name) => /^\d/.test(name))) return new Map();
  return new Map(classes.slice(0, 10).map((name, at) => ["1234567890"[at], name]));
}

export function classButton(name, keys, onclick, description) {
  const key = [...keys].find(([, owner]) => owner === name)?.[0];
  // Lets a long_snake_case name wrap between its words.
  const words = name.split(/(?<=[_/])/).flatMap((word) => [word, element("wbr")]);
  const hint = key && key !== name ? element("kbd", { ariaHidden: "true" }, key) : null;
  const label = element("bdi", {}, ...words);
  if (!description) return element("button", { value: name, onclick }, hint, label);
  const described = element("span", {}, label, element("small", { dir: "auto" }, description));
  return element("button", { value: name, onclick, title: description }, hint, described);
}

const plain = (text) =>
  text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replace(/[\s_/-]+/g, " ").trim();

/** Whether each typed word starts a word of the name. "happy" only lies inside "unhappy". */
export const startsWords = (name, typed) =>
  plain(typed).split(" ").every((part) => ` ${plain(name)}`.includes(` ${part}`));

/** Best first: the name itself, its start, the starts of its words, then anywhere in it. */
export function matching(classes, typed) {
  const wanted = plain(typed);
  const parts = wanted.split(" ");
  const rank = (name) => {
    const own = plain(name);
    return [
      name === typed,
      own === wanted,
      own.startsWith(wanted),
      startsWords(name, typed),
      parts.every((part) => own.includes(part)),
    ].indexOf(true);
  };
  return classes
    .map((name) => ({ name, rank: rank(name) }))
    .filter((entry) => entry.rank >= 0)
    .sort((a, b) => a.rank - b.rank || a.name.length - b.name.length)
    .map((entry) => entry.name);
}
