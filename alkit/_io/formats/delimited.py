"""CSV, TSV and their kin."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import IO, Any

from alkit._contracts.errors import InputError
from alkit._io import grid
from alkit._io.columns import ITEM_ID, holds_classes
from alkit._io.formats import quoting
from alkit._io.grid import Cells
from alkit._io.limits import MAX_ROW_CHARS, too_long
from alkit._io.source import Source
from alkit._io.table import SAMPLE_ROWS, Table, Wanted
from alkit._io.values import cell_text

SUFFIXES = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".psv": "|"}
_SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars"}
# The separator of a table with one column: the ASCII unit separator, which no text holds.
_UNSPLIT = "\x1f"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
# Leading apostrophes count, so that a text such as '=1 is told from an escaped =1.
_FORMULA = re.compile(r"(?!-[0-9]+(?:\.[0-9]+)?\Z)'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_OUR_HEADER = re.compile(r'"(?:[^"]|"")*"(?:([,\t])"(?:[^"]|"")*")*\n')
_R_HEADER = re.compile(r'"[\w.]*"(?:([ ,;\t])"[\w.]+")+\r?\n')


@dataclass(frozen=True)
class _Dialect:
    separator: str
    ours: bool = False
    quotes: bool = True
    # R's write.table puts a backslash before a quote, where others double it.
    backslashes: bool = False
    bare_na: bool = False

    def rows(self, source: Source) -> Iterator[Cells]:
        for number, raw, cells in self._parse(source.lines()):
            if self.bare_na and "NA" in cells:
                marked = zip(cells, quoting.quoted(raw, cells), strict=True)
                cells = ["" if pair == ("NA", False) else pair[0] for pair in marked]
            if self.separator == _UNSPLIT:
                cells = [_UNSPLIT.join(cells)]
            yield number, [_unescape(cell) for cell in cells] if self.ours else cells

    def with_habits(self, source: Source) -> "_Dialect":
        """With what the first rows show of their writer's quoting."""
        opening = source.opening
        escaped = _R_HEADER.match(opening) and re.search(r'\\"[^",;\t\r\n]', opening)
        dialect = replace(self, backslashes=bool(escaped) and not self.ours)
        sample: list[quoting.Raw] = []
        with suppress(InputError):
            sample.extend(islice(dialect.raw_rows(source), SAMPLE_ROWS))
        unquoted = self.separator == "\t" and quoting.never_quotes(sample, self.separator)
        return replace(dialect, quotes=not unquoted, bare_na=quoting.writes_na(sample))

    def raw_rows(self, source: Source) -> Iterator[quoting.Raw]:
        return ((raw, cells) for _, raw, cells in self._parse(source.lines()) if cells)

    def _parse(self, lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str, list[str]]]:
        """Each row's line number, its lines as they stand, and its cells."""
        taken: list[str] = []
        returned: deque[tuple[int, str]] = deque()
        number = width = 0

        def feed() -> Iterator[str]:
            nonlocal number
            while line := returned.popleft() if returned else next(lines, None):
                if line[0] > 1 or not _SEPARATOR_LINE.fullmatch(line[1]):
                    number = number if taken else line[0]
                    taken.append(line[1].replace('\\"', '""') if self.backslashes else line[1])
                    yield taken[-1]

        while True:
            try:
                for cells in csv.reader(
                    feed(),
                    delimiter=self.separator,
                    skipinitialspace=not self.ours and self.separator != " ",
                    quoting=csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE,
                    strict=True,
                ):
                    joins_lines = len(taken) > 1 and not self.ours
                    if joins_lines and quoting.are_rows(taken, self.separator, width or len(cells)):
                        break
                    width = len(cells) if len(cells) > 1 else width
                    yield number, "".join(taken), cells
                    taken.clear()
                else:
                    return
            except csv.Error as error:
                if "field limit" in str(error):
                    raise too_long(f"the cell on line {number}", MAX_ROW_CHARS) from None
                if not self.ours and quoting.escapes_quotes("".join(taken), self.separator):
                    doubled = (line.replace('\\"', '""') for line in taken)
                    returned.extendleft(reversed(list(enumerate(doubled, number))))
                    taken.clear()
                    continue
                closed = len(taken) == 1 and taken[0].count('"') % 2 == 0
                if not closed and self.separator not in ("\t", _UNSPLIT):
                    raise InputError(
                        f"the quotes on line {number} do not pair up. Close the cell's quote, "
                        "and double any quote inside it."
                    ) from None
            # Many programs never quote, so a text may simply begin with a quotation mark.
            yield number, taken[0], taken[0].rstrip("\r\n").split(self.separator)
            returned.extendleft(reversed(list(enumerate(taken[1:], number + 1))))
            taken.clear()


def read(source: Source, wanted: Wanted) -> Table | None:
    """The file as a table, or None if its lines are better read as whole texts."""
    # The limit is global to the process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARS))
    found = _declared(source, wanted) or _sniff(source, wanted)
    if found is None:
        return None
    dialect = found.with_habits(source)
    separator = (_SEPARATORS | {" ": "spaces"}).get(dialect.separator, f'"{dialect.separator}"')
    return grid.to_table(
        "one column" if dialect.separator == _UNSPLIT else f"a table separated by {separator}",
        lambda: dialect.rows(source),
        grid.first_rows(dialect.rows(source)),
        wanted,
        ours=dialect.ours,
        unit="line",
        ragged=False,
        row_names=bool(_R_HEADER.match(source.opening)),
    )


def has_columns(source: Source, wanted: Wanted) -> bool:
    """Whether the file is named as a table, and has several columns."""
    table = read(source, wanted) if source.suffix in SUFFIXES else None
    return table is not None and len(table.columns) > 1


def write(
    file: IO[bytes],
    columns: list[str],
    rows: Iterable[dict[str, Any]],
    *,
    separator: str = ",",
    encoding: str = "utf-8-sig",  # Excel needs the byte-order mark to see UTF-8.
) -> None:
    text = io.TextIOWrapper(file, encoding, newline="")
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow(map(_escape, columns))
    writer.writerows([_escape(row.get(column)) for column in columns] for row in rows)
    text.detach()


def _escape(value: Any) -> str:
    if value is None:
        return ""
    cell = value if type(value) is str else cell_text(value)
    if cell[:1].isalnum() or isinstance(value, float):
        return cell
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def _declared(source: Source, wanted: Wanted) -> _Dialect | None:
    """The dialect, where the first line settles it."""
    _, first = next(source.lines(), (1, ""))
    first = first[:100_000]
    if source.head.startswith(BOM_UTF8) and (header := _OUR_HEADER.fullmatch(first)):
        separator = header[1] or SUFFIXES.get(source.suffix, ",")
        # Other programs quote everything too, and may write no header.
        if grid.begins_with_header(_try(source, separator), wanted):
            return _Dialect(separator, ours=True)
    if (header := _R_HEADER.fullmatch(first)) and header[1] == " ":
        return _Dialect(" ")
    # A spreadsheet that saves our file again keeps the apostrophes, but not the quotes.
    for separator in _SEPARATORS:
        cells = [cell.strip('"\r\n') for cell in first.split(separator)]
        if len(cells) > 1 and ITEM_ID in cells and not cells[1].startswith(" "):
            return _Dialect(separator, ours=True)
    if declared := _SEPARATOR_LINE.fullmatch(first):
        _, second = next(islice(source.lines(), 1, None), (2, ""))
        return _Dialect(declared[1], ours=second.lstrip('"').startswith(ITEM_ID))
    return None


def _sniff(source: Source, wanted: Wanted) -> _Dialect | None:
    samples = {separator: _try(source, separator) for separator in (*_SEPARATORS, _UNSPLIT)}
    headers = {
        separator: (len(sample[at][1]), _evenness(sample[at:]))
        for separator, sample in samples.items()
        if (at := grid.named_header(sample, wanted)) is not None
    }
    declared = SUFFIXES.get(source.suffix)
    if split := [
        s for s, (width, even) in headers.items() if width > 1 and (declared or even > 0.5)
    ]:
        return _Dialect(max(split, key=headers.__getitem__))
    even = [s for s in _SEPARATORS if _is_table(source, samples[s], s)]
    if even and (_UNSPLIT not in headers or any(_evenness(samples[s]) == 1 for s in even)):
        return _Dialect(max(even, key=lambda s: (_evenness(samples[s]), s == "\t", s == declared)))
    if declared or _UNSPLIT in headers:
        return _Dialect(_UNSPLIT)
    return None


def _try(source: Source, separator: str) -> list[Cells]:
    """The first rows, as far as they can be read with this separator."""
    sample: list[Cells] = []
    try:
        for row in islice(grid.filled(_Dialect(separator).rows(source)), SAMPLE_ROWS):
            sample.append(row)
    except InputError:
        pass
    return sample


def _evenness(sample: list[Cells]) -> float:
    """The share of rows that have the commonest number of cells, or 0 if that number is 1."""
    widths = Counter(len(cells) for _, cells in sample)
    width = max(widths, key=lambda width: (widths[width], width), default=1)
    return widths[width] / len(sample) if width > 1 else 0


def _is_table(source: Source, sample: list[Cells], separator: str) -> bool:
    """Whether rows with no known header are cells, and not sentences cut at their commas."""
    rows = [cells for _, cells in sample if len(cells) > 1]
    columns = [[cell for cell in column if cell] for column in zip(*rows, strict=False)]
    evenness, spaced = _evenness(sample), _is_punctuation(source, separator)
    if source.suffix in SUFFIXES:
        return evenness >= 0.6 and (not spaced or any(map(_holds_single_words, columns)))
    return (
        evenness >= 0.9 and not spaced and (separator == "\t" or any(map(holds_classes, columns)))
    )


def _is_punctuation(source: Source, separator: str) -> bool:
    """Whether a space follows the separator throughout most lines, as it does in sentences."""
    lines = [line for _, line in islice(source.lines(), SAMPLE_ROWS) if separator in line]
    spaced = sum(line.count(separator) == line.count(f"{separator} ") for line in lines)
    return separator in ",;" and spaced > len(lines) / 2


def _holds_single_words(column: list[str]) -> bool:
    return all(len(cell.split()) < 2 for cell in column[1:])
