"""A row's label, where that depends on the whole column: `1.0` or `1`, one class or several."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from alkit._contracts.errors import InputError
from alkit._io import label_cells
from alkit._io.columns import INCLUSION_NAMES, ITEM_ID, REVISION, fold, named
from alkit._io.joined import ANY_LOOSE_SEPARATOR, ANY_SEPARATOR, Evidence, Splitter
from alkit._io.label_cells import Cell
from alkit._io.records import Label
from alkit._io.table import Row, Table, Values
from alkit._io.ticks import flag, is_blank

# Offered beside the classes in a batch. Where a text can have several, it is the empty list.
NO_CLASS_FITS = "no class fits"
_MULTI = '--task multi_label (task="multi_label" in Python)'
_FLOAT = re.compile(r"(-?\d+)(?:\.0+|(?:\.0+)?[eE]\+00|,0)")
_INTEGER = re.compile(r"-?\d+")
_NUMERIC = re.compile(r"-?[\d.,]+(?:[eE][-+]\d+)?")
# Ranges such as [0,10] and (10,20], of which the first looks like a list.
_BIN = re.compile(r"[\[(][-\d.]+, ?[-\d.]+[\])]")
# Enough to judge by, in bounded memory.
_MAX_DISTINCT = 20_000


class Labels:
    """Reads the labels of one table, which it surveys whole only if a cell could be read two ways.

    Attributes:
        several: Whether labels come as lists. It is None while that is left to the table.
        flags: Whether each column is a class.
    """

    def __init__(
        self, table: Table, columns: Sequence[str], several: bool | None, notes: list[str]
    ) -> None:
        self.several = several
        self._table, self._columns, self._notes = table, columns, notes
        self._known = set(table.classes)
        called = {column: named(table.classes, column) for column in columns if several}
        self._class_of = {column: called.get(column) or column for column in columns}
        if called and None not in called.values():
            self.flags = any(label_cells.are_flags(table.sample, [c]) for c in columns)
        else:
            self.flags = len(columns) > 1 and label_cells.are_flags(table.sample, columns)
        self._has_ids = ITEM_ID in table.columns
        self._exported = REVISION in table.columns
        self._screened = fold(columns[0]) in INCLUSION_NAMES
        self._surveyed = False
        self._floats: dict[str, str] = {}
        self._splitter: Splitter | None = None
        bins = {cell for row in table.sample if _BIN.fullmatch(cell := str(row.get(columns[0])))}
        lists = {"[]", "()"} if several else {"[]"}
        if any(cell[0] + cell[-1] not in lists for cell in bins):
            self._known |= bins
        sample = list(self._cells(("", row) for row in table.sample))
        if any(map(self._is_doubtful, sample)):
            self._survey()
            sample = list(self._cells(("", row) for row in table.sample))
        if not self.flags and len(columns) == 1 and label_cells.are_indicators(sample):
            raise InputError(
                f'"{columns[0]}" holds lists of ones and zeros, which name no classes. List the '
                "classes' names there, or give each class a column."
            )
        if self.several and [] in sample and not (table.empty_is_blank or self._has_ids):
            empty = "A row of zeros" if self.flags else "An empty list"
            fits = "none of these classes" if self.flags else "no class"
            notes.append(f"{empty} says that {fits} fits. Leave blank what is not labelled yet.")

    def of(self, row: Values, place: str) -> Cell:
        is_empty = len(self._columns) == 1 and row.get(self._columns[0]) in (None, "")
        cell = None if is_empty else self._cell(row, place)  # Most of a pool has no label.
        if cell is None:
            seen = self._table.answered_if and row.get(self._table.answered_if)
            return [] if seen and self.several else None
        if not self._surveyed and self._is_doubtful(cell):
            self._survey()
        if isinstance(cell, str):
            cell = self._floats.get(cell, cell)
        if self._screened and cell in (-1, "-1"):
            return None  # ASReview's mark for a record that nobody has read.
        names: Sequence[Label] = cell if isinstance(cell, list) else [cell]
        if isinstance(cell, str) and self._splitter:
            names = self._splitter.split(cell)
        elif not self.several and not isinstance(cell, list):
            return cell
        return self._answer(list(dict.fromkeys(names)), place, typed=isinstance(cell, str))

    def asked(self, row: Values) -> tuple[str, ...] | None:
        """The classes that a row answers for, if each has a column."""
        if not self.flags or self.several is False:
            return None
        return tuple(
            name
            for column, name in self._class_of.items()
            if (
                column in self._only_ticks
                if is_blank(cell := row.get(column))
                else flag(cell) is not None
            )
        )

    @cached_property
    def _only_ticks(self) -> set[str]:
        """The columns in which a blank says no, since nothing else does."""
        said = {(c, flag(row.get(c))) for _, row in self._table.rows() for c in self._columns}
        return {c for c in self._columns if (c, True) in said and (c, False) not in said}

    def _answer(self, names: list[Label], place: str, *, typed: bool) -> Cell:
        if not names and (typed or self._table.empty_is_blank):
            return None
        if self.several:
            fits_none = any(
                str(name).casefold() == NO_CLASS_FITS and name not in self._known for name in names
            )
            if fits_none and len(names) > 1:
                raise InputError(f'{place} has both a class and "{NO_CLASS_FITS}". Keep one.')
            return [] if fits_none else names
        if len(names) > 1:
            shown = ", ".join(str(name)[:40] for name in names[:5])
            declare = " If that is one class, list it in --classes." if typed else ""
            raise InputError(
                f"{place} has several labels ({shown}). Keep one for each text, or use a project "
                f"made with {_MULTI}.{declare}"
            )
        return next(iter(names), None)

    def _cell(self, row: Values, place: str) -> Cell:
        if self.flags:
            ticked = label_cells.in_flags(row, self._columns, place)
            return None if ticked is None else [self._class_of[column] for column in ticked]
        if len(self._columns) > 1:
            cell = label_cells.in_columns(row, self._columns, place)
        elif isinstance(value := row.get(self._columns[0]), str) and value in self._known:
            return value
        else:
            cell = label_cells.in_cell(value, place)
            if self.several and isinstance(cell, str) and cell not in self._known:
                cell = label_cells.in_typed(cell, place)
        if self._has_ids and row.get(ITEM_ID) not in (None, ""):
            return cell  # The project's own spelling.
        if isinstance(cell, list):
            return [label_cells.spelled(name) for name in cell]
        return cell if cell is None else label_cells.spelled(cell)

    def _cells(self, rows: Iterable[Row]) -> Iterator[Cell]:
        try:
            for place, row in rows:
                yield self._cell(row, place)
        except InputError:
            return  # A bad row is reported when the reading reaches it.

    def _is_doubtful(self, cell: Cell) -> bool:
        if isinstance(cell, list):
            return self.several is None
        if not isinstance(cell, str) or cell in self._known:
            return False
        loose = self.several and ANY_LOOSE_SEPARATOR.search(cell)
        return bool(loose or ANY_SEPARATOR.search(cell) or _FLOAT.fullmatch(cell))

    def _survey(self) -> None:
        self._surveyed = True
        typed: dict[str, None] = {}
        whole, has_lists, has_blanks = set(self._known), False, False
        for cell in self._cells(self._table.rows()):
            has_blanks |= cell is None
            if isinstance(cell, list):
                has_lists |= len(set(cell)) > 1 or self._exported
                whole.update(map(str, cell) if len(whole) < _MAX_DISTINCT else ())
            elif cell is not None and len(typed) < _MAX_DISTINCT:
                typed[str(cell)] = None
        self._floats = self._whole_numbers(list(typed), has_blanks)
        if self.several is None and has_lists:
            self.several = True
        # Our export's single labels are whole.
        if self._table.separators != "" and (self.several or not self._exported):
            cells = [self._floats.get(cell, cell) for cell in typed]
            whole.update(cell for cell in cells if cell.casefold() == NO_CLASS_FITS)
            self._settle(Splitter(cells, whole, self._table.separators, loose=bool(self.several)))

    def _whole_numbers(self, names: list[str], has_blanks: bool) -> dict[str, str]:
        """pandas writes 1 as 1.0 in a column that has a blank. Versions look much the same."""
        # 1,0 may be two classes, unless there is a 0,0 or every label ends so.
        decimal_comma = "0,0" in names or (not self.several and all(n[-2:] == ",0" for n in names))
        floats = {
            name: match[1]
            for name in names
            if (match := _FLOAT.fullmatch(name)) and ("," not in name or decimal_comma)
            if name not in self._known
        }
        if self._known.intersection(floats.values()):
            return floats
        if self._exported or any(map(_FLOAT.fullmatch, self._known)):
            return {}
        others = [name for name in names if name not in floats and not _INTEGER.fullmatch(name)]
        if any(map(_NUMERIC.fullmatch, others)):
            return {}
        plain = has_blanks or len(floats) < len(names)
        twins = any(whole in names or whole == "0" or whole[0] == "-" for whole in floats.values())
        return floats if twins or (plain and not others) else {}

    def _settle(self, splitter: Splitter) -> None:
        if splitter.evidence is Evidence.NONE:
            return
        example = f'"{splitter.example[:80]}"'
        if self.several or splitter.evidence is Evidence.SURE:
            self._splitter = splitter
            if self.several is not False:
                self.several = True
                self._notes.append(f"A cell such as {example} is read as several labels.")
                if whole := splitter.left_whole:
                    self._notes.append(f'"{whole[:80]}" is read as one class.')
        elif self.several is None and splitter.evidence is Evidence.SOME_PARTS:
            raise InputError(
                f"{example} could be one class or several labels. Say which, with --task "
                f"single_label or {_MULTI}."
            )
        elif not self._table.holds_replies:
            self._notes.append(f"{example} is read as one class. If it is several, use {_MULTI}.")
