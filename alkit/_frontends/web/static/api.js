// Talking to the server, and remembering a few things in the browser.
import { clearError, tell } from "./dom.js";

// The token is in a cookie by now, and should not be on show.
history.replaceState(null, "", location.pathname);

export async function request(route, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  let response;
  try {
    response = await fetch(`api/${route}`, body && { ...post, body: JSON.stringify(body) });
  } catch {
    throw new Error("The server is not answering. Earlier answers are safe. Start it, and try again.");
  }
  if (response.ok) return response.json();
  const reply = await response.json().catch(() => ({}));
  const cause = reply.error ?? `The server refused this: ${response.statusText}.`;
  throw Object.assign(new Error(cause), { status: response.status });
}

/** The reply, or null once the failure has been shown. */
export async function attempt(route, body) {
  try {
    const reply = await request(route, body);
    clearError();
    return reply;
  } catch (error) {
    tell(error.message, { error: true });
    return null;
  }
}

const thisVisit = new Map();

/** Storage can be turned off, and values then last until the page closes. */
export function recall(key) {
  try {
    return thisVisit.get(key) ?? localStorage.getItem(`alkit.${key}`);
  } catch {
    return null;
  }
}

export function remember(key, value) {
  thisVisit.set(key, value);
  try {
    localStorage.setItem(`alkit.${key}`, value);
  } catch {
    // See `recall`.
  }
}
