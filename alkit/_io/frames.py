"""Tables in memory. They are known by their methods, so that none of their libraries is needed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from io import IOBase
from os.path import isfile
from typing import Any

from alkit._contracts.errors import InputError
from alkit._io import class_labels, grid, tools
from alkit._io.formats import parquet
from alkit._io.table import Row, Table, Wanted
from alkit._io.values import plain

_BATCH_ROWS = 1000


def is_frame(data: object) -> bool:
    """Whether it has columns: a frame, a data set, or a dict of lists."""
    marks = ("itertuples", "collect_schema", "column_names")
    return isinstance(data, Mapping) or any(hasattr(type(data), mark) for mark in marks)


def to_table(data: Any, wanted: Wanted) -> Table:
    kind = type(data)
    if isinstance(data, Mapping):
        table = _table("a dict of columns", _by_column(data))
    elif hasattr(kind, "itertuples"):
        table = _pandas(data)
    elif hasattr(kind, "collect_schema"):
        table = _table("a polars frame", partial(data.lazy().collect().iter_rows, named=True))
    elif hasattr(kind, "with_format"):
        table = _table("a Hugging Face data set", partial(iter, data.with_format(None)))
        table = class_labels.named(table, data.features.to_dict() if data.features else {})
    elif hasattr(kind, "to_batches"):
        table = _table("an Arrow table", lambda: _arrow_rows(data))
    elif isinstance(data, Iterable) and not isinstance(data, bytes | IOBase):
        rows = _listed(data)
        if rows and isinstance(rows[0], str) and isfile(rows[0]):  # noqa: PTH113
            raise InputError("it lists files. Read one at a time.")
        table = _table("a list of rows", partial(iter, rows), sparse=True)
    else:
        raise InputError("it is not a table. Give a file's path, a DataFrame or a list of dicts.")
    if not table.sample:
        raise InputError("it has no rows.")
    return tools.translate(table, wanted)


def _table(format: str, items: Callable[[], Iterable[Any]], *, sparse: bool = False) -> Table:
    def rows() -> Iterator[Row]:
        for number, item in enumerate(items(), 1):
            if not isinstance(row := plain(item), dict):
                if not isinstance(item, str) and row is not None:
                    raise InputError(
                        f"row {number} is a {type(item).__name__}. Give strings, or dicts such as "
                        '{"text": "..."}.'
                    )
                row = {"text": row}
            yield f"row {number}", row

    return Table.of(format, rows, sparse=sparse)


def _listed(data: Iterable[Any]) -> list[Any]:
    return data if isinstance(data, list) else list(data)  # A generator can be read only once.


def _by_column(data: Mapping[Any, Any]) -> Callable[[], Iterator[dict[Any, Any]]]:
    if any(map(is_frame, data.values())):
        parts = ", ".join(f'"{name}"' for name in list(data)[:5])
        raise InputError(f"it holds several parts ({parts}). Give one of them.")
    if any(isinstance(column, str) or not isinstance(column, Iterable) for column in data.values()):
        raise InputError("it is one row. Give a list of dicts, or a dict of lists.")
    columns = list(map(_listed, data.values()))
    if len(set(map(len, columns))) > 1:
        raise InputError("its columns differ in length. Give each a value for every row.")
    return lambda: (dict(zip(data, row, strict=True)) for row in zip(*columns, strict=True))


def _pandas(frame: Any) -> Table:
    # An index that has a name was a column once, and most often the id.
    if levels := [name for name in frame.index.names if name and name not in frame.columns]:
        frame = frame.reset_index(levels)
    names = grid.unique([str(name) for name in frame.columns])

    def items() -> Iterator[dict[str, Any]]:
        for start in range(0, len(frame), _BATCH_ROWS):
            part = frame.iloc[start : start + _BATCH_ROWS].astype(object)
            for values in part.itertuples(index=False, name=None):
                yield dict(zip(names, values, strict=True))

    numbered = any(not isinstance(name, str) for name in frame.columns)
    return replace(_table("a pandas frame", items), numbers_are_names=numbered)


def _arrow_rows(table: Any) -> Iterator[dict[str, Any]]:
    for batch in table.to_batches(_BATCH_ROWS):
        yield from parquet.to_dicts(batch)
