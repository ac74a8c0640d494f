"""The shape that every format is brought into before its columns are chosen."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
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

    text: tuple[Column, ...] = ()
    label: tuple[Column, ...] = ()
    id: tuple[Column, ...] = ()
    # Whether a text can have several labels, or None if the user did not say.
    several: bool | None = None
    # Names that the table is likely to have, which help to find its header.
    hints: tuple[str, ...] = ()

    @property
    def columns(self) -> tuple[Column, ...]:
        return (*self.text, *self.label, *self.id)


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
    # The format's own choice of columns, for a user who names none.
    text: tuple[str, ...] = ()
    label: tuple[str, ...] = ()
    # Whether a column with no usual name may be taken as the label for what it holds.
    guess_label: bool = True
    # Other names that the user may give, such as a survey's question, and their columns.
    aliases: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # The format's bookkeeping, which is neither text nor label unless it is named.
    aside: set[str] = field(default_factory=set)
    # The marks that may join classes in a cell, or None for any.
    separators: str | None = None
    # Where this column is filled, someone answered, so a blank label says that no class applies.
    answered_if: str | None = None
    # The classes that the format or the user declares, and whether there can be no others.
    classes: list[str] = field(default_factory=list)
    has_every_class: bool = False
    # The label cells are a model's replies, which are not taken for classes as they stand.
    holds_replies: bool = False
    # Some programs write [] for a text that nobody has seen.
    empty_is_blank: bool = False
    # A frame's columns may be called 0 and 1.
    numbers_are_names: bool = False

    @classmethod
    def of(cls, format: str, rows: Callable[[], Iterator[Row]], *, sparse: bool = False) -> "Table":
        """A table whose columns are the keys of its first rows."""
        sample = [values for _, values in islice(rows(), SAMPLE_ROWS)]
        return cls(format, rows, keys_of(sample), sample, sparse=sparse)

    def filled(self, column: str) -> list[Any]:
        """The column's values in the sample, without the empty ones."""
        return [value for row in self.sample if (value := row.get(column)) not in (None, "")]

    def with_rows(self, rows: Callable[[], Iterator[Row]]) -> "Table":
        sample = [values for _, values in islice(rows(), SAMPLE_ROWS)]
        return replace(self, rows=rows, columns=keys_of(sample) or self.columns, sample=sample)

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
