// Where keywords and searched words lie in a text. No span splits a letter.

const MOST_SPANS = 2000;
const OPENING_LETTERS = 60;
// As in the server's search. The vowel signs of Indic scripts are no accents.
const ACCENTS = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|\u05c1|\u05c2|\u0640|\u0670/g;
const UNDECOMPOSED = { ø: "o", ł: "l", đ: "d", ı: "i", æ: "ae", œ: "oe" };
// These put no space between words, or before a particle, so a word's end is only a guess.
const UNSPACED = /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]/u;
const PUNCTUATION = /\p{P}/u;

const graphemes = new Intl.Segmenter(undefined, { granularity: "grapheme" });
const words = new Intl.Segmenter(undefined, { granularity: "word" });

const caseless = (letter) => letter.normalize("NFKD").toLowerCase().replace("ß", "ss").replace("ς", "σ");
const accentless = (letter) =>
  caseless(letter).replace(ACCENTS, "").replace(/./u, (plain) => UNDECOMPOSED[plain] ?? plain);

/** Spans of the text itself, although folding changes lengths. */
function* occurrences(text, wanted, fold) {
  const [starts, ends] = [[], []];
  let [folded, at] = ["", 0];
  for (const letter of wanted.length ? text : "") {
    folded += fold(letter);
    while (starts.length < folded.length) {
      starts.push(at);
      ends.push(at + letter.length);
    }
    at += letter.length;
  }
  for (const word of wanted.map((each) => [...each].map(fold).join("")).filter(Boolean)) {
    for (let found = folded.indexOf(word); found >= 0; found = folded.indexOf(word, found + 1)) {
      const end = found + word.length;
      if (starts[found - 1] !== starts[found] && ends[end] !== ends[end - 1]) yield [starts[found], ends[end - 1]];
    }
  }
}

/** Enough of a text's start to know it by. */
export function opening(text) {
  const letters = [...graphemes.segment(text)];
  return letters.length > OPENING_LETTERS ? `${text.slice(0, letters[OPENING_LETTERS].index)}…` : text;
}

/** A keyword is marked only as a whole word. */
export function keywordSpans(text, keywords) {
  const [letters, parts] = [graphemes.segment(text), words.segment(text)];
  const startsAt = (segments, at) => (segments.containing(at)?.index ?? at) === at;
  const isEdge = (at) => {
    const around = text.slice(Math.max(0, at - 1), at + 1);
    return startsAt(letters, at) && (UNSPACED.test(around) || PUNCTUATION.test(around) || startsAt(parts, at));
  };
  const spans = [];
  for (const span of occurrences(text, keywords, caseless)) {
    if (span.every(isEdge) && spans.push(span) >= MOST_SPANS) break;
  }
  return spans;
}

/** A search also finds parts of words, so its marks grow to whole letters. */
export function searchSpans(text, searched) {
  const letters = graphemes.segment(text);
  return [...occurrences(text, searched, accentless)].map(([start, end]) => {
    const last = letters.containing(end - 1);
    return [letters.containing(start).index, last.index + last.segment.length];
  });
}
