"""Rayyan keeps its screeners' decisions inside a note."""

import re
from collections.abc import Iterable

from alkit._io.columns import fold
from alkit._io.table import Table, Values
from alkit._io.values import cell_text

_MARK = "RAYYAN-INCLUSION"
_VOTES = re.compile(rf"{_MARK}: *\{{([^}}]*)")
_VOTE = re.compile(r"=>\W*(\w+)")


def notes_column(table: Table, columns: Iterable[str]) -> str | None:
    """Which of these holds the decisions. The first may come long after the sample."""
    for column in columns:
        is_notes = fold(column) in ("notes", "note")
        if is_notes and any(_MARK in cell_text(row.get(column)) for _, row in table.rows()):
            return column
    return None


def with_decisions_in(table: Table, column: str) -> Table:
    """Where the screeners differ, the record is still to be read. The notes are kept beside."""

    def decided(row: Values) -> Values:
        given = row.get(column)
        notes = map(cell_text, given if isinstance(given, list) else [given])
        votes = {v for found in _VOTES.findall(" ".join(notes)) for v in _VOTE.findall(found)}
        kept = {f"original_{column}": given} if given else {}
        return row | kept | {column: votes.pop() if len(votes) == 1 else None}

    return table.with_rows(lambda: ((place, decided(row)) for place, row in table.rows()))
