"""A project stores each answer as one id. `Codes` is all that depends on what the id stands for.

The id 0 always says that no class fits.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, Protocol

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import InputError
from alkit._contracts.task import ONE_OF, Answer


class Codes(Protocol):
    def names_in(self, label: Any, is_class: Callable[[Label], bool]) -> list[Any]:
        """The classes that a user's label names."""

    def from_cell(self, label: Any) -> Any:
        """A file's label as a user would give it. A reader that knew no task may give either."""

    def asked_in_row(self, columns: tuple[str, ...] | None) -> tuple[str, ...] | None:
        """The classes that a row with a column for each of these speaks of. None is for all."""

    def encode(self, class_ids: Iterable[int], known: Iterable[int] | None = None) -> int:
        """The id of an answer about the `known` classes, by default all. It may not be `stored`."""

    def stored(self, code: int) -> int:
        """The id to write to the file."""

    def decode(self, code: int) -> Answer:
        """The task's answer, with ids for classes."""

    def current(self, code: int) -> int:
        """The id that an answer has now, after any merges."""

    def asks(self) -> list[int] | None:
        """The classes that an answer speaks of if it is asked for now. None if it never matters."""

    def limited(self, code: int, asked: Iterable[int] | None, before: int | None) -> int:
        """An answer that speaks only of the `asked` classes, and of those that it changes."""

    def filled(self, code: int, earlier: int | None) -> int:
        """With the earlier answer's word on the classes that this one does not speak of."""

    def vote(self, codes: Sequence[int], last_word: int) -> int:
        """`codes` are oldest first. `last_word` has the latest that was said of each class."""

    def alike(self, code: int | None, other: int | None) -> bool:
        """Whether they look the same in a file."""

    def conflict(self, codes: Collection[int]) -> bool: ...

    def merge(self, gone: int, kept: int) -> list[int]:
        """Follow a merge of classes. Returns the ids whose texts must be counted again."""


class ClassIds:
    """An answer is one class, and has its id."""

    def __init__(self, merged_into: Mapping[int, int]) -> None:
        self._merged_into = merged_into

    def names_in(self, label: Any, is_class: Callable[[Label], bool]) -> list[Any]:
        if isinstance(label, list | tuple | set | frozenset):
            raise InputError(
                f"{label!r} is a list, as for several labels, and this project takes one class "
                "for each text. Give one, or start a project with --task multi_label "
                '(task="multi_label" in Python).'
            )
        return [label]

    def from_cell(self, label: Any) -> Any:
        return next(iter(label), None) if isinstance(label, list) and len(label) < 2 else label

    def asked_in_row(self, columns: tuple[str, ...] | None) -> None:
        return None

    def encode(self, class_ids: Iterable[int], known: Iterable[int] | None = None) -> int:
        [class_id] = class_ids
        return class_id

    def stored(self, code: int) -> int:
        return code

    def decode(self, code: int) -> Answer:
        return self.current(code)

    def current(self, code: int) -> int:
        return self._merged_into.get(code, code)

    def asks(self) -> None:
        return None

    def limited(self, code: int, asked: Iterable[int] | None, before: int | None) -> int:
        return code

    def filled(self, code: int, earlier: int | None) -> int:
        return code

    def vote(self, codes: Sequence[int], last_word: int) -> int:
        return codes[0] if len(codes) == 1 else int(ONE_OF.vote(codes))

    def alike(self, code: int | None, other: int | None) -> bool:
        return code == other

    def conflict(self, codes: Collection[int]) -> bool:
        return len(set(codes)) > 1

    def merge(self, gone: int, kept: int) -> list[int]:
        return [gone]
