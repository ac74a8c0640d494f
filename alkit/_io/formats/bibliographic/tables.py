"""Tables of bibliographic records, in whatever file they come. Their headers tell them."""

import re
from contextlib import suppress
from dataclasses import replace

from alkit._contracts.errors import InputError
from alkit._io.columns import ITEM_ID, LABEL_NAMES, fold
from alkit._io.formats import lines
from alkit._io.formats.bibliographic import embase, rayyan, web_of_science
from alkit._io.formats.bibliographic.citation import SOURCES, TEXT, cited
from alkit._io.formats.bibliographic.decisions import decision
from alkit._io.table import Table, Wanted
from alkit._io.values import cell_text

# A table is a database's if it has every column of one of its lines.
_SIGNS = {
    "Scopus records": [
        "title eid",
        "titles eid",
        "title source_title authors",
        "title author(s)_id",
    ],
    embase.FORMAT: [
        "title author_names source",
        "title author_names original_title",
        "title emtree_medical_index_terms",
        "title embase_accession_id",
    ],
    "Web of Science records": ["article_title source_title authors"],
}
# Exports that spread a record over many lines, by lines that only they have.
_UNREAD_FORMATS = {
    "BibTeX": r"@\w+ ?\{.*\n+(?:.*\n){0,3}?\W*\w+ *= *[{\"\d]",
    "EndNote's tagged format": r"%[0AT] .*\n(?:.*\n){0,3}?%[A-Z0-9] ",
    "PubMed's summaries or abstracts as text": (
        r"1\. .+\. (?:19|20)\d\d\b[\w -]*(?:[;:]\w|\. doi)|PMID: \d+|1: .*\bPMID: \d"
    ),
    "RefWorks' tagged format": r"RT \w.*\n(?:.*\n){0,5}?(?:A1|T1) ",
    "a database's records as text": r"(?:Record #1 of \d+|<1>)$|Scopus\nEXPORT DATE:",
}
_LINES_SEARCHED, _CHARS_SEARCHED = 100, 400
_DECISION_NAME = re.compile("decision|inclu|exclu|relevan|screen|eligib|verdict")


def read(table: Table, _: Wanted) -> Table | None:
    """A database's export as bibliographic records."""
    if table.text == TEXT:
        return None
    if web_of_science.has_tags(table.columns):
        return web_of_science.named(table)
    names = set(map(fold, table.columns))
    for format, signs in _SIGNS.items():
        if any(names.issuperset(sign.split()) for sign in signs):
            return cited(table, f"{format}, in {table.format}")
    return None


def for_screening(table: Table, wanted: Wanted) -> Table:
    """Any table with titles or abstracts is one of records."""
    _refuse_records_as_lines(table)
    labels = {fold(name) for name in wanted.label}
    if column := rayyan.notes_column(table, [c for c in table.columns if fold(c) in labels]):
        table = rayyan.with_decisions_in(table, column)
    names = set(map(fold, table.columns))
    titles, abstracts = (names.intersection(SOURCES[field]) for field in TEXT)
    table = replace(table, aside=table.aside | _of_topics(table))
    if table.text or ("text" in names and (ITEM_ID in names or not abstracts)):
        return replace(table, guess_label=False)
    if titles or abstracts:
        lacking = "abstracts" if titles else "titles"
        said = f"No column is known to hold {lacking}. If one does, name both with --text."
        notes = [] if wanted.text or (titles and abstracts) else [said]
        return cited(replace(table, notes=[*table.notes, *notes]), table.format)
    if wanted.text:
        return replace(table, guess_label=False)
    raise InputError(
        "it has no titles or abstracts. Export the records again with them, as RIS or CSV, or "
        "name their columns with --text (text= in Python). "
        f"The columns are {', '.join(table.columns[:30])}."
    )


def decision_column(table: Table) -> str | None:
    """One that seems to hold earlier decisions. Only the user can say that they are to count."""
    for column in table.columns:
        cells = {cell_text(row.get(column)).strip() for row in table.sample} - {""}
        with suppress(InputError):
            says_so = map(_DECISION_NAME.search, map(fold, (column, *cells)))
            if {decision(cell) for cell in cells} - {None} and any(says_so):
                return column
    return rayyan.notes_column(table, table.columns)


def _of_topics(table: Table) -> set[str]:
    """Columns such as "tags" and "category" that hold not one decision."""

    def is_decision(cell: object) -> bool:
        with suppress(InputError):
            return decision(cell) is not None
        return False

    called = (column for column in table.columns if fold(column) in LABEL_NAMES[-1])
    return {c for c in called if not any(is_decision(row.get(c)) for row in table.sample)}


def _refuse_records_as_lines(table: Table) -> None:
    if not table.format.startswith(lines.FORMAT):
        return
    start = "\n".join(row["text"][:_CHARS_SEARCHED] for row in table.sample[:_LINES_SEARCHED])
    for name, sign in _UNREAD_FORMATS.items():
        if re.search(f"(?m)^(?:{sign})", start):
            raise InputError(
                f"it is {name}, which alkit does not read. Export the records as RIS, or from "
                "PubMed in the format PubMed. A reference manager can convert them too."
            )
