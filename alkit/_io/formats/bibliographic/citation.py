"""The five fields that every bibliographic record has, whatever its format called them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import unquote

from alkit._io.columns import fold
from alkit._io.table import Table, Values
from alkit._io.values import cell_text

# Each field's names in other programs, best first.
_SOURCES = {
    "title": "title primary_title document_title article_title book_title original_title"
    " translated_title short_title titles item_title paper_title study_title display_name"
    " titel titre título titulo titolo ti t1 ris_ct ris_bt",
    "abstract": "abstract notes_abstract abstract_note original_abstract other_abstract"
    " abstracts abstract_text brief_summary zusammenfassung résumé resumen resumo ab n2"
    " summary description",
    "authors": "authors author author_names first_authors author_full_names group_authors",
    "year": "year publication_year year_of_publication publication_date date_of_publication date"
    " early_access_date issued py y1",
    "doi": "doi article_ids location_ids doi_link",
}
SOURCES = {field: names.split() for field, names in _SOURCES.items()}
TEXT = ("title", "abstract")
JOURNALS = (
    "journal secondary_title journal_name alternate_title3 source_title publication_name"
    " publication_title"
)
# Where a paper appeared. The names of each line say one thing.
PLACES = (
    JOURNALS,
    "volume",
    "issue number",
    "pages start_page page_start first_page beginning_page end_page page_end last_page ending_page",
    "issn",
)

_PLACEHOLDER = re.compile(
    r"\W*(?:n/?a|nan|null|none|(?:abstract |title )?(?:not |un)(?:available|provided)"
    r"|no (?:abstract|title|author name)s?(?: is)?(?: available| provided| found)?"
    r"(?: for this (?:article|item|record))?)?\W*",
    re.IGNORECASE,
)
_DOI = re.compile(r"\b10\.\d{4,9}(?:\.\d+)*/[^\s\x00-\x1f]+")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?=\D|$|[01]\d[0-3]\d$)")
_YEAR_IN_SOURCE = re.compile(r"\(((?:1[5-9]|20)\d\d)\)")
_NAME_PARTS = ("family", "given", "literal", "name")  # Of an author in JSON.
_folded = lru_cache(maxsize=1024)(fold)


class Citation(NamedTuple):
    """What is not known is empty. The DOI is bare, as in 10.5555/example."""

    title: str
    abstract: str
    authors: list[str]
    year: str
    doi: str


def cite(fields: Mapping[str, Any]) -> Citation:
    folded = {_folded(name): value for name, value in fields.items()}

    def given(field: str) -> Iterator[list[str]]:
        return filter(None, (_parts(folded[name]) for name in SOURCES[field] if name in folded))

    # Embase can leave out its column for the year, which its source also holds.
    years = [_YEAR.search(part) for parts in given("year") for part in parts]
    in_source = _YEAR_IN_SOURCE.findall(cell_text(folded.get("source")))
    dois = (_doi(part) for parts in given("doi") for part in parts)
    return Citation(
        next(given("title"), [""])[0],
        " ".join(dict.fromkeys(next(given("abstract"), []))),
        _authors(
            next(given("authors"), []),
            by_commas="authors" not in folded and "author_names" in folded,
        ),
        next(iter([year[0] for year in years if year] + in_source), ""),
        next(filter(None, dois), ""),
    )


def cited(table: Table, format: str) -> Table:
    """The table with the five fields in every row, and the title and abstract as its text."""

    def complete(row: Values) -> Values:
        empty = {name: "" for name in row if _folded(name) in TEXT and not _parts(row[name])}
        common = cite(row)._asdict()
        replaced = {
            f"original_{name}": row[name]
            for name in ("year", "doi")
            if _parts(row.get(name)) not in ([], [common[name]], [f"{common[name]}.0"])
        }
        return row | empty | common | replaced

    return replace(
        table,
        format=format,
        rows=lambda: ((place, complete(row)) for place, row in table.rows()),
        columns=list(dict.fromkeys([*table.columns, *Citation._fields])),
        sample=[complete(row) for row in table.sample],
        text=TEXT,
        guess_label=False,
    )


def _parts(value: Any) -> list[str]:
    parts = map(_spelled, value if isinstance(value, list) else [value])
    return [part for part in parts if len(part) > 60 or not _PLACEHOLDER.fullmatch(part)]


def _spelled(part: Any) -> str:
    if isinstance(part, dict) and (names := [part[key] for key in _NAME_PARTS if part.get(key)]):
        return ", ".join(map(cell_text, names))
    return cell_text(part).strip()


def _doi(written: str) -> str:
    if written.endswith("[pii]"):  # PubMed lists other identifiers beside the DOI.
        return ""
    match = _DOI.search(unquote(written) if "://" in written else written)
    return match[0].rstrip(".,;") if match else ""


def _authors(parts: list[str], *, by_commas: bool) -> list[str]:
    if len(parts) != 1:
        return parts
    if parts[0].startswith(("['", '["')):  # A list that went through a spreadsheet's cell.
        return [name for _, name in re.findall(r"""(['"])(.*?)\1(?=, |\]$)""", parts[0])]
    # One comma may part a surname from its initials, unless initials come before it.
    listed = by_commas or re.match(r"[^,]+ (?:[A-Z]\.?-?){1,3}, ", parts[0])
    separator = "," if listed and ";" not in parts[0] else ";"
    return [name.strip() for name in parts[0].split(separator) if name.strip()]
