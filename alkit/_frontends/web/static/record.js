// A bibliographic record: its title, where it comes from, and its abstract.
import { orient } from "./direction.js";
import { counted, element } from "./dom.js";
import { layered } from "./highlights.js";
import { keywordSpans } from "./word-marks.js";

const AUTHORS_NAMED = 6;
const LETTER = "[\\p{L}\\p{M}\\p{N}]";
const BETWEEN_WORDS = /[\s\u2010-\u2015-]+/u;
const DOI = /^10\.\d[\d.]*\/\S+$/;

/** The DOI is only ever the path of an address at doi.org. */
function doiLink(doi) {
  if (!DOI.test(doi)) return doi;
  const { href } = Object.assign(new URL("https://doi.org"), { pathname: doi.replaceAll("%", "%25") });
  return element("a", { href, target: "_blank", rel: "noopener noreferrer" }, doi);
}

/** As in a database's search: * ends a word in any way, and a hyphen is a space. */
function termSpans(text, keywords) {
  const literal = (word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const pattern = (word) => (/.\*$/.test(word) ? `${literal(word.slice(0, -1))}${LETTER}*` : literal(word));
  const loose = keywords.flatMap((keyword) => {
    const term = keyword.split(BETWEEN_WORDS).map(pattern).join(BETWEEN_WORDS.source);
    const found = term === literal(keyword) ? [] : text.matchAll(new RegExp(`(?<!${LETTER})${term}(?!${LETTER})`, "giu"));
    return [...found].map((match) => [match.index, match.index + match[0].length]);
  });
  return [...keywordSpans(text, keywords), ...loose];
}

export function byline({ authors, year, journal, doi, file, duplicates }) {
  const others = authors.length - AUTHORS_NAMED;
  const named = authors.slice(0, AUTHORS_NAMED).join("; ") + (others > 0 ? ` and ${others} more` : "");
  const known = [named, journal, year, doiLink(doi), file, duplicates && counted(duplicates, "duplicate")].filter(Boolean);
  return element("p", { className: "byline hint" }, ...known.flatMap((part) => [" · ", element("bdi", {}, part)]).slice(1));
}

export function showRecord(box, { text, record }, { keywords = [], keywords_against: against = [] }) {
  const part = (tag, className, words) => {
    const marks = { for: termSpans(words, keywords), against: termSpans(words, against) };
    return orient(element(tag, { className }, layered(words, marks)), words);
  };
  // The text is what the model reads, which may be more than the title and the abstract.
  const { title } = record;
  const rest = (text.startsWith(title) && text.slice(title.length).trim()) || record.abstract.trim();
  box.classList.add("long");
  box.replaceChildren(
    title ? part("h2", "title", title) : element("p", { className: "hint" }, "No title"),
    byline(record),
    rest ? part("p", "abstract", rest) : element("p", { className: "hint" }, "No abstract"),
  );
}
