// The Search view's list, a page at a time: texts that hold some words, or the person's skipped ones.
import { attempt, request } from "./api.js";
import { desk } from "./desk.js";
import { $, number } from "./dom.js";

let latest = 0;
let counted = { key: null, total: null };

function summary({ words, offset }, shown, total) {
  if (!shown) return words ? "No text holds all of those words." : "None of your skipped texts is without a label.";
  const all = total === null ? "many (still counting)" : number(total);
  const what = words ? "" : ` skipped ${total === 1 ? "text" : "texts"}`;
  return `Showing ${number(offset + 1)} to ${number(offset + shown)} of ${all}${what}. Open one to label it.`;
}

/** A count reads the whole pool, so it follows the rows, once for each search. */
async function totalFor(words) {
  const key = JSON.stringify([words, desk.turn?.texts, desk.annotator]);
  if (counted.key !== key) counted = { key, total: request("matches", { words, annotator: desk.annotator }) };
  try {
    return (await counted.total).total;
  } catch {
    counted = { key: null, total: null };
    return null;
  }
}

/** Gives the rows to `draw`. `turnTo` is called with the offset of another page. */
export async function showPage(page, { draw, turnTo }) {
  const { words, offset } = page;
  const ticket = ++latest;
  if (words) $("search-summary").textContent = "Searching…";
  const reply = await attempt(words ? "search" : "skipped", { ...page, annotator: desk.annotator });
  if (ticket !== latest) return;
  if (!reply) return $("search-summary").replaceChildren();
  const { rows, more, page_size: size, total } = reply;
  const before = Math.max(0, offset - size);
  if (offset && !rows.length) return turnTo(before); // Its last text was just labelled.
  $("search-summary").textContent = summary(page, rows.length, total);
  $("pages").hidden = !offset && !more;
  Object.assign($("previous-page"), { disabled: !offset, onclick: () => turnTo(before) });
  Object.assign($("next-page"), { disabled: !more, onclick: () => turnTo(offset + size) });
  draw(rows);
  const whole = total ?? (await totalFor(words));
  if (ticket === latest) $("search-summary").textContent = summary(page, rows.length, whole);
}
