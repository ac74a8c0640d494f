// Labels worth a second look: annotators differ, the text changed, or the model is sure of another class.
import { attempt, request } from "./api.js";
import { $ } from "./dom.js";
import { open } from "./label-view.js";
import { focusedRow, focusRow, showRows } from "./rows.js";
import { task } from "./task.js";
import { views } from "./views.js";

let listed = [];

const doubt = (row) => ("was" in row ? `The text has changed. It was: ${row.was}` : task.doubt(row));

export function showReviewCount(count) {
  Object.assign($("to-review-count"), { textContent: count, hidden: !count });
}

function list(reply) {
  listed = reply.rows;
  showReviewCount(reply.total);
  $("review-summary").textContent = reply.rows.length ? task.howToSettle : task.nothingToReview;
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
  task.onReview();
  const reply = await attempt("review");
  if (!reply) return;
  list(reply);
  focusRow($("doubts"), focusAt);
};
