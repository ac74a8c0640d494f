// One class for each text. The other tasks replace some of these members.
import { desk } from "./desk.js";
import { $ } from "./dom.js";
import { showText } from "./highlights.js";
import * as label from "./label-view.js";
import { classifierCards } from "./progress-view.js";
import { answerOf } from "./rows.js";
import { seen } from "./seen.js";

const nothing = () => {};

export const oneLabel = {
  noun: "Item",
  /** What Progress calls the share of answers that are wholly right. */
  wholeAnswers: "Accuracy",
  /** Commands of the Label view, by key. */
  keys: { Enter: label.takeSuggestion, "-": label.noClassFits, Delete: label.noClassFits },
  howToSettle: "Open a text and choose its class, even the one that it has. That settles it.",
  nothingToReview: "Nothing to review. The model looks for errors once it has 40 labels to train on.",

  start: nothing,
  /** After every turn, and whenever a poll brings the names of what has `changed`. */
  onNews: nothing,
  onReview: nothing,
  /** False keeps the answer from being sent. */
  beforeAnswer: () => true,
  /** A class's key or button. */
  choose: label.answer,
  /** The person has just added this class. */
  chooseNew: label.save,
  /** A letter that is no command. False if it was refused. */
  onTyping: () => seen.allows() && ($("filter").focus(), true),
  onEscape: label.leave,
  progressCards: classifierCards,
  /** More about a pair of annotators. */
  differences: () => "",

  showText({ text, highlights = [] }, marking) {
    showText($("text"), text, ...(marking ? [highlights, desk.turn.keywords] : []));
  },

  /** `item` is empty when no text is left. */
  showChoices(item, isOpened) {
    // An opened row's suggestion may have been renamed or merged since.
    if (isOpened && !desk.turn.classes.includes(item.suggestion)) item.suggestion = null;
    const { text, suggestion = null, label: current } = item;
    $("suggested").textContent = suggestion;
    $("suggestion").hidden = suggestion === null;
    $("no-suggestion").textContent = text && !isOpened && suggestion === null ? "No suggestion" : "";
    label.showClasses(desk.turn.classes, { suggested: [suggestion], current: [current] });
  },

  /** Why a conflict or a likely error is in Review. */
  doubt(row) {
    if (!row.answers) return `The model says ${row.suggestion}`;
    return row.answers.map((given) => `${given.annotator || "unnamed"}: ${answerOf(given)}`).join(", ");
  },
};
