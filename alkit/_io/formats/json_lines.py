"""JSONL: one value a line."""

import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from alkit._contracts.errors import InputError
from alkit._io.formats import json_shapes
from alkit._io.formats.json_syntax import CutShort, decode
from alkit._io.source import Source
from alkit._io.table import Table, Wanted
from alkit._io.values import to_json

# Commas end the lines that were copied from an array, and a byte-order mark begins a joined file.
_FILLER = " \t\r\n\xa0,\ufeff"
_MAX_JOINED_CHARS = 100_000
_LINES_OF_LISTS = re.compile(r"\[[^\[{\n][^\n]*\]\s*\n\s*\[")
_LINE_BREAK = re.compile("[\x85\u2028\u2029]")  # Some readers also break lines at these.


def read(source: Source, wanted: Wanted) -> Table | None:
    if not json_shapes.is_json(source):
        return None
    if source.opening.startswith("[") and not _LINES_OF_LISTS.match(source.opening):
        return None
    try:
        decode(source.first_lines[0], "the first line")
    except InputError:
        return None  # The first value goes on past its line.
    return json_shapes.to_table(source, _values, wanted)


def write(file: IO[bytes], _: list[str], rows: Iterable[dict[str, Any]]) -> None:
    for row in rows:
        line = _LINE_BREAK.sub(lambda match: f"\\u{ord(match[0]):04x}", to_json(row))
        file.write(f"{line}\n".encode())


def _values(source: Source) -> Iterator[json_shapes.Placed]:
    lines = source.lines()
    for number, line in lines:
        place = f"line {number}"
        # Files that were joined without a last line break leave two values on a line.
        while line := line.lstrip(_FILLER):
            try:
                value, end = decode(line, place)
            except CutShort:  # A line break inside a text, or one row that was indented.
                if len(line) > _MAX_JOINED_CHARS or not (more := next(lines, None)):
                    raise
                line += more[1]
                continue
            yield place, value
            line = line[end:]
