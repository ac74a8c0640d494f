// Whether the person can have seen the text on show. Every answer, by key or by click, asks here.
import { tell } from "./dom.js";

// All in milliseconds. Nobody reads a text and reacts within a glance.
const GLANCE = 250;
const DOUBLE_PRESS = 600;
// Enter that opens a row or ends a name means something else straight afterwards.
const ENTER_CHANGES_MEANING = 1000;
// Someone who is typing ahead has to stop first. One key, tapped again and again, waits only once.
const PAUSE = 500;

let press = { key: null, at: -Infinity, twiceWithin: 0 };
let opener = press;
let readyAt = 0;
let waits = 0;
let refusedKey;

function refuse(why) {
  if (press.key !== refusedKey) readyAt = Math.max(readyAt, performance.now() + PAUSE);
  refusedKey = press.key;
  tell(why);
  return false;
}

export const seen = {
  /** A text has just come into view, or the keys have changed their meaning. */
  startLook() {
    opener = press;
    refusedKey = undefined;
    readyAt = Math.max(readyAt, performance.now() + GLANCE);
  },

  /** Nothing is answered until the request is done, since it may bring another text. */
  async during(request) {
    waits += 1;
    try {
      return await request;
    } finally {
      waits -= 1;
    }
  },

  /** If not, it says why. */
  allows() {
    if (waits) return refuse("Still saving or loading, so that was not used.");
    const now = performance.now();
    const twice = press !== opener && press.key === opener.key && now - opener.at < opener.twiceWithin;
    if (!twice && now >= readyAt) return true;
    return refuse("Too soon, so that was not used. Read this text, then answer.");
  },
};

function onKey({ key, target }) {
  const elsewhere = key === "Enter" && target.matches("input, textarea, button");
  press = { key, at: performance.now(), twiceWithin: elsewhere ? ENTER_CHANGES_MEANING : DOUBLE_PRESS };
  // This key may close the dialog that hides the text.
  if (document.querySelector("dialog[open]")) seen.startLook();
}

addEventListener("keydown", onKey, true);
addEventListener("pointerdown", () => (press = { key: null, at: performance.now(), twiceWithin: 0 }), true);
addEventListener("close", seen.startLook, true);
document.addEventListener("visibilitychange", seen.startLook);
