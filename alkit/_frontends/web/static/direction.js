// Which way a text runs. A browser goes by the first letter, which may be that of an @mention.

const NOT_PROSE = /^RT\b|@[\w.]+|https?:\/\/\S+/g;
const RIGHT_TO_LEFT = /[\p{sc=Arab}\p{sc=Hebr}\p{sc=Syrc}\p{sc=Thaa}\p{sc=Nkoo}\p{sc=Adlm}]/u;
const SAMPLE_CHARS = 5000;

/** That of most of its words. With a tie, that of the first. Null without words. */
function directionOf(text) {
  const words = text.replace(NOT_PROSE, "").match(/\p{L}[\p{L}\p{M}]*/gu);
  if (!words) return null;
  const lead = 2 * words.filter((word) => RIGHT_TO_LEFT.test(word)).length - words.length;
  return lead > 0 || (lead === 0 && RIGHT_TO_LEFT.test(words[0])) ? "rtl" : "ltr";
}

/** Lines that run different ways are each left to the browser. */
export function orient(box, text) {
  const sample = text.slice(0, SAMPLE_CHARS);
  box.dir = directionOf(sample) ?? "auto";
  box.classList.toggle("both-ways", new Set(sample.split("\n").map(directionOf).filter(Boolean)).size > 1);
  return box;
}
