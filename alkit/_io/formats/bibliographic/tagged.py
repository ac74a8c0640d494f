"""Files in which a tag begins each field. rispy parses their records, one at a time."""

import re
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from rispy import RisParser

from alkit._io.formats.bibliographic.citation import cited
from alkit._io.limits import MAX_ROW_CHARS, too_long
from alkit._io.source import Source
from alkit._io.table import Row, Table, Values

_END, _UNKNOWN = RisParser.END_TAG, RisParser.UNKNOWN_TAG
_OPENING_LINES = 300
# A word processor makes a dash of the hyphen after a tag.
_DASH = re.compile(r"^((?=.{4}[\u2013\u2014])[A-Z][A-Z0-9]{1,3} *)[\u2013\u2014]")

# A tag, and the lines of its value.
_Field = tuple[str, list[str]]


@dataclass(frozen=True)
class Dialect:
    """How a format writes its records.

    Attributes:
        line: Matches a line that begins a field, with its tag and its value as the groups.
        start: The tag that begins a record.
        names: What each tag's field is called. Any other is called `prefix` and its tag.
        lists: The tags whose fields are lists, even of one value.
        by_line: Those of which each line is a value. The lines of any other are joined.
        closed: Whether a line of ER ends each record.
    """

    format: str
    line: re.Pattern[str]
    start: str
    names: Mapping[str, str]
    prefix: str
    lists: Collection[str]
    by_line: Collection[str] = ()
    closed: bool = True


class _Parser(RisParser):  # type: ignore[misc]
    """Takes lines of a tag, a space and a value, to which every dialect is brought."""

    def __init__(self, dialect: Dialect) -> None:
        self.START_TAG = dialect.start
        super().__init__(
            mapping={**dialect.names, _UNKNOWN: _UNKNOWN},
            list_tags=list(dialect.lists),
            delimiter_tags_mapping={},
            enforce_list_tags=False,
        )

    def parse_line(self, line: str) -> tuple[str, str]:
        tag, _, value = line.partition(" ")
        return tag, value


def opening(source: Source) -> str:
    """The first lines, by which a format is told."""
    return "\n".join(_trimmed(line)[:200] for _, line in islice(source.lines(), _OPENING_LINES))


def to_table(source: Source, dialect: Dialect, finish: Callable[[Values], Values] = dict) -> Table:
    parser = _Parser(dialect)

    def rows() -> Iterator[Row]:
        for number, fields, _ in _records(source, dialect):
            [parsed] = parser.parse_lines(_lines(fields, dialect))
            for tag, values in parsed.pop(_UNKNOWN, {}).items():
                parsed[dialect.prefix + tag] = values if len(values) > 1 else values[0]
            yield f"line {number}", finish({k: v for k, v in parsed.items() if v})

    table = cited(Table.of(dialect.format, rows, sparse=True), dialect.format)
    if dialect.closed:
        [(number, _, closed)] = deque(_records(source, dialect), maxlen=1)
        if not closed:
            table.notes.append(
                f"The last record, on line {number}, has no {_END} line. "
                "Check that the file was not cut off."
            )
    return table


def _trimmed(line: str) -> str:
    # Files that were joined keep their byte-order marks.
    return _DASH.sub(r"\1-", line.rstrip().replace("\ufeff", ""), count=1)


def _records(source: Source, dialect: Dialect) -> Iterator[tuple[int, list[_Field], bool]]:
    """Each record's first line number, its fields, and whether an ER closed it."""
    fields: list[_Field] = []
    first = size = 0
    started = closed = parted = False
    for number, whole in source.lines():
        if not (match := dialect.line.fullmatch(line := _trimmed(whole))):
            parted = parted or closed
            if fields and line and not closed:
                fields[-1][1].append(line.strip())
        elif match[1] == _END:
            closed = bool(fields)
        else:
            is_start = match[1] == dialect.start
            # Ovid writes a field straight after the ER. A few programs do not put TY first.
            trailing = closed and not parted and not is_start and fields[0][0] == dialect.start
            if (closed and not trailing) or (is_start and started):
                yield first, fields, closed
                fields, size, started, closed, parted = [], 0, False, False, False
            if fields or is_start or dialect.closed:
                first, started = first if fields else number, started or is_start
                fields.append((match[1], [(match[2] or "").strip()]))
        if (size := size + len(line) * bool(fields)) > MAX_ROW_CHARS:
            raise too_long(f"the record on line {first}", MAX_ROW_CHARS)
    if started or closed:
        yield first, fields, closed


def _lines(fields: list[_Field], dialect: Dialect) -> Iterator[str]:
    kind = next((" ".join(lines) for tag, lines in fields if tag == dialect.start), "")
    yield f"{dialect.start} {kind}"
    for tag, lines in fields:
        if tag not in (dialect.start, _UNKNOWN):
            values = lines if tag in dialect.by_line else [" ".join(lines).strip()]
            yield from (f"{tag} {value}" for value in values if value)
    yield _END
