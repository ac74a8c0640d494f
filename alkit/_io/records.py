"""What the reader hands to its callers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, overload

Label = str | int


@dataclass(frozen=True, slots=True)
class Record:
    """One row of a file.

    Attributes:
        text: The text, or "" where it is blank.
        label: The label, or None where there is none. Where a text can have several it is a
            list, and an empty one says that no class applies.
        fields: The other columns, in order, as values that JSON can hold. The id's column is
            among them, and so are the columns that were joined to make the text.
        item_id: The `alkit_id` of a row that came from a project.
        annotator: Who gave the label, where the file says.
        place: Where the row is in its file, such as "line 7".
        id: The user's own id, as a string, if its column was named and the cell is filled.
        asked: Where each class has a column, those that the row answers for. It says nothing of
            any other class.
    """

    text: str
    label: Label | list[Label] | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    item_id: int | None = None
    annotator: str | None = None
    place: str | None = field(default=None, compare=False, repr=False)
    id: str | None = None
    asked: tuple[str, ...] | None = field(default=None, compare=False, repr=False)


class Columns(NamedTuple):
    """The names of the columns that were taken. A label of ("none",) says that none was wanted."""

    text: tuple[str, ...] = ()
    label: tuple[str, ...] = ()
    id: tuple[str, ...] = ()


class Basis(NamedTuple):
    """What the columns were chosen from, and whether the user named the text and the label."""

    header: tuple[str, ...] = ()
    text_named: bool = False
    label_named: bool = False


_NO_BASIS = Basis()


class Records(Sequence[Record]):
    """The records of a file. `notes` says which format and columns were chosen."""

    def __init__(
        self,
        records: list[Record],
        notes: list[str],
        columns: Columns,
        source: str = "",
        doubt: str | None = None,
        basis: Basis = _NO_BASIS,
    ) -> None:
        self._records = records
        self.doubt = doubt
        self.basis = basis
        self.notes = notes
        self.columns = columns
        self.source = source

    @overload
    def __getitem__(self, index: int) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> "Records": ...
    def __getitem__(self, index: int | slice) -> "Record | Records":
        if isinstance(index, slice):
            about = self.notes, self.columns, self.source, self.doubt, self.basis
            return Records(self._records[index], *about)
        return self._records[index]

    def __iter__(self) -> Iterator[Record]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)

    def __repr__(self) -> str:
        return f"<{len(self):,} records. {' '.join(self.notes)}>"


class Scan:
    """The records of a file as a stream. Each iteration reads the file again.

    Attributes:
        notes: What was chosen, in sentences. Reading the rows may add to them.
        columns: The columns that were taken.
        source: The file's name, or "" for a table in memory.
        doubt: Why a text that was guessed may be only a part of the right one.
        basis: How the columns came to be taken.
    """

    def __init__(
        self,
        stream: Callable[[], Iterator[Record]],
        notes: list[str],
        columns: Columns,
        source: str = "",
        doubt: str | None = None,
        basis: Basis = _NO_BASIS,
    ) -> None:
        self._stream = stream
        self.doubt = doubt
        self.basis = basis
        self.notes = notes
        self.columns = columns
        self.source = source

    def __iter__(self) -> Iterator[Record]:
        return self._stream()
