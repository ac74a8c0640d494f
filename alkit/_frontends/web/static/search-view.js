// Finding texts by their words.
import { attempt } from "./api.js";
import { $ } from "./dom.js";
import { open } from "./label-view.js";
import { focusRow, showRows } from "./rows.js";
import { views } from "./views.js";

async function search(focusAt) {
  const words = $("words").value.trim();
  const reply = words && (await attempt("search", { words }));
  if (!reply) return;
  $("search-summary").textContent = reply.rows.length
    ? `Showing ${reply.rows.length}. Open one to label it.`
    : "No text holds all of those words.";
  showRows($("found"), reply.rows, {
    keywords: words.split(/\s+/),
    note: (row) => (row.label === null ? "Unlabelled" : ""),
    open: (row, at) => open(row, { context: "From your search", back: () => views.show("search", at) }),
  });
  focusRow($("found"), focusAt);
}

views.onOpen.search = (row) => {
  if (row !== undefined) return search(row);
  $("words").focus();
  $("words").select();
};
$("search-form").onsubmit = (event) => {
  event.preventDefault();
  search(0);
};
