// The pieces that the Progress view is made of.
import { element, percent } from "./dom.js";

export const hint = (text) => element("p", { className: "hint" }, text);
export const card = (title, ...rest) => element("div", { className: "card" }, element("h2", {}, title), ...rest);
export const tile = (title, figure, detail) => card(title, element("strong", {}, figure), hint(detail));
export const range = (share) => `${percent(share.low)} to ${percent(share.high)}`;
export const isolated = (name) => element("bdi", {}, String(name));
