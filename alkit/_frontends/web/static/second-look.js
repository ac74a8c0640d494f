// Going back over the texts that were labelled before a class was added.
import { desk } from "./desk.js";
import { $, counted, number, tell } from "./dom.js";
import { views } from "./views.js";

async function turnTo(on) {
  const before = desk.mode;
  desk.mode = { second_look: on };
  if (!(await desk.send(on ? "second-look" : "next"))) desk.mode = before;
}

export const secondLook = {
  get on() {
    return Boolean(desk.mode.second_look);
  },

  async toggle() {
    if (desk.busy || !(secondLook.on || desk.turn.second_looks)) return;
    await turnTo(!secondLook.on);
    views.show("label");
  },

  /** Offers it while some text needs it, and ends it when none is left. */
  async follow() {
    const { second_looks: left, item, undone } = desk.turn;
    // Undo brings its text back, of whichever kind.
    if (undone && item && !desk.busy) desk.mode = { second_look: item.unknown.length > 0 };
    $("second-look").hidden = !left && !secondLook.on;
    $("second-look-words").textContent = secondLook.on
      ? `Second look: ${number(left)} to go.`
      : `${counted(left, "text")} had a label before a class was added.`;
    $("second-look-action").textContent = secondLook.on ? "Back to new texts" : "Take a second look";
    if (!secondLook.on || item) return;
    await turnTo(false);
    const rest = "The other texts are with someone else, or you skipped them. Press = for the skipped ones.";
    tell(left ? rest : "The second look is done.");
  },
};
