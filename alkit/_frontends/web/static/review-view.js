// Labels worth a second look: annotators differ, the text changed, or the model is sure of another class.
import { attempt, request } from "./api.js";
import { $ } from "./dom.js";
import { open } from "./label-view.js";
import { answerOf, focusedRow, focusRow, showRows } from "./rows.js";
import { views } from "./views.js";

let listed = [];

function doubt(row) {
  if ("was" in row) return `The text has changed. It was: ${row.was}`;
  if (!row.answers) return `The model says ${row.suggestion}`;
  return row.answers.map((given) => `${given.annotator || "unnamed"}: ${answerOf(given)}`).join(", ");
}

export function showReviewCount(count) {
  Object.assign($("to-review-count"), { textContent: count, hidden: !count });
}

function list(reply) {
  listed = reply.rows;
  showReviewCount(reply.total);
  $("review-summary").textContent = reply.rows.length
    ? "Open a text and choose its class, even the one that it has. That settles it."
    : "Nothing to review. The model looks for errors once it has 40 labels to train on.";
  showRows($("doubts"), reply.rows, {
    note: doubt,
    open: (row, at) =>
      open(row, { context: `Review. ${doubt(row)}`, settle: true, back: () => views.show("review", at) }),
  });
}

/** The focus stays on its text. */
export async function refreshReview() {
  const reply = await request("review").catch(() => null);
  if (!reply || JSON.stringify(reply.rows) === JSON.stringify(listed)) return;
  const at = focusedRow($("doubts"));
  const now = reply.rows.findIndex(({ id }) => id === listed[at]?.id);
  list(reply);
  if (at >= 0) focusRow($("doubts"), now < 0 ? at : now);
}

views.onOpen.review = async (focusAt = 0) => {
  const reply = await attempt("review");
  if (!reply) return;
  list(reply);
  focusRow($("doubts"), focusAt);
};
