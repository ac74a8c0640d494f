// Labels worth a second look: annotators differ, or the model is sure of another class.
import { attempt } from "./api.js";
import { $ } from "./dom.js";
import { open } from "./label-view.js";
import { focusRow, showRows } from "./rows.js";
import { views } from "./views.js";

function doubt(row) {
  if (!row.answers) return `The model says ${row.suggestion}`;
  return row.answers.map(({ annotator, label }) => `${annotator || "unnamed"}: ${label}`).join(", ");
}

export function showReviewCount(count) {
  Object.assign($("to-review-count"), { textContent: count, hidden: !count });
}

views.onOpen.review = async (focusAt = 0) => {
  const reply = await attempt("review");
  if (!reply) return;
  showReviewCount(reply.rows.length);
  $("review-summary").textContent = reply.rows.length
    ? "Open a text and choose its class, even the one that it has. That settles it."
    : "Nothing to review. The model looks for errors once it has 40 labels to train on.";
  showRows($("doubts"), reply.rows, {
    note: doubt,
    open: (row, at) =>
      open(row, { context: `Review. ${doubt(row)}`, settle: true, back: () => views.show("review", at) }),
  });
  focusRow($("doubts"), focusAt);
};
