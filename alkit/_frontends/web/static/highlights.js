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

export function marked(text, sentences, keywords, find = keywordSpans) {
  // Marking all of a text would point at nothing.
  const salient = inUnits(text, sentences);
  const letters = (part) => part.replace(/\s/g, "").length;
  const all = letters(salient.map((span) => text.slice(...span)).join("")) >= letters(text);
  const edges = Object.entries({ salient: all ? [] : salient, keyword: find(text, keywords) })
    .flatMap(([kind, spans]) => spans.flatMap(([start, end]) => [[start, kind, 1], [end, kind, -1]]))
    .sort((a, b) => a[0] - b[0]);
  const parts = document.createDocumentFragment();
  const depth = { salient: 0, keyword: 0 };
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

export function showText(box, text, sentences = [], keywords = []) {
  box.classList.toggle("long", text.length > LONG_TEXT);
  orient(box, text).replaceChildren(marked(text, sentences, keywords));
}
