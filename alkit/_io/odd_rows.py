"""Rows that belong to a table's layout. One that could be a text too is named and kept."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from math import isclose

from alkit._io.columns import fold, is_prose
from alkit._io.table import SAMPLE_ROWS, Row, Table, Values
from alkit._io.ticks import is_unanswered
from alkit._io.values import cell_text

_TOTAL = re.compile(
    r"((grand|sub)[ -]?)?total(s|e|es| général| general)?( ?\(.*\))?:?"
    r"|(sum|summe|gesamt|gesamtergebnis|totaal|итого|всего|合计|总计|合計|総計|합계):?",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"[$€£]?[-+]?\d[\d.,\xa0\u202f ]*[$€£%]?")
# A script saves a formula with no value.
_SUMMING = re.compile(r"=(?:SUM|SUBTOTAL|COUNT|AVERAGE)\w*\(.+\)", re.IGNORECASE)
# Markdown and SQL shells draw a line under the header, and the shells count the rows.
_RULE = re.compile(r":?-{2,}[-+:]*")
_ROW_COUNT = re.compile(r"\(\d+ (?:rows?|row\(s\))(?: affected)?\)")
_FEWEST_NUMBERS = 3
_LEFT_OUT = ", is left out."


def without_layout(table: Table, notes: list[str]) -> Table:
    """The table without a first and a last row that are plainly no data.

    Reading its rows adds to `notes`, once however often they are read.
    """
    if len(sample := table.sample) < 2:
        return table
    if len(sample) < SAMPLE_ROWS and _is_footer(sample[-1], sample[:-1]):
        sample = sample[:-1]
    subheader = _subheader(sample[0], sample[1:])

    def rows() -> Iterator[Row]:
        remaining = table.rows()
        for place, _ in islice(remaining, bool(subheader)):
            _note(notes, f"The {subheader}, {place}{_LEFT_OUT}")
        if (held := next(remaining, None)) is None:
            return
        for row in remaining:
            yield held
            held = row
        place, last = held
        if _is_footer(last, (row for (_, row), _ in pairwise(table.rows()))):
            _note(notes, f"The row of totals, {place}{_LEFT_OUT}")
            return
        if _holds_totals(last) and not table.ours:
            _doubt(notes, place, "a row of totals")
        yield held

    return replace(table, rows=rows, sample=sample[bool(subheader) :])


def left_out(notes: Iterable[str]) -> list[str]:
    """Those of a reader's notes that name a row that it did not give."""
    return [note for note in notes if note.endswith(_LEFT_OUT)]


def noting(table: Table, text: Sequence[str], notes: list[str]) -> Iterator[Row]:
    """The table's rows. Reading them names in `notes` those that may be headers."""
    if table.ours:
        yield from table.rows()
        return
    column, name, is_first = text[0], fold(text[0]), True
    for place, row in table.rows():
        if is_first and _holds_units(row, table.sample[1:]):
            _doubt(notes, place, "a row of units or a second header")
        is_first, cell = False, row.get(column)
        if isinstance(cell, str) and len(cell) <= len(column) + 1 and fold(cell) == name:
            _doubt(notes, place, "the header again")
        yield place, row


def _note(notes: list[str], said: str) -> None:
    if said not in notes:
        notes.append(said)


def _doubt(notes: list[str], place: str, what: str) -> None:
    if not any(f" is {what}," in earlier for earlier in notes):
        notes.append(f"If {place} is {what}, remove it: it is read as data.")


def _filled(row: Values) -> dict[str, str]:
    return {column: cell for column, value in row.items() if (cell := cell_text(value).strip())}


def _units(row: Values, below: list[Values]) -> list[str]:
    """The columns of numbers above which the row has something else."""

    def holds_numbers(column: str) -> bool:
        cells = [cell for other in below if (cell := cell_text(other.get(column)))]
        return len(cells) >= _FEWEST_NUMBERS and all(map(_NUMBER.fullmatch, cells))

    words = (c for c, cell in _filled(row).items() if not _NUMBER.fullmatch(cell))
    return [c for c in words if not is_unanswered(row[c]) and holds_numbers(c)]


def _holds_units(row: Values, below: list[Values]) -> bool:
    return not any(map(is_prose, row.values())) and bool(_units(row, below))


def _subheader(row: Values, below: list[Values]) -> str | None:
    """What the row is, if it has no text and no label, so that nothing is lost with it."""
    cells = _filled(row)
    if len(row) > 1 and cells and all(map(_RULE.fullmatch, cells.values())):
        return "rule under the header"
    return "row of units" if _holds_units(row, below) and _units(row, below) == [*cells] else None


def _is_footer(row: Values, above: Iterable[Values]) -> bool:
    return bool(_ROW_COUNT.fullmatch("".join(_filled(row).values()))) or _adds_up(row, above)


def _holds_totals(row: Values) -> bool:
    first, *others = list(_filled(row).values()) or [""]
    return bool(_TOTAL.fullmatch(first) and others) and not any(map(is_prose, others))


def _adds_up(row: Values, above: Iterable[Values]) -> bool:
    """Whether it says "Total" beside nothing but numbers, and one is its column's sum or count."""
    if not _holds_totals(row):
        return False
    totals = dict(islice(_filled(row).items(), 1, None))
    if not all(_NUMBER.fullmatch(cell) or _SUMMING.fullmatch(cell) for cell in totals.values()):
        return False
    sums, counts = dict.fromkeys(totals, 0.0), Counter[str]()
    for other in above:
        for column in totals:
            cell = cell_text(other.get(column))
            sums[column] += _amount(cell)
            counts[column] += bool(cell)
    return any(
        _SUMMING.fullmatch(cell)
        # A total of 0 or 1 may as well be a label.
        or (_amount(cell) > 1 and any(isclose(_amount(cell), n[column]) for n in (sums, counts)))
        for column, cell in totals.items()
    )


def _amount(cell: str) -> float:
    """0 for what is no number. A last comma or point is decimal unless three digits follow it."""
    if not _NUMBER.fullmatch(cell):
        return 0.0
    digits = re.sub(r"[^-\d.,]|[.,](?=\d{3}(?!\d)|[^.,]*[.,])", "", cell)
    return float(digits.replace(",", "."))
