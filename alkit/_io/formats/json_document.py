"""JSON: an array of rows, which is streamed, or objects that span several lines."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import IO, Any

import ijson

from alkit._contracts.errors import InputError
from alkit._io.formats import json_shapes
from alkit._io.formats.json_syntax import as_strict_array
from alkit._io.limits import MAX_ROW_CHARS
from alkit._io.source import Source
from alkit._io.table import Table, Wanted
from alkit._io.values import plain, to_json


def read(source: Source, wanted: Wanted) -> Table | None:
    return json_shapes.to_table(source, _values, wanted) if json_shapes.is_json(source) else None


def write(file: IO[bytes], _: list[str], rows: Iterable[dict[str, Any]]) -> None:
    file.write(b"[")
    for index, row in enumerate(rows):
        file.write(f"{',' if index else ''}\n{to_json(row)}".encode())
    file.write(b"\n]\n")


def _values(source: Source) -> Iterator[json_shapes.Placed]:
    parsed = ijson.sendable_list()
    parser = ijson.items_coro(parsed, "item", multiple_values=True)
    number, count, unparsed = 1, 0, 0
    with source.text() as file:
        for piece in as_strict_array(file, is_array=source.opening.startswith("[")):
            try:
                for line in piece.encode().splitlines(keepends=True):  # ijson counts no lines.
                    parser.send(line)
                    number += line.endswith((b"\n", b"\r"))
            except ijson.JSONError as error:
                report = error.args[0]  # Bytes, where its excerpt cuts a character in two.
                report = report.decode(errors="ignore") if isinstance(report, bytes) else report
                cause, _, excerpt = report.partition("\n")
                near = excerpt.partition("\n")[0].strip()
                raise InputError(
                    f"the JSON on line {number} is not valid, near {near!r}: {cause}"
                ) from None
            unparsed = 0 if parsed else unparsed + len(piece)
            if unparsed > MAX_ROW_CHARS:
                raise InputError(
                    f"row {count + 1} is over the limit of {MAX_ROW_CHARS:,} characters. "
                    "Save the rows as JSONL or as one plain array."
                )
            for value in parsed:
                count += 1
                yield f"row {count}", _with_floats(value)
            parsed.clear()
    try:
        parser.close()
    except ijson.JSONError:
        raise InputError('it ends before its closing "]". Export or copy it again.') from None


def _with_floats(value: Any) -> Any:
    """ijson's own floats would come at the price of refusing integers over 63 bits."""
    if isinstance(value, dict):
        return {k: v if v is None or type(v) is str else _with_floats(v) for k, v in value.items()}
    if isinstance(value, list):
        return [_with_floats(item) for item in value]
    return plain(float(value)) if isinstance(value, Decimal) else value
