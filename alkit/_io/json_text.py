"""JSON and JSONL, which one parser streams alike."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any

from alkit._contracts.errors import InputError
from alkit._io import grid, tools
from alkit._io.columns import USUAL_TEXT_NAMES, fold
from alkit._io.grid import Cells
from alkit._io.limits import MAX_JSON_DEPTH, MAX_ROW_CHARS
from alkit._io.source import CHUNK, Source
from alkit._io.table import Row, Table, Wanted
from alkit._io.values import cell_text, plain, to_json

SUFFIXES = (".json", ".jsonl", ".ndjson")
# Unlike the "[URGENT]" or "{name}" that may begin a line of text.
_OPENING = re.compile(r'\s*(?:\[\s*)*\{\s*"[^\n]*?"\s*:|\s*(?:\[\s*)+"[^\n]*?"\s*[,\]]')
_FILLER = re.compile(r"[\s,\ufeff]*")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LINE_BREAK = re.compile("[\x85\u2028\u2029]")  # Some readers also break lines at these.
_DECODER = json.JSONDecoder(
    strict=False, parse_constant=lambda _: None, parse_float=lambda text: plain(float(text))
)


def recognizes(source: Source, start: str) -> bool:
    if source.suffix in SUFFIXES and re.match(r'\s*(?:[\[{]|"[^"\n]*(?:\\"[^"\n]*)*"\s*\n)', start):
        return True
    return bool(_OPENING.match(start))


def read(source: Source, wanted: Wanted) -> Table:
    first = next(_items(source, wanted), None)
    if first is None:
        raise InputError("it has no rows.")
    if isinstance(first[1], list):

        def cells() -> Iterator[Cells]:
            for number, (_, item) in enumerate(_items(source, wanted), 1):
                yield number, [cell_text(v) for v in (item if isinstance(item, list) else [item])]

        return grid.to_table("JSON", cells, grid.first_rows(cells()), wanted, ours=False)

    def rows() -> Iterator[Row]:
        for place, item in _items(source, wanted):
            if isinstance(item, str):
                yield place, {"text": item}
            elif isinstance(item, dict):
                yield place, item
            else:
                raise InputError(f'{place} holds no object. Write a row as {{"text": "..."}}.')

    return tools.translate(Table.of("JSON", rows, sparse=True), wanted)


def write_lines(file: IO[bytes], _: list[str], rows: Iterable[dict[str, Any]]) -> None:
    for row in rows:
        line = _LINE_BREAK.sub(lambda match: f"\\u{ord(match[0]):04x}", to_json(row))
        file.write(f"{line}\n".encode())


def write_array(file: IO[bytes], _: list[str], rows: Iterable[dict[str, Any]]) -> None:
    file.write(b"[")
    for index, row in enumerate(rows):
        file.write(f"{',' if index else ''}\n{to_json(row)}".encode())
    file.write(b"\n]\n")


def _items(source: Source, wanted: Wanted) -> Iterator[tuple[str, Any]]:
    with source.text() as file:
        parser = _Parser(file)
        values = (pair for pair in parser.values() if pair[1] not in (None, {}, []))
        first = list(islice(values, 2))
        alone = len(first) == 1 and isinstance(first[0][1], dict) and not parser.saw_array
        if alone and (inner := _unwrap(first[0][1], wanted)) is not None:
            yield from ((f"row {n}", item) for n, item in enumerate(inner, 1) if item is not None)
        else:
            yield from chain(first, values)


def _unwrap(whole: dict[str, Any], wanted: Wanted) -> list[Any] | None:
    """The rows inside a file that is one object, or None if that object is itself a row."""
    names = USUAL_TEXT_NAMES | {fold(wanted.text or "text")}
    texts = [value for key, value in whole.items() if fold(key) in names]
    lists = [value for value in whole.values() if isinstance(value, list) and value]
    tables = [value for value in lists if isinstance(value[0], dict)]
    if not isinstance(whole.get("text", []), list | dict) or tools.is_label_studio(whole):
        return None
    if any(isinstance(text, str) for text in texts):
        # A "description" is either this row's text or a title for the rows beside it.
        tables = [rows for rows in tables if names.intersection(map(fold, rows[0]))]
        lists = []
    if isinstance(whole.get("columns"), list) and isinstance(whole.get("data"), list):
        return [whole["columns"], *whole["data"]]
    if len(tables) > 1:
        keys = ", ".join(f'"{key}"' for key, value in whole.items() if value in tables)
        raise InputError(f"it holds several lists of rows: {keys}. Save each as its own file.")
    if tables:
        return tables[0]
    if len(lists) == len(whole) and len({len(column) for column in lists}) == 1:
        return [dict(zip(whole, row, strict=True)) for row in zip(*lists, strict=True)]
    if not all(isinstance(value, dict) for value in whole.values()):
        return lists[0] if len(lists) == 1 else None
    if texts:  # pandas writes {column: {index: value}}.
        return [{name: column.get(i) for name, column in whole.items()} for i in texts[0]]
    return [{"key": key, **row} for key, row in whole.items()]


class _Parser:
    """Yields the values in a file, and the elements of its outer array, one at a time."""

    def __init__(self, file: IO[str]) -> None:
        self._file = file
        self._buffer = ""
        self._at = 0
        self._line = 1
        self.saw_array = False

    def values(self) -> Iterator[tuple[str, Any]]:
        inside, count = False, 0
        self._peek()
        # In JSONL of lists, each list is a row.
        rows_are_lists = re.match(r"\[[^\[{\n][^\n]*\]\s*\n\s*\[", self._buffer[self._at :])
        while char := self._peek():
            if char == ("]" if inside else "[") and not rows_are_lists:
                inside, self.saw_array = not inside, True
                self._at += 1
            else:
                count += 1
                yield f"row {count}" if inside else f"line {self._line}", self._value()
        if inside:
            raise InputError('it ends before its closing "]". Export or copy it again.')

    def _peek(self) -> str:
        while True:
            if filler := _FILLER.match(self._buffer, self._at):
                self._line += filler[0].count("\n")
                self._at = filler.end()
            if self._at < len(self._buffer) or not self._refill():
                return self._buffer[self._at : self._at + 1]

    def _refill(self) -> bool:
        more = self._file.read(max(CHUNK, len(self._buffer) - self._at))
        if more:
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def _value(self) -> Any:
        value, end = self._decode()
        raw = self._buffer[self._at : end]
        if raw.count("[") + raw.count("{") > MAX_JSON_DEPTH and _is_too_deep(value):
            raise self._too_deep()
        if _SURROGATE_ESCAPE.search(raw):
            # Half an emoji, left where a text was cut, can be neither stored nor printed.
            value = json.loads(_SURROGATE.sub("\ufffd", to_json(value)))
        self._line += raw.count("\n")
        self._at = end
        return value

    def _decode(self) -> tuple[Any, int]:
        while True:
            try:
                return _DECODER.raw_decode(self._buffer, self._at)
            except RecursionError:
                raise self._too_deep() from None
            except json.JSONDecodeError as error:
                cut = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - 20
                if cut and len(self._buffer) - self._at > MAX_ROW_CHARS:
                    raise InputError(
                        f"the value on line {self._line} is over the limit of {MAX_ROW_CHARS:,} "
                        "characters. Save the rows as JSONL or as one plain array."
                    ) from None
                if not (cut and self._refill()):
                    raise self._invalid(error) from None
            except ValueError:
                raise InputError(f"line {self._line} has too long a number. Quote it.") from None

    def _invalid(self, error: json.JSONDecodeError) -> InputError:
        line = self._line + self._buffer.count("\n", self._at, error.pos)
        where = f"line {line}" if line == self._line else f"lines {self._line} to {line}"
        near = self._buffer[max(self._at, error.pos - 20) : error.pos + 20]
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        return InputError(f"the JSON on {where} is not valid, near {near!r}. {cause}.")

    def _too_deep(self) -> InputError:
        return InputError(
            f"line {self._line} is nested over the limit of {MAX_JSON_DEPTH} levels. Flatten it."
        )


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_JSON_DEPTH):
        inner = (item.values() if isinstance(item, dict) else item for item in level)
        level = [item for item in chain.from_iterable(inner) if isinstance(item, dict | list)]
    return bool(level)
