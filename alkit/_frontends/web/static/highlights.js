// Showing a text with its salient sentences and keywords marked.
import { orient } from "./direction.js";
import { element } from "./dom.js";
import { keywordSpans } from "./word-marks.js";

const LONG_TEXT = 280;

/** The server counts code points, and JavaScript counts UTF-16 units. */
function inUnits(text, spans) {
  const offsets = [0];
  if (spans.length) for (const character of text) offsets.push(offsets.at(-1) + character.length);
  return spans.map((span) => span.map((point) => offsets[point] ?? text.length));
}

/** The server's sentences, unless they are all of the text: marking that would point at nothing. */
export function pointing(text, sentences) {
  const salient = inUnits(text, sentences);
  const letters = (part) => part.replace(/\s/g, "").length;
  return letters(salient.map((span) => text.slice(...span)).join("")) >= letters(text) ? [] : salient;
}

export const marked = (text, sentences, keywords, find = keywordSpans) =>
  layered(text, { salient: pointing(text, sentences), keyword: find(text, keywords) });

/** `layers` has the spans of each kind of mark. They may overlap. */
export function layered(text, layers) {
  const edges = Object.entries(layers)
    .flatMap(([kind, spans]) => spans.flatMap(([start, end]) => [[start, kind, 1], [end, kind, -1]]))
    .sort((a, b) => a[0] - b[0]);
  const parts = document.createDocumentFragment();
  const depth = Object.fromEntries(Object.keys(layers).map((kind) => [kind, 0]));
  let done = 0;
  for (const [at, kind, step] of edges) {
    const className = Object.keys(depth).filter((open) => depth[open] > 0).join(" ");
    const part = text.slice(done, at);
    if (part) parts.append(className ? element("mark", { className }, part) : part);
    depth[kind] += step;
    done = at;
  }
  parts.append(text.slice(done));
  return parts;
}

export function showParts(box, text, ...parts) {
  box.classList.toggle("long", text.length > LONG_TEXT);
  orient(box, text).replaceChildren(...parts);
}

export const showText = (box, text, sentences = [], keywords = []) =>
  showParts(box, text, marked(text, sentences, keywords));
