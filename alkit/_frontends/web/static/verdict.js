// The stopping rule's verdict, beside the record. It is fetched apart, so that no answer waits for it.
import { request } from "./api.js";
import { desk } from "./desk.js";
import { $, number } from "./dom.js";
import { showAdvice } from "./progress-view.js";

let asked = 0;
let fetching = false;

function show({ advice_in_brief: advice, screening: { relevant, finds, since_last_find: since } }) {
  const run = finds.length ? ` Read since the last one: ${number(since)}.` : "";
  $("finds").textContent = `Relevant so far: ${number(relevant)}.${run}`;
  $("verdict").textContent = advice;
  showAdvice(advice);
}

export const verdict = {
  async refresh() {
    asked += 1;
    if (fetching) return;
    fetching = true;
    for (let answered = 0; answered < asked; ) {
      answered = asked;
      // A failed poll loses nothing, and the next answer will say what is wrong.
      const progress = await request(`progress${desk.query}`).catch(() => null);
      if (progress) show(progress);
    }
    fetching = false;
  },

  /** The counts would give away what the first screener has just decided. */
  hide(blind) {
    $("finds").hidden = $("verdict").hidden = blind;
    $("blind").hidden = !blind;
  },
};
