"""Web of Science's plain text and tab-delimited exports, which share their tags."""

import re
from collections.abc import Iterator

from rispy.config import WOK_TAG_KEY_MAPPING

from alkit._io.formats.bibliographic import tagged
from alkit._io.formats.bibliographic.citation import cited
from alkit._io.source import Source
from alkit._io.table import Row, Table, Values, Wanted

_FORMAT = "Web of Science records"
_OWN_NAMES = {"TI": "title", "AF": "author_full_names"}
_NAMES = {tag: name for tag, name in WOK_TAG_KEY_MAPPING.items() if tag != "ER"} | _OWN_NAMES
_LISTS = ("AU", "AF", "BA", "BF", "BE", "CA", "GP", "CR", "C1")
_DIALECT = tagged.Dialect(
    _FORMAT,
    # FN, VR and EF frame a file, and recur where files were joined.
    re.compile(r"(?!FN\s|VR\s|EF)([A-Z][A-Z0-9])(?:\s(.*))?"),
    start="PT",
    names=_NAMES,
    prefix="wos_",
    lists=_LISTS,
    by_line=_LISTS,
)
_START = re.compile(r"^PT\s[A-Z]\n+[A-Z][A-Z0-9]\s", re.MULTILINE)
_TAG = re.compile(r"[A-Z][A-Z0-9]")


def read(source: Source, _: Wanted) -> Table | None:
    opening = tagged.opening(source)
    if _START.search(opening):
        return tagged.to_table(source, _DIALECT)
    header = source.first_lines[0].split("\t") if opening.lstrip().startswith("PT\t") else []
    # A spreadsheet that saves the file again quotes the cells with commas. It is then a table.
    if not has_tags(header) or any(line.startswith('"', 2) for line in source.first_lines[1:]):
        return None

    def rows() -> Iterator[Row]:
        # Nothing is quoted, so a quotation mark is part of its title or abstract.
        for number, line in source.lines():
            cells = [cell.strip("\ufeff \r\n") for cell in line.split("\t")]
            if any(cells) and cells[: len(header)] != header:
                yield f"line {number}", dict(zip(header, cells, strict=False))

    return named(Table.of(_FORMAT, rows))


def has_tags(columns: list[str]) -> bool:
    return {"PT", "AU", "TI"} <= set(columns)


def named(table: Table) -> Table:
    """A table whose columns are tags, with the fields that the plain text gives."""

    def convert(row: Values) -> list[Values]:
        return [{_name(tag): value for tag, value in row.items() if value or not _is_tag(tag)}]

    return cited(table.converted(_FORMAT, convert), _FORMAT)


def _is_tag(column: str) -> bool:
    return bool(_TAG.fullmatch(column))


def _name(column: str) -> str:
    return str(_NAMES.get(column, _DIALECT.prefix + column)) if _is_tag(column) else column
