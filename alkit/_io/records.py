"""What the reader hands to its callers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, overload

Label = str | int


@dataclass(frozen=True, slots=True)
class Record:
    """One row of a file.

    Attributes:
        text: The text, or "" where it is blank.
        label: The label, or None where there is none.
        fields: The other columns, in order, as values that JSON can hold.
        item_id: The `alkit_id` of a row that came from a project.
        annotator: Who gave the label, where the file says.
        place: Where the row is in its file, such as "line 7".
    """

    text: str
    label: Label | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    item_id: int | None = None
    annotator: str | None = None
    place: str | None = field(default=None, compare=False, repr=False)


class Records(Sequence[Record]):
    """The records of a file. `notes` says which format and columns were chosen."""

    def __init__(self, records: list[Record], notes: list[str]) -> None:
        self._records = records
        self.notes = notes

    @overload
    def __getitem__(self, index: int) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> "Records": ...
    def __getitem__(self, index: int | slice) -> "Record | Records":
        if isinstance(index, slice):
            return Records(self._records[index], self.notes)
        return self._records[index]

    def __iter__(self) -> Iterator[Record]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)

    def __repr__(self) -> str:
        return f"<{len(self):,} records. {' '.join(self.notes)}>"


class Scan:
    """The records of a file as a stream. Each iteration reads the file again."""

    def __init__(self, stream: Callable[[], Iterator[Record]], notes: list[str]) -> None:
        self._stream = stream
        self.notes = notes

    def __iter__(self) -> Iterator[Record]:
        return self._stream()
