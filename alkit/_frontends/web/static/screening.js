// Screening records for a review: each is relevant or not.
import { desk } from "./desk.js";
import { $, tell } from "./dom.js";
import { showDuplicates } from "./duplicates.js";
import * as label from "./label-view.js";
import { notes } from "./notes.js";
import { ask } from "./question.js";
import { showRecord } from "./record.js";
import { screeningCards } from "./screening-cards.js";
import { seen } from "./seen.js";
import { verdict } from "./verdict.js";

const relevant = () => label.answer("relevant");
const irrelevant = () => label.answer("irrelevant");
const about = () => new Map(desk.turn.descriptions).get("relevant") ?? "";
const more = " End a word in * for any ending, as in randomi*.";
const editAgainst = () => label.editKeywords({ title: "Keywords against", against: true, more });
const editFor = () => label.editKeywords({ title: "Keywords for", more });

async function describe() {
  const description = await ask({
    title: "What is the review about?",
    detail: "Say in a sentence which records are relevant. The ranking starts from it. Ctrl+Enter saves.",
    value: about(),
    lines: 4,
  });
  if (description !== null) await desk.send("description", { name: "relevant", description });
}

export const screening = {
  noun: "Record",
  keys: {
    ...{ r: relevant, R: relevant, 1: relevant },
    ...{ i: irrelevant, I: irrelevant, 2: irrelevant },
    ...{ n: notes.focus, N: notes.focus, ",": editFor, "<": editAgainst },
  },
  howToSettle: "Open a record to read it with its notes, and decide it. That settles it.",
  nothingToReview: "No conflicts. A record is listed here when its screeners differ.",

  start() {
    $("relevant").onclick = relevant;
    $("irrelevant").onclick = irrelevant;
    $("edit-for").onclick = editFor;
    $("edit-against").onclick = editAgainst;
    $("describe-review").onclick = describe;
    $("words").placeholder = "Words, an author, a DOI or an id";
    notes.start();
  },

  onNews(changed) {
    $("about-review").textContent = about() || "No description yet. One sentence gives the ranking a start.";
    if (!changed || changed.has("revision")) verdict.refresh();
  },

  onReview: showDuplicates,
  beforeAnswer: notes.saved,
  progressCards: screeningCards,

  /** Someone who types words has missed the note's box, and their next r or i is no decision. */
  onTyping() {
    seen.startLook();
    tell("Press R for relevant, I for irrelevant, or N to write a note.");
    return true;
  },

  showText: (item, marking) => showRecord($("text"), item, marking ? desk.turn : {}),

  showChoices({ id, record, label: current }) {
    for (const decision of ["relevant", "irrelevant"]) {
      $(decision).disabled = !record;
      $(decision).classList.toggle("current", decision === current);
    }
    $("needs-name").hidden = !record?.for_two || Boolean(desk.annotator);
    notes.show(id, record);
    verdict.hide(Boolean(record?.blind));
  },
};
