"""Finding the header in rows of cells, and naming the cells by it."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from statistics import median_high

from alkit._contracts.errors import InputError
from alkit._io.columns import (
    ITEM_ID,
    NO_LABEL,
    USUAL_NAMES,
    fold,
    holds_classes,
    is_prose,
    words_in,
)
from alkit._io.table import SAMPLE_ROWS, Row, Table, Wanted

# A row's number in its file, and its cells.
Cells = tuple[int, list[str]]

_MAX_TITLE_ROWS = 30
# Embase writes its query above a header whose names read like prose.
_OF_DATABASES = {"author_names", "original_title", "source_title", "emtree_medical_index_terms"}
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")
_MOMENT = re.compile(r"(?:\w{3,9},? ){0,2}\d[\w ,/.-]{0,20}?\d:\d\d[\w :.+-]{0,24}")

# Qualtrics, SurveyMonkey, Jira and Web of Science. The rows below may look as much like a header.
_EXPORT_HEADERS = (
    {"startdate", "enddate"},
    {"responseid", "recordeddate"},
    {"v1", "v8", "v9"},
    {"respondent_id", "collector_id"},
    {"summary", "issue_key"},
    {"pt", "au", "ti"},
)


def holds_import_ids(cells: Iterable[str]) -> bool:
    """Whether this is the third row of Qualtrics' header."""
    return sum(cell[:1] == "{" and cell[2:10] == "ImportId" for cell in cells) > 1


def begins_with_header(sample: list[Cells], wanted: Wanted) -> bool:
    """Whether nothing speaks against the first row being the header."""
    first, *below = [cells for _, cells in sample] or [[]]
    if (at := named_header(sample, wanted)) is not None:
        return at == 0 or not {"text", ITEM_ID}.isdisjoint(first)
    numbers = any(map(_NUMBER.fullmatch, first))
    return "text" in first or not (
        numbers or "" in first or _recurs(first, below) or _fits(first, below)
    )


def filled(rows: Iterator[Cells]) -> Iterator[Cells]:
    return (row for row in rows if "".join(row[1]).strip())


def first_rows(rows: Iterator[Cells]) -> list[Cells]:
    return list(islice(filled(rows), SAMPLE_ROWS))


def named_header(sample: list[Cells], wanted: Wanted) -> int | None:
    """The position of the row that names its columns in words that we know."""
    asked = {fold(name) for name in (*wanted.columns, *wanted.hints) if not str(name).isdecimal()}
    asked -= {NO_LABEL}
    sure = asked | {"text", ITEM_ID}
    rows = [cells for _, cells in sample]
    top = [[fold(cell[:100]) for cell in cells] for cells in rows[:_MAX_TITLE_ROWS]]
    for at, names in enumerate(top):
        if any(header.issubset(names) for header in _EXPORT_HEADERS):
            return at
        if at and holds_import_ids(rows[at]):
            return max(0, at - 2)
    known = [(USUAL_NAMES | _OF_DATABASES | asked).intersection(names) for names in top]
    if not any(known):
        return None
    at = max(range(len(top)), key=lambda i: (len(known[i]), _count(rows[i])) if known[i] else ())
    width = _count(rows[at])
    if len(known[at]) > 1:
        return at
    # A lone "question" or "review" may be a label or a text in a file with no header.
    if any(_count(cells) >= width for cells in rows[:at]):
        apart = width > 1 or _follows_titles(sample, at)
        return at if known[at] & sure and apart and not any(map(is_prose, rows[at])) else None
    if known[at] & sure:
        return at
    return None if _recurs(rows[at], rows[at + 1 :]) or _fits(rows[at], rows[at + 1 :]) else at


def to_table(
    format: str,
    rows: Callable[[], Iterator[Cells]],
    sample: list[Cells],
    wanted: Wanted,
    *,
    ours: bool,
    unit: str = "row",
    ragged: bool = True,
    row_names: bool = False,
) -> Table:
    """Name each row's cells. Unless `ragged`, a row that is wider than the header is an error.

    Cells are trimmed, except in a file of ours, whose spaces belong to its texts. With
    `row_names`, the header may leave out the first column, as R's does.
    """
    if not sample:
        raise InputError("it is empty.")
    start, headed = (0, True) if ours else _locate(sample, wanted)
    first = sample[start][1]
    header = [cell.strip() for cell in first] if headed else [""] * len(first)
    body = sample[start + headed :]
    is_wider = all(len(cells) == len(first) + 1 for _, cells in body)
    if headed and row_names and is_wider and _has_row_names(header, body):
        header.insert(0, "")
    if ragged or not headed:
        header += [""] * (max(len(cells) for _, cells in sample[start:]) - len(header))
    names = unique(header)
    used = {i for _, cells in body for i, cell in enumerate(cells) if cell.strip()}
    unused = [name for i, name in enumerate(names) if not header[i] and i not in used]
    again = list(map(_bare, first)) if headed and not ours and len(names) > 1 else []
    width = len(names)

    def past_the_header(number: int, cells: list[str]) -> dict[str, str]:
        trimmed = enumerate(map(str.strip, cells[width:]), width + 1)
        values = {f"column {at}": cell for at, cell in trimmed if cell}
        if values and not ragged:
            raise InputError(
                f"{unit} {number} has {len(cells)} cells, but the table has {width} columns. "
                "Put quotes around a text that holds the separator."
            )
        return values

    def name_cells(source: Iterator[Cells]) -> Iterator[Row]:
        for number, cells in source:
            if again and _bare(cells[0]) == again[0] and list(map(_bare, cells)) == again:
                continue  # The header again, where two files were joined.
            values = dict(zip(names, cells if ours else map(str.strip, cells), strict=False))
            if len(cells) != width:
                values |= dict.fromkeys(names[len(cells) :], "") | past_the_header(number, cells)
            for name in unused:
                if not values[name]:
                    del values[name]
            yield f"{unit} {number}", values

    notes = [] if headed else ["There is no header row."]
    if start or (headed and not ours and named_header(sample, wanted) is None):
        role = "header" if headed else "first row"
        notes.append(f"The {role} is {unit} {sample[start][0]}.")
    return Table(
        format,
        lambda: name_cells(islice(filled(rows()), start + headed, None)),
        [name for name in names if name not in unused],
        [values for _, values in name_cells(iter(body))],
        notes,
        ours=ours,
    )


def _has_row_names(header: list[str], body: list[Cells]) -> bool:
    """Rows that merely end in a separator are wider than their header too."""
    numbered = all(cells[0] == str(number) for number, (_, cells) in enumerate(body, 1))
    # An id belongs above the first column of numbers, unless a second one follows.
    are_ids = "id" in words_in(header[0]) and not all(cells[1].isdigit() for _, cells in body)
    return bool(body) and ((numbered and not are_ids) or any(cells[-1] for _, cells in body))


def _bare(cell: str) -> str:
    """A file that was joined to another keeps its byte-order mark, which spoils the quoting."""
    return cell.strip('\ufeff" ').casefold()


def _locate(sample: list[Cells], wanted: Wanted) -> tuple[int, bool]:
    """The position of the table's first row, and whether that row is a header."""
    if (at := named_header(sample, wanted)) is not None:
        return at, True
    rows = [cells for _, cells in sample]
    usual = median_high(map(_count, rows))
    top = rows[:_MAX_TITLE_ROWS]
    at = next((i for i, cells in enumerate(top) if _count(cells) >= usual), 0)
    # pandas leaves the name of its index column empty.
    if at and usual > 2 and _count(rows[at - 1]) == usual - 1 and not rows[at - 1][0]:
        at -= 1
    if _is_header(rows[at], rows[at + 1 :]):
        return at, True
    return (at if at and _follows_titles(sample, at) else 0), False


def _follows_titles(sample: list[Cells], at: int) -> bool:
    """Whether the rows above are set apart, by a gap or as comments, and so are not texts."""
    number, cells = sample[at - 1]
    gap = sample[at][0] - number > 1 + "".join(cells).count("\n")
    return gap or all(cells[0].startswith("# ") for _, cells in sample[:at])


def _is_header(cells: list[str], below: list[list[str]]) -> bool:
    pairs = _by_column(cells, below)
    if len(pairs) > 1 and [cell for cell, _ in pairs] == [str(i) for i in range(len(pairs))]:
        return True  # pandas numbers the columns that have no names.
    if _recurs(cells, below) or any(_NUMBER.fullmatch(cell) for cell, _ in pairs):
        return False
    if any(_heads(cell, column) for cell, column in pairs):
        return True
    if len(pairs) < 2 or _fits(cells, below):
        return False
    return any(holds_classes(column) or any(map(is_prose, column)) for _, column in pairs)


def _recurs(cells: list[str], below: list[list[str]]) -> bool:
    others = [row for row in below if row != cells]
    return any(cell in column for cell, column in _by_column(cells, others))


def _fits(cells: list[str], below: list[list[str]]) -> bool:
    """Whether the row has a text where the rows below have theirs, and no number is out of line."""
    pairs = _by_column(cells, below)
    if any(_heads(cell, column) for cell, column in pairs):
        return False
    return any(is_prose(cell) and any(map(is_prose, column)) for cell, column in pairs)


def _heads(cell: str, column: list[str]) -> bool:
    """Whether it is out of line: words above numbers or times, or a question above choices."""
    if not column:
        return False
    if all(map(_NUMBER.fullmatch, column)):
        return not _NUMBER.fullmatch(cell)
    if all(_MOMENT.fullmatch(each) for each in column):
        return not any(map(str.isdigit, cell))
    is_question = cell.endswith(("?", "？")) and is_prose(cell)
    return is_question and holds_classes(column) and not any("?" in each for each in column)


def _by_column(cells: list[str], below: list[list[str]]) -> list[tuple[str, list[str]]]:
    """Each filled cell of a row, with the filled cells under it."""
    return [
        (cell.strip(), [row[i].strip() for row in below if i < len(row) and row[i].strip()])
        for i, cell in enumerate(cells)
        if cell.strip()
    ]


def _count(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def unique(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell or f"column {number}"
        while name in names:
            name += f" ({number})"
        names[name] = None
    return list(names)
