// Building the page. Strings only ever become text nodes, so no text can act as markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== null));
  return made;
}

export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;

let messageTimer;

/** An error stays until `clearError`, since it may mean that an answer was not saved. */
export function tell(text, { error = false } = {}) {
  clearTimeout(messageTimer);
  Object.assign($("message"), { hidden: false, className: error ? "error" : "" });
  $("message").textContent = text[0].toUpperCase() + text.slice(1);
  if (!error) messageTimer = setTimeout(() => ($("message").hidden = true), 2500);
}

export function clearError() {
  if ($("message").className === "error") $("message").hidden = true;
}
