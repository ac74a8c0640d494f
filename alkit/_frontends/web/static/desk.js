// The latest turn from the server, and the requests that change it.
import { attempt, recall, remember, request } from "./api.js";
import { $ } from "./dom.js";
import { seen } from "./seen.js";

if (!recall("browser")) remember("browser", crypto.getRandomValues(new Uint32Array(2)).join("-"));

export const desk = {
  turn: null,
  annotator: recall("annotator") || null,
  busy: false,
  /** Goes with every request for a turn. */
  mode: {},
  onTurn: () => {},

  get who() {
    return { annotator: this.annotator, browser: recall("browser"), ...this.mode };
  },

  /** Ends a route that is only read, and whose reply depends on who asks. */
  get query() {
    return this.annotator ? `?annotator=${encodeURIComponent(this.annotator)}` : "";
  },

  /** Whether it was done. Answers never wait here: `seen` refuses them while a request is out. */
  async send(route, body = {}) {
    while (this.busy) await this.busy;
    $("saving").hidden = route === "next";
    this.busy = seen.during(attempt(route, { ...body, ...this.who }));
    const turn = await this.busy;
    this.busy = false;
    $("saving").hidden = true;
    if (!turn) return false;
    this.turn = turn;
    this.onTurn();
    return true;
  },

  /** Catches up in the background. It blocks no key, and gives way to any request that does. */
  async refresh() {
    const before = this.turn;
    const turn = !this.busy && (await request("next", this.who).catch(() => null));
    if (!turn || this.busy || this.turn !== before) return;
    this.turn = turn;
    this.onTurn();
  },

  async rename(annotator) {
    if (!(await attempt("release", this.who))) return;
    remember("annotator", annotator);
    this.annotator = annotator || null;
    await this.send("next");
  },
};
