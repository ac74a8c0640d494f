"""Parquet, through the optional pyarrow."""

import io
import json
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import IO, Any

from alkit._contracts.errors import InputError
from alkit._io import class_labels
from alkit._io.limits import check_unpacked_size
from alkit._io.source import Source
from alkit._io.table import Row, Table, Wanted
from alkit._io.values import plain, to_json

_BATCH_ROWS = 1000
_GROUP_BYTES = 8_000_000
# Marks a column of objects, nested lists or mixed types, which is stored as JSON text.
_AS_JSON = {b"alkit": b"json"}


def read(source: Source, _: Wanted) -> Table | None:
    if not source.head.startswith(b"PAR1\x15"):
        return None
    arrow = _pyarrow()

    def rows() -> Iterator[Row]:
        with source.open() as file:
            try:
                for number, row in enumerate(_rows(arrow, file), 1):
                    yield f"row {number}", row
            except arrow.ArrowException as error:
                raise InputError("the Parquet file is damaged. Export or copy it again.") from error
            except (OverflowError, ValueError) as error:
                if isinstance(error, InputError):
                    raise
                raise InputError(f"a value cannot be read ({error}). Drop its column.") from error

    table = Table.of("Parquet", rows)
    if not table.sample:
        raise InputError("it has no rows.")
    with source.open() as file:
        metadata = arrow.parquet.read_schema(file).metadata or {}
    try:
        features = dict(json.loads(metadata[b"huggingface"])["info"]["features"])
    except (LookupError, TypeError, ValueError):
        return table
    return class_labels.named(table, features)


def write(file: IO[bytes], columns: list[str], rows: Iterable[dict[str, Any]]) -> None:
    arrow = _pyarrow()
    kinds: dict[str, set[Any]] = {column: set() for column in columns}
    # The schema comes first in the file, but a column's first label may be in its last row.
    with TemporaryFile() as spool:
        for row in rows:
            values = {column: row.get(column) for column in columns}
            for column, value in values.items():
                kinds[column].add(_kind(value))
            spool.write(f"{to_json(values)}\n".encode())
        schema = arrow.schema([_field(arrow, column, kinds[column]) for column in columns])
        spool.seek(0)
        with arrow.parquet.ParquetWriter(file, schema) as writer:
            while lines := spool.readlines(_GROUP_BYTES):
                writer.write_table(_parse(arrow, lines, schema))


def _parse(arrow: Any, lines: list[bytes], schema: Any) -> Any:
    """JSON lines as an Arrow table. Building one from Python objects would import pandas."""
    if encoded := [field.name for field in schema if field.metadata]:
        lines = [
            to_json(row | {k: to_json(row[k]) for k in encoded if row[k] is not None}).encode()
            for row in map(json.loads, lines)
        ]
    block = b"\n".join(lines)
    table = arrow.json.read_json(
        io.BytesIO(block),
        arrow.json.ReadOptions(use_threads=False, block_size=len(block) + 1),
        arrow.json.ParseOptions(explicit_schema=schema),
    )
    return arrow.Table.from_arrays(table.columns, schema=schema)


def _rows(arrow: Any, file: IO[bytes]) -> Iterator[dict[str, Any]]:
    parquet = arrow.parquet.ParquetFile(file, pre_buffer=False)
    groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
    check_unpacked_size(sum(group.total_byte_size for group in groups), file.seek(0, io.SEEK_END))
    encoded = [field.name for field in parquet.schema_arrow if field.metadata == _AS_JSON]
    for batch in parquet.iter_batches(_BATCH_ROWS, use_threads=False):
        for row in to_dicts(batch):
            row.update({name: json.loads(row[name] or "null") for name in encoded})
            yield plain(row)


def to_dicts(batch: Any) -> list[dict[str, Any]]:
    """Arrow gives nanoseconds only through pandas, so they are cut to microseconds."""
    arrow = _pyarrow()
    schema = arrow.schema([_in_microseconds(arrow, field) for field in batch.schema])
    return list((batch if schema == batch.schema else batch.cast(schema, safe=False)).to_pylist())


def _in_microseconds(arrow: Any, field: Any) -> Any:
    kind, types = field.type, arrow.types
    if getattr(kind, "unit", None) == "ns":
        if types.is_timestamp(kind):
            return field.with_type(arrow.timestamp("us", kind.tz))
        return field.with_type((arrow.time64 if types.is_time(kind) else arrow.duration)("us"))
    if "[ns" not in str(kind):
        return field
    if types.is_struct(kind):
        return field.with_type(arrow.struct([_in_microseconds(arrow, part) for part in kind]))
    if types.is_map(kind):
        parts = (_in_microseconds(arrow, part) for part in (kind.key_field, kind.item_field))
        return field.with_type(arrow.map_(*parts))
    if hasattr(kind, "value_field"):
        return field.with_type(arrow.large_list(_in_microseconds(arrow, kind.value_field)))
    return field


def _kind(value: Any) -> Any:
    """The value's type, or the set of its items' types."""
    if isinstance(value, list):
        return frozenset(object if isinstance(item, list) else _kind(item) for item in value)
    return object if isinstance(value, int) and abs(value) >= 2**63 else type(value)


def _field(arrow: Any, column: str, kinds: set[Any]) -> Any:
    kinds = kinds - {type(None)}
    types = {str: arrow.string(), int: arrow.int64(), float: arrow.float64(), bool: arrow.bool_()}
    for kind, arrow_type in types.items():
        if kinds <= {kind}:
            return arrow.field(column, arrow_type)
        if kinds <= {frozenset(), frozenset({kind})}:
            return arrow.field(column, arrow.list_(arrow_type))
    return arrow.field(column, arrow.string(), metadata=_AS_JSON)


def _pyarrow() -> Any:
    try:
        import pyarrow.json
        import pyarrow.parquet
    except ImportError:
        raise InputError(
            'Parquet needs pyarrow. In a clone of alkit, run: pip install ".[parquet]"'
        ) from None
    return pyarrow
