"""Finding the rows in the values of a JSON or JSONL file."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

from alkit._contracts.errors import InputError
from alkit._io import grid, tools
from alkit._io.columns import USUAL_TEXT_NAMES, fold
from alkit._io.grid import Cells
from alkit._io.source import Source
from alkit._io.table import Row, Table, Wanted
from alkit._io.tools import label_studio
from alkit._io.values import cell_text

# Where a value is, such as "line 7", and the value.
Placed = tuple[str, Any]

SUFFIXES = (".json", ".jsonl", ".ndjson")
# Unlike the "[URGENT]" or "{name}" that may begin a line of text.
_OPENING = re.compile(r'\s*(?:\[\s*)*\{\s*"[^\n]*?"\s*:|\s*(?:\[\s*)+"[^\n]*?"\s*[,\]]')
_ANY_OPENING = re.compile(r'[\[{]|"[^"\n]*(?:\\"[^"\n]*)*"\s*\n')


def is_json(source: Source) -> bool:
    declared = source.suffix in SUFFIXES and _ANY_OPENING.match(source.opening)
    return bool(declared or _OPENING.match(source.opening))


def to_table(source: Source, parse: Callable[[Source], Iterator[Placed]], wanted: Wanted) -> Table:
    def items() -> Iterator[Placed]:
        values = (pair for pair in parse(source) if pair[1] not in (None, {}, []))
        first = list(islice(values, 2))
        alone = len(first) == 1 and isinstance(first[0][1], dict) and source.opening.startswith("{")
        if alone and (inner := _unwrap(first[0][1], wanted)) is not None:
            return ((f"row {n}", item) for n, item in enumerate(inner, 1) if item is not None)
        return chain(first, values)

    first = next(items(), None)
    if first is None:
        raise InputError("it has no rows.")
    if isinstance(first[1], list):

        def cells() -> Iterator[Cells]:
            for number, (_, item) in enumerate(items(), 1):
                yield number, [cell_text(v) for v in (item if isinstance(item, list) else [item])]

        return grid.to_table("JSON", cells, grid.first_rows(cells()), wanted, ours=False)

    def rows() -> Iterator[Row]:
        for place, item in items():
            if isinstance(item, str):
                yield place, {"text": item}
            elif isinstance(item, dict):
                yield place, item
            else:
                raise InputError(f'{place} holds no object. Write a row as {{"text": "..."}}.')

    return tools.translate(Table.of("JSON", rows, sparse=True), wanted)


def _unwrap(whole: dict[str, Any], wanted: Wanted) -> list[Any] | None:
    """The rows inside a file that is one object, or None if that object is itself a row."""
    names = USUAL_TEXT_NAMES | set(map(fold, wanted.text))
    texts = [value for key, value in whole.items() if fold(key) in names]
    lists = [value for value in whole.values() if isinstance(value, list) and value]
    tables = [value for value in lists if isinstance(value[0], dict)]
    if not isinstance(whole.get("text", []), list | dict) or label_studio.is_task(whole):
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
