"""Rows that belong to a table's layout. One could be a text too, so it is named and kept."""

import re
from collections.abc import Iterator, Sequence

from alkit._io.columns import fold, is_prose
from alkit._io.table import Row, Table, Values
from alkit._io.values import cell_text

_TOTAL = re.compile(
    r"((grand|sub)[ -]?)?total(s|e|es| général| general)?( ?\(.*\))?:?"
    r"|(sum|summe|gesamt|gesamtergebnis|totaal|итого|всего|合计|总计|合計|総計|합계):?",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"[-+]?\d[\d.,]*")
_FEWEST_NUMBERS = 3


def noting(table: Table, text: Sequence[str], notes: list[str]) -> Iterator[Row]:
    """The table's rows. Reading them adds to `notes`, once however often they are read."""

    def note(place: str, what: str) -> None:
        if not table.ours and not any(what in earlier for earlier in notes):
            notes.append(f"If {place} is {what}, remove it: it is read as data.")

    name, last = fold(text[0]), None
    for place, row in table.rows():
        if last is None and _holds_units(row, table.sample[1:]):
            note(place, "a row of units or a second header")
        cell = row.get(text[0])
        if isinstance(cell, str) and len(cell) <= len(text[0]) + 1 and fold(cell) == name:
            note(place, "the header again")
        last = place, tuple(row.values())  # The reader takes cells out of the row.
        yield place, row
    if last is not None and _holds_totals(last[1]):
        note(last[0], "a row of totals")


def _holds_units(row: Values, below: list[Values]) -> bool:
    """No prose, and something else above a column of numbers."""

    def holds_numbers(column: str) -> bool:
        cells = [cell for other in below if (cell := cell_text(other.get(column)))]
        return len(cells) >= _FEWEST_NUMBERS and all(map(_NUMBER.fullmatch, cells))

    if any(map(is_prose, row.values())):
        return False
    words = (c for c, v in row.items() if isinstance(v, str) and v and not _NUMBER.fullmatch(v))
    return any(map(holds_numbers, words))


def _holds_totals(values: Sequence[object]) -> bool:
    first, *others = [cell for value in values if (cell := cell_text(value).strip())] or [""]
    return bool(_TOTAL.fullmatch(first) and others) and not any(map(is_prose, others))
