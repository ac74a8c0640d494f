// Going back over the texts that were labelled before a class was added.
import { desk } from "./desk.js";
import { $, counted, number, tell } from "./dom.js";
import { views } from "./views.js";

async function turnTo(on) {
  const before = desk.mode;
  desk.mode = { second_look: on };
  if (!(await desk.send("next"))) desk.mode = before;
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
    const { second_looks: left, item } = desk.turn;
    $("second-look").hidden = !left && !secondLook.on;
    $("second-look-words").textContent = secondLook.on
      ? `Second look: ${number(left)} to go.`
      : `${counted(left, "text")} had a label before a class was added.`;
    $("second-look-action").textContent = secondLook.on ? "Back to new texts" : "Take a second look";
    if (!secondLook.on || item) return;
    await turnTo(false);
    tell(left ? "The other texts for a second look were skipped, or are with someone else." : "The second look is done.");
  },
};
