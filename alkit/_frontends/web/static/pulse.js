// Keeping an open page in step with what others change.
import { request } from "./api.js";
import { desk } from "./desk.js";

const POLL_MILLISECONDS = 2000;

/** Calls `onChange` with the names of what changed, such as "classes" or "to_review". */
export function watchOthers(onChange) {
  let known = null;

  async function poll() {
    const turn = desk.turn;
    // A failed poll loses nothing, and the next answer will say what is wrong.
    const now = await request("pulse").catch(() => null);
    if (!now || !turn || desk.busy || desk.turn !== turn) return;
    const differ = (from) => Object.keys(now).filter((key) => JSON.stringify(now[key]) !== JSON.stringify(from[key]));
    const [stale, changed] = [differ(turn), differ(known ?? turn)];
    known = now;
    // Only a whole turn has the suggestion and the history under their new names.
    if (["classes", "descriptions", "keywords", "keywords_against"].some((key) => stale.includes(key))) await desk.refresh();
    else Object.assign(turn, now, { shared: turn.shared || now.shared });
    onChange(new Set([...stale, ...changed]));
  }

  async function again() {
    if (!document.hidden) await poll();
    setTimeout(again, POLL_MILLISECONDS);
  }
  setTimeout(again, POLL_MILLISECONDS);
}
