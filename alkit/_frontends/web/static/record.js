// A bibliographic record: its title, where it comes from, and its abstract.
import { orient } from "./direction.js";
import { counted, element } from "./dom.js";
import { layered } from "./highlights.js";
import { keywordSpans } from "./word-marks.js";

const AUTHORS_NAMED = 6;
const DOI = /^10\.\d[\d.]*\/\S+$/;

/** The DOI is only ever the path of an address at doi.org. */
function doiLink(doi) {
  if (!DOI.test(doi)) return doi;
  const { href } = Object.assign(new URL("https://doi.org"), { pathname: doi.replaceAll("%", "%25") });
  return element("a", { href, target: "_blank", rel: "noopener noreferrer" }, doi);
}

export function byline({ authors, year, journal, doi, file, duplicates }) {
  const others = authors.length - AUTHORS_NAMED;
  const named = authors.slice(0, AUTHORS_NAMED).join("; ") + (others > 0 ? ` and ${others} more` : "");
  const known = [named, journal, year, doiLink(doi), file, duplicates && counted(duplicates, "duplicate")].filter(Boolean);
  return element("p", { className: "byline hint" }, ...known.flatMap((part) => [" · ", element("bdi", {}, part)]).slice(1));
}

export function showRecord(box, { text, record }, { keywords = [], keywords_against: against = [] }) {
  const part = (tag, className, words) => {
    const marks = { for: keywordSpans(words, keywords), against: keywordSpans(words, against) };
    return orient(element(tag, { className }, layered(words, marks)), words);
  };
  // The text is what the model reads, which may be more than the title and the abstract.
  const { title } = record;
  const rest = (text.startsWith(title) ? text.slice(title.length) : record.abstract).trim();
  box.classList.add("long");
  box.replaceChildren(
    title ? part("h2", "title", title) : element("p", { className: "hint" }, "No title"),
    byline(record),
    rest ? part("p", "abstract", rest) : element("p", { className: "hint" }, "No abstract"),
  );
}
