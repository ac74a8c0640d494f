"""Tables of bibliographic records, in whatever file they come. Their headers tell them."""

from dataclasses import replace

from alkit._contracts.errors import InputError
from alkit._io.columns import ITEM_ID, fold
from alkit._io.formats.bibliographic import embase, web_of_science
from alkit._io.formats.bibliographic.citation import SOURCES, TEXT, cited
from alkit._io.table import Table, Wanted

# A table is a database's if it has every column of one of its lines.
_SIGNS = {
    "Scopus records": ["title eid", "title source_title authors", "title author(s)_id"],
    embase.FORMAT: [
        "title author_names source",
        "title author_names original_title",
        "title emtree_medical_index_terms",
        "title embase_accession_id",
    ],
    "Web of Science records": ["article_title source_title authors"],
}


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


def for_screening(table: Table, *, text_is_named: bool) -> Table:
    """Any table with titles or abstracts is one of records."""
    names = set(map(fold, table.columns))
    titles, abstracts = (names.intersection(SOURCES[field]) for field in TEXT)
    if table.text or ("text" in names and (ITEM_ID in names or not abstracts)):
        return replace(table, guess_label=False)
    if titles or abstracts:
        return cited(table, table.format)
    if text_is_named:
        return replace(table, guess_label=False)
    raise InputError(
        "it has no titles or abstracts. Export the records again with them, as RIS or CSV, or "
        "name their columns with --text (text= in Python). "
        f"The columns are {', '.join(table.columns[:30])}."
    )
