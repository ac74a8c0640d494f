"""The shape that every format is brought into before its columns are chosen."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from alkit._contracts.errors import InputError

SAMPLE_ROWS = 500

Values = dict[str, Any]
# Where the row is, in words for a message ("line 7"), and its values by column.
Row = tuple[str, Values]
# A column's name, or its number from 1.
Column = str | int


class Wanted(NamedTuple):
    """The columns that the user named."""

    text: Column | None = None
    label: Column | None = None


@dataclass
class Table:
    format: str
    rows: Callable[[], Iterator[Row]]
    columns: list[str]
    sample: list[Values]
    notes: list[str] = field(default_factory=list)
    # A row past the sample may bring a new key.
    sparse: bool = False
    # Written by alkit, so a label column that is not named as one does not exist.
    ours: bool = False

    @classmethod
    def of(cls, format: str, rows: Callable[[], Iterator[Row]], *, sparse: bool = False) -> "Table":
        """A table whose columns are the keys of its first rows."""
        sample = [values for _, values in islice(rows(), SAMPLE_ROWS)]
        return cls(format, rows, keys_of(sample), sample, sparse=sparse)

    def converted(self, format: str, convert: Callable[[Values], list[Values]]) -> "Table":
        """The table with each row turned into any number of others."""

        def rows() -> Iterator[Row]:
            for place, row in self.rows():
                try:
                    converted = convert(row)
                except (AttributeError, LookupError, TypeError):
                    raise InputError(
                        f"{place} is not shaped as {format}. Export it again."
                    ) from None
                for values in converted:
                    yield place, values

        return Table.of(format, rows, sparse=True)


def keys_of(rows: Iterable[Values]) -> list[str]:
    return list({key: None for row in rows for key in row})
