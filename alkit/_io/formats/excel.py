"""Excel workbooks."""

import re
import warnings
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime, time
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from alkit._contracts.errors import InputError
from alkit._io import grid
from alkit._io.columns import ITEM_ID
from alkit._io.grid import Cells
from alkit._io.limits import MAX_EXCEL_CELL_CHARS, MAX_EXCEL_ROWS
from alkit._io.records import Label
from alkit._io.source import Source
from alkit._io.table import Table, Wanted
from alkit._io.values import cell_text, plain

_CREATOR = "alkit"
_TEXT_FORMAT = "@"
# Excel keeps 15 digits of a number.
_MAX_EXACT_NUMBER = 10**15
# The format spells what XML cannot hold as _x000D_, and a look-alike's underscore as _x005F_.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ESCAPED = re.compile("_x((?i:00[01][0-9A-F]|005F|FFF[EF]))_")


def read(source: Source, wanted: Wanted) -> Table | None:
    if not source.is_zip or "xl/workbook.xml" not in source.members:
        return None
    with _workbook(source) as book:
        ours = book.properties.creator == _CREATOR
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        samples = {sheet.title: _sample(source, sheet) for sheet in visible}
    titles = [title for title, sample in samples.items() if sample]
    if not titles:
        raise InputError("it is empty.")
    # A cover sheet often comes before the data.
    headed = [title for title in titles if grid.named_header(samples[title], wanted) is not None]
    title = headed[0] if headed else max(titles, key=lambda title: len(samples[title]))

    def rows() -> Iterator[Cells]:
        with _workbook(source) as book:
            yield from _cells(source, book[title])

    sample = samples[title]
    ours = ITEM_ID in sample[0][1] or (ours and sample[0][0] == 1)
    table = grid.to_table(f'Excel, sheet "{title}"', rows, sample, wanted, ours=ours)
    if others := [f'"{other}"' for other in titles if other != title]:
        table.notes.append(f"Sheets not read: {', '.join(others)}.")
    return table


def write(
    file: IO[bytes],
    columns: list[str],
    rows: Iterable[dict[str, Any]],
    *,
    classes: Sequence[Label] = (),
) -> None:
    """Write one sheet. With `classes`, the label column offers them in a drop-down list."""
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    book.properties.creator = _CREATOR
    sheet = book.create_sheet("texts")
    sheet.freeze_panes = "A2"
    for number, column in enumerate(columns, 1):
        sheet.column_dimensions[get_column_letter(number)].width = 90 if column == "text" else 20
    try:
        sheet.append([_cell(sheet, column, 1) for column in columns])
        for number, row in enumerate(rows, 2):
            if number > MAX_EXCEL_ROWS:
                raise InputError(f"Excel holds {MAX_EXCEL_ROWS:,} rows. Write .csv or .jsonl.")
            sheet.append([_cell(sheet, row.get(column), number) for column in columns])
        if classes:
            _offer(book, sheet, get_column_letter(columns.index("label") + 1), classes)
    except BaseException:
        with suppress(Exception):  # Only saving removes openpyxl's own temporary files.
            _save(book, file)
        raise
    _save(book, file)


def _save(book: Any, file: IO[bytes]) -> None:
    """On a full disk `book.save` leaves streams open, and each prints a traceback later."""
    from openpyxl.writer.excel import ExcelWriter

    try:
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            ExcelWriter(book, archive).write_data()
    finally:
        for sheet in book.worksheets * 2:  # A sheet has two streams, and a failure ends one.
            with suppress(Exception):
                sheet.close()


def _offer(book: Any, sheet: Any, letter: str, classes: Sequence[Label]) -> None:
    from openpyxl.worksheet.datavalidation import DataValidation

    # A list given inline could hold neither commas nor more than 255 characters.
    choices = book.create_sheet("classes")
    choices.sheet_state = "hidden"
    for number, name in enumerate(classes, 1):
        choices.append([_cell(choices, str(name), number)])
    menu = DataValidation(type="list", formula1=f"classes!$A$1:$A${len(classes)}", allow_blank=True)
    menu.add(f"{letter}2:{letter}{MAX_EXCEL_ROWS}")
    sheet.data_validations.append(menu)


def _cell(sheet: Any, value: Any, row: int) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if type(value) in (int, float) and abs(value) < _MAX_EXACT_NUMBER:
        return value
    text = _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", cell_text(value))
    if (length := len(text.encode("utf-16-le")) // 2) > MAX_EXCEL_CELL_CHARS:
        raise InputError(
            f"row {row} has a cell of {length:,} characters, and Excel holds "
            f"{MAX_EXCEL_CELL_CHARS:,}. Write .csv or .jsonl."
        )
    cell = WriteOnlyCell(sheet, text or None)
    if text:
        cell.data_type = "s"  # Or openpyxl makes a formula of "=1" and an error of "#N/A".
    if text.startswith(("=", "+", "-", "@")):
        cell.quotePrefix = True  # It stays text when someone edits it.
    if not text:
        cell.number_format = _TEXT_FORMAT  # A label typed here as 007 stays 007.
    return cell


@contextmanager
def _workbook(source: Source, *, formulas: bool = False) -> Iterator[Any]:
    from openpyxl import load_workbook

    with source.open() as file:
        try:
            with warnings.catch_warnings(action="ignore"):  # They concern styles, not values.
                book = load_workbook(file, read_only=True, data_only=not formulas, keep_links=False)
            with closing(book):
                yield book
        # openpyxl has no error of its own: it passes on whatever a broken part causes.
        except (LookupError, SyntaxError, TypeError, ValueError) as error:
            raise InputError(
                "the workbook is damaged. Open it in a spreadsheet and save it again."
            ) from error


def _sample(source: Source, sheet: Any) -> list[Cells]:
    with closing(_cells(source, sheet)) as cells:
        return grid.first_rows(cells)


def _cells(source: Source, sheet: Any) -> Generator[Cells, None, None]:
    """Scripts save a text that starts with = as a formula with no value. It is read as typed."""
    from openpyxl.cell.read_only import EMPTY_CELL

    with ExitStack() as stack:
        formulas = None
        for number, row in _numbered(sheet):
            # A formula whose saved value is "" has another type.
            unsaved = [c is not EMPTY_CELL and c.value is None and c.data_type == "n" for c in row]
            if any(unsaved):
                if formulas is None:  # openpyxl reads values or formulas, never both at once.
                    book = stack.enter_context(_workbook(source, formulas=True))
                    formulas = _numbered(book[sheet.title])
                typed = next(cells for at, cells in formulas if at == number)
                row = [
                    formula if lost and isinstance(formula.value, str) else cell
                    for cell, formula, lost in zip(row, typed, unsaved, strict=True)
                ]
            yield number, [_shown(cell) for cell in row]


def _numbered(sheet: Any) -> Iterator[tuple[int, Any]]:
    sheet.reset_dimensions()  # Some programs record the size wrongly.
    return enumerate(sheet.iter_rows(), 1)


def _shown(cell: Any) -> str:
    """A cell as the person who typed it sees it."""
    value = cell.value
    if isinstance(value, str):
        return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and float(value).is_integer():
        padded = set(cell.number_format) == {"0"}
        return str(int(value)).zfill(len(cell.number_format) if padded else 0)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return cell_text(plain(value))
