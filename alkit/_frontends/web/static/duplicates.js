// The pairs of records that were taken for one paper, to check and to part.
import { attempt } from "./api.js";
import { hint } from "./cards.js";
import { desk } from "./desk.js";
import { $, element, number, tell } from "./dom.js";
import { ask } from "./question.js";
import { byline } from "./record.js";

let offset = 0;

function side(role, record) {
  const abstract = element("details", {}, element("summary", {}, "Abstract"), element("p", { dir: "auto" }, record.abstract));
  const title = element("h3", { dir: "auto" }, record.title || "No title");
  return element("div", {}, hint(`${role}: record ${record.id}`), title, byline(record), record.abstract ? abstract : hint("No abstract"));
}

async function part({ id }) {
  const detail = "It becomes a record of its own, which needs its own decision. This cannot be undone.";
  if ((await ask({ title: `Part record ${id}?`, detail, accept: "Part" })) === null) return;
  if (await desk.send("part", { id })) tell(`Record ${id} is parted.`);
  await showDuplicates();
}

function pair({ kept, duplicate, matched_by: by }) {
  const button = element("button", { onclick: () => part(duplicate) }, "These are different papers");
  const actions = element("div", { className: "actions" }, hint(`The same ${by}`), button);
  return element("li", { className: "card" }, side("Kept", kept), side("Duplicate", duplicate), actions);
}

async function turnTo(other) {
  offset = other;
  await showDuplicates();
  $("duplicates").scrollIntoView();
}

export async function showDuplicates() {
  const reply = await attempt("duplicates", { offset });
  if (!reply) return;
  const { rows, more, total, page_size: size } = reply;
  const before = Math.max(0, offset - size);
  if (offset && !rows.length) return turnTo(before); // Its last pair was just parted.
  $("duplicates-summary").textContent = total
    ? `Showing ${number(offset + 1)} to ${number(offset + rows.length)} of ${number(total)}. Each pair is read once, and shares its decision.`
    : "No two records were taken for one paper.";
  $("pairs").replaceChildren(...rows.map(pair));
  $("pair-pages").hidden = !offset && !more;
  Object.assign($("previous-pairs"), { disabled: !offset, onclick: () => turnTo(before) });
  Object.assign($("next-pairs"), { disabled: !more, onclick: () => turnTo(offset + size) });
}
