"""The `Codes` of answers that are sets of classes."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import Any

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import InputError
from alkit._contracts.task import ONE_OF, Answer, Task
from alkit._io.labels import NO_CLASS_FITS
from alkit._project.store import label_sets
from alkit._project.store.classes import NO_CLASS, NOT_A_CLASS
from alkit._project.store.file import Db
from alkit._project.store.label_sets import Bits, mask


class SetIds:
    """A vote can give a set that nobody gave, even in a transaction that only reads.

    Such a set has a negative id, which is good in this transaction alone, until it is `stored`.
    `class_ids` is a live view of the project's classes.
    """

    def __init__(self, db: Db, task: Task, class_ids: Collection[int]) -> None:
        self._db, self._task, self._class_ids = db, task, class_ids
        self._sets: dict[int, tuple[int, Bits]] = {}
        self._ids: dict[Bits, int] = {}
        self._all = (0, 0)

    def names_in(self, label: Any, is_class: Callable[[Label], bool]) -> list[Any]:
        if isinstance(label, Iterable) and not isinstance(label, str | bytes | Mapping):
            return sorted(label, key=str) if isinstance(label, set | frozenset) else list(label)
        if isinstance(label, str) and set(label) & set(",;|[") and not is_class(label):
            raise InputError(
                f'{label!r} is not one of the classes. Give a list of them, such as ["a", "b"], '
                'or read the file with task="multi_label".'
            )
        return [label]

    def from_cell(self, label: Any) -> Any:
        return [] if isinstance(label, str) and label.casefold() == NO_CLASS_FITS else label

    def asked_in_row(self, columns: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return columns

    def encode(self, class_ids: Iterable[int], known: Iterable[int] | None = None) -> int:
        present = mask(class_ids)
        return self._id(Bits(present, present | self._among(known)))

    def stored(self, code: int) -> int:
        if code >= NO_CLASS:
            return code
        if self._ids[bits := self._bits(code)] < NO_CLASS:
            self._ids[bits] = label_sets.add(self._db, bits)
        return self._ids[bits]

    def decode(self, code: int) -> Answer:
        present, known = self._bits(code)
        return self._task.answer(_ids_in(present), _ids_in(self._among(None) & ~known))

    def current(self, code: int) -> int:
        if code > NO_CLASS and code not in self._sets:
            self._sets[code] = label_sets.get(self._db, code)
        return self._sets[code][0] if code > NO_CLASS else code

    def asks(self) -> list[int]:
        return list(self._class_ids)

    def limited(self, code: int, asked: Iterable[int] | None, before: int | None) -> int:
        if code == NO_CLASS:
            return code
        present = self._bits(code).present
        known = self._among(asked) | (present ^ (self._bits(before).present if before else 0))
        return self._id(Bits(present & known, known))

    def filled(self, code: int, earlier: int | None) -> int:
        if not (code and earlier):
            return code
        new, old = self._bits(code), self._bits(earlier)
        return self._id(Bits(new.present | (old.present & ~new.known), new.known | old.known))

    def vote(self, codes: Sequence[int], last_word: int) -> int:
        if not ONE_OF.vote([bool(code) for code in codes]):
            return NO_CLASS
        if len(given := [code for code in codes if code]) == 1:
            return given[0]
        # Counted twice, the votes leave the last word nothing but ties to break.
        winner = self._task.vote([self.decode(c) for c in (*given, *given, last_word) if c])
        known = reduce(or_, (self._bits(code).known for code in given))
        return self._id(Bits(mask(map(int, self._task.present_in(winner))) & known, known))

    def alike(self, code: int | None, other: int | None) -> bool:
        if not (code and other) or NOT_A_CLASS in (code, other):
            return code == other
        return self._bits(code).present == self._bits(other).present

    def conflict(self, codes: Collection[int]) -> bool:
        said = [self._bits(code) for code in codes if code]
        yes = reduce(or_, (each.present for each in said), 0)
        return 0 < len(said) < len(codes) or any(yes & s.known & ~s.present for s in said)

    def merge(self, gone: int, kept: int) -> list[int]:
        """The class is absent where both were. One that came after an answer does not count."""
        both, touched = mask([gone, kept]), []
        for set_id, (present, known) in label_sets.every(self._db):
            existed = both & ((1 << known.bit_length()) - 1)
            has = bool(present & both)
            knows = has or bool(existed and known & existed == existed)
            bits = Bits(present & ~both | has << kept, known & ~both | knows << kept)
            lost = bits != (present, known) and label_sets.change(self._db, set_id, bits)
            if lost or has:
                touched.append(set_id)
        label_sets.shorten_merges(self._db)
        return touched

    def _among(self, class_ids: Iterable[int] | None) -> int:
        """Those of the ids that are still classes, or all classes."""
        if self._all[0] != len(self._class_ids):
            self._all = len(self._class_ids), mask(self._class_ids)
        return self._all[1] if class_ids is None else self._all[1] & mask(class_ids)

    def _bits(self, code: int) -> Bits:
        self.current(code)
        return self._sets[code][1]

    def _id(self, bits: Bits) -> int:
        if bits not in self._ids:
            code = label_sets.find(self._db, bits) or NOT_A_CLASS - 1 - len(self._ids)
            self._ids[bits], self._sets[code] = code, (code, bits)
        return self._ids[bits]


def _ids_in(bits: int) -> list[int]:
    return [at for at, bit in enumerate(f"{bits:b}"[::-1]) if bit == "1"] if bits else []
