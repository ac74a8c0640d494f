"""One text a line."""

from collections.abc import Callable, Iterator
from typing import Any

from alkit._contracts.errors import InputError
from alkit._io.formats import json_shapes
from alkit._io.source import Source
from alkit._io.table import Row, Table, Wanted

FORMAT = "one text a line"


def read(source: Source, _: Wanted) -> Table | None:
    if not source.first_lines:
        return None
    if source.suffix in json_shapes.SUFFIXES:
        start = source.first_lines[0][:40]
        raise InputError(f"it is not JSON: it begins with {start!r}. Remove that line.")
    return to_table(FORMAT, source, lambda line: {"text": line})


def to_table(format: str, source: Source, parse: Callable[[str], dict[str, Any]]) -> Table:
    def rows() -> Iterator[Row]:
        for number, line in source.lines():
            if text := line.strip():
                yield f"line {number}", parse(text)

    return Table.of(format, rows)
