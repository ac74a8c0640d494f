// A text whose marked sentences each end in the names of the classes that they speak for.
import { layered, pointing, showParts } from "./highlights.js";
import { keywordSpans } from "./word-marks.js";

/** `byClass` holds pairs of a class and its sentences. */
export function showClassHighlights(box, text, byClass = [], keywords = []) {
  const layers = Object.fromEntries(byClass.map(([, spans], at) => [`of-${at}`, pointing(text, spans)]));
  const salient = Object.values(layers).flat();
  const parts = layered(text, { salient, keyword: keywordSpans(text, keywords), ...layers });
  for (const mark of parts.querySelectorAll(".salient")) {
    const ends = (kind) => mark.classList.contains(kind) && !mark.nextSibling.classList?.contains(kind);
    const names = byClass.filter((_, at) => ends(`of-${at}`)).map(([name]) => name);
    if (names.length) mark.dataset.classes = names.join(" · ");
  }
  showParts(box, text, parts);
}
