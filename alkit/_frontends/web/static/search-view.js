// Finding texts by their words. With no words, it lists the person's skipped texts.
import { $ } from "./dom.js";
import { open } from "./label-view.js";
import { showPage } from "./pages.js";
import { answerOf, focusedRow, focusRow, showRows } from "./rows.js";
import { views } from "./views.js";

let page = { words: "", offset: 0 };

function search({ words, offset, focusAt = 0 }) {
  page = { words, offset };
  const context = words ? "From your search" : "You skipped this";
  const draw = (rows) => {
    showRows($("found"), rows, {
      keywords: words.split(/\s+/),
      note: (row) => (answerOf(row) === null ? "Unlabelled" : ""),
      open: (row, at) => open(row, { context, back: () => views.show("search", { words, offset, focusAt: at }) }),
    });
    if (focusAt === 0) scrollTo(0, 0);
    if (focusAt >= 0) focusRow($("found"), focusAt);
  };
  showPage(page, { draw, turnTo: (other) => search({ words, offset: other }) });
}

export const refreshSearch = () => search({ ...page, focusAt: focusedRow($("found")) });

views.onOpen.search = (wanted) => {
  if (wanted !== undefined) {
    $("words").value = wanted.words;
    return search(wanted);
  }
  $("words").focus();
  $("words").select();
  refreshSearch();
};
$("search-form").onsubmit = (event) => {
  event.preventDefault();
  search({ words: $("words").value.trim(), offset: 0 });
};
$("show-skipped").onclick = () => views.show("search", { words: "", offset: 0 });
