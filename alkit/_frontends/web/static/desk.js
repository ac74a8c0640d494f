// The latest turn from the server, and the requests that change it.
import { attempt, recall, remember } from "./api.js";

if (!recall("browser")) remember("browser", crypto.getRandomValues(new Uint32Array(2)).join("-"));

export const desk = {
  turn: null,
  annotator: recall("annotator") || null,
  busy: false,
  onTurn: () => {},

  /** Whether it was done. A key pressed meanwhile is dropped: it would answer an unseen text. */
  async send(route, body = {}) {
    if (this.busy) return false;
    this.busy = true;
    const turn = await attempt(route, { ...body, annotator: this.annotator, browser: recall("browser") });
    this.busy = false;
    if (!turn) return false;
    this.turn = turn;
    this.onTurn();
    return true;
  },

  async rename(annotator) {
    if (!(await attempt("release", { annotator: this.annotator }))) return;
    remember("annotator", annotator);
    this.annotator = annotator || null;
    await this.send("next");
  },
};
