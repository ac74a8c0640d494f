"""A project's classes. Labels refer to them by id, so that renaming and merging lose nothing."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import InputError, suggest
from alkit._contracts.inputs import as_descriptions, as_labels, as_texts
from alkit._contracts.task import ONE_OF, Answer, Task, task_named
from alkit._project.labels.codes import ClassIds, Codes
from alkit._project.labels.set_ids import SetIds
from alkit._project.store import classes as table
from alkit._project.store import settings
from alkit._project.store.classes import NOT_A_CLASS
from alkit._project.store.file import Db

MAX_NAME_CHARS = 1_000
MAX_DESCRIPTION_CHARS = 2_000
MAX_CLASSES = 10_000
_LETTERS_IN_A_WORD = 4  # Shorter names are mostly codes.
_DIGITS = re.compile("[0-9]+")


def task_of(db: Db) -> Task:
    return task_named(settings.get(db, "task", ONE_OF.name))


class Classes:
    """The classes as one transaction sees them. 7 and "7" are one class, as in a spreadsheet.

    Attributes:
        names: The present classes by id, in the order that they were added.
        task: The project's.
        codes: What the ids of its answers stand for.
    """

    def __init__(self, db: Db) -> None:
        self._db, self.task = db, task_of(db)
        self._load()

    def current(self, class_id: int) -> int:
        """The id that a class has now, after any merges."""
        return self._merged_into.get(class_id, class_id)

    def name(self, code: int | None) -> Answer:
        """The task's answer for a stored id. None for a skip, and where no class fits."""
        if code and code not in self._answers:  # The rounds' predictions repeat a few, very often.
            self._answers[code] = self.task.renamed(self.codes.decode(code), self.names)
        return self._answers[code] if code else None

    def shown(self, code: int | None) -> Any:
        """The same as users see it: a class, or a list of them."""
        return self.task.shown(self.name(code)) if code else None

    def unknown(self, code: int | None) -> list[int]:
        """The ids of the classes that an answer does not speak of."""
        return sorted(map(int, self.task.unknown_in(self.codes.decode(code)))) if code else []

    def tally(self, counts: Mapping[int, int]) -> dict[Label, int]:
        """How many texts have each class, from how many have each answer."""
        totals = dict.fromkeys(self.names.values(), 0)
        for code, count in counts.items():
            for name in self.task.present_in(self.name(code)) if code else ():
                totals[name] += count
        return totals

    def code_for(self, label: Any, *, admit: bool = True) -> int:
        """The id of a user's label. Unless to `admit`, it neither adds a class nor refuses one."""
        try:
            names = self.codes.names_in(label, lambda name: self.find(name) is not None)
        except InputError:
            if admit:
                raise
            return NOT_A_CLASS
        found = [self.admit(name) if admit else self.find(name) or NOT_A_CLASS for name in names]
        return NOT_A_CLASS if NOT_A_CLASS in found else self.codes.encode(found)

    def spellings(self) -> list[str]:
        """Every name that a label may use."""
        return [*self._ids, *self._former_ids]

    def id_of(self, name: Label) -> int:
        if (class_id := self._ids.get(str(_checked(name)))) is None:
            hint = suggest(name, self.names.values())
            raise InputError(f"{name!r} is not one of the classes. {hint}")
        return class_id

    def find(self, name: Label) -> int | None:
        """The id of the class that has this name, or once had it."""
        class_id = self._ids.get(str(name), self._former_ids.get(str(name)))
        return None if class_id is None else self.current(class_id)

    def admit(self, name: Label) -> int:
        """The id for a label, which may be a former name. An open list gains a new one."""
        if type(name) is str and name in self._ids:  # Checking a name is slow, row after row.
            return self._ids[name]
        if (class_id := self.find(_checked(name))) is not None:
            return class_id
        return self.id_of(name) if settings.get(self._db, "declared", False) else self.add(name)

    def declare(self, names: Iterable[Label]) -> None:
        """Add those that the project never had. Declaring the first ones closes the list.

        A dict also describes them, where it says something that it did not say last time.
        """
        if not self.names:
            settings.put(self._db, "declared", True)
        for name in map(_checked, names):
            if str(name) not in self._ids and str(name) not in self._former_ids:
                self.add(name)
        for name, description in as_descriptions(names).items():
            class_id = self._ids.get(str(_checked(name)))
            if class_id and table.note_listed(self._db, class_id, description):
                self.describe(name, description)

    def descriptions(self) -> dict[Label, str]:
        """Of the classes that have one."""
        known = table.descriptions(self._db)
        return {name: known[i] for i, name in self.names.items() if i in known}

    def describe(self, name: Label, description: str | None) -> None:
        class_id = self.id_of(name)
        said = next(iter(as_descriptions({name: description}).values()), None)
        if said and len(said) > MAX_DESCRIPTION_CHARS:
            raise InputError(
                f"the description of {name!r} is over {MAX_DESCRIPTION_CHARS:,} characters. "
                "Shorten it."
            )
        if said != table.descriptions(self._db).get(class_id):
            table.describe(self._db, class_id, said)
            settings.advance(self._db)

    def add(self, name: Label) -> int:
        if len(self.names) >= MAX_CLASSES:
            raise InputError(
                f"a project holds at most {MAX_CLASSES:,} classes. Check the label column."
            )
        if name not in (self.task.classes or ()):
            self._check_open()
        name = self._claim(name)
        class_id = table.add(self._db, name)
        self.names[class_id], self._ids[str(name)] = name, class_id
        self._answers.clear()
        return class_id

    def rename(self, old: Label, new: Label) -> None:
        self._check_open()
        class_id, new = self.id_of(old), self._claim(new)
        table.add(self._db, self.names[class_id], merged_into=class_id)
        table.rename(self._db, class_id, new)
        self._load()

    def merge(self, source: Label, target: Label) -> list[int]:
        """Returns the ids of the answers whose texts the caller must count again."""
        gone, kept = self.id_of(source), self.id_of(target)
        self._check_open()
        if gone == kept:
            raise InputError(f"cannot merge {source!r} into itself. Name two classes.")
        known = table.descriptions(self._db)
        both = dict.fromkeys(known[i] for i in (kept, gone) if i in known)
        table.describe(self._db, kept, "\n".join(both) or None)
        table.merge(self._db, gone, kept)
        settings.advance(self._db)
        touched = self.codes.merge(gone, kept)
        self._load()
        return touched

    def _check_open(self) -> None:
        if fixed := self.task.classes:
            raise InputError(
                f'the classes of the task "{self.task.name}" are '
                f"{' and '.join(map(repr, fixed))}, and cannot change."
            )

    def _claim(self, name: Label) -> Label:
        name = _checked(name)
        if str(name) in self._ids:
            raise InputError(f"there is already a class {name!r}. Choose another name, or merge.")
        if (former := self._former_ids.pop(str(name), None)) is not None:
            table.rename(self._db, former, None)
        settings.advance(self._db)
        return name

    def _load(self) -> None:
        rows = table.rows(self._db)
        named = [(i, name, into) for i, name, into in rows if name is not None]
        self.names: dict[int, Label] = {i: name for i, name, into in named if not into}
        self._ids = {str(name): class_id for class_id, name in self.names.items()}
        self._former_ids = {str(name): i for i, name, into in named if into}
        self._merged_into: dict[int, int] = {i: into for i, _, into in rows if into}
        self._answers: dict[int, Answer] = {}
        self.codes: Codes = (
            SetIds(self._db, self.task, self.names)
            if self.task.several
            else ClassIds(self._merged_into)
        )


def slips(new: Iterable[Label], old: Iterable[Label]) -> Iterator[tuple[Label, Label]]:
    """Each new name that looks like an old one mistyped, with that one."""
    meant = {_loosely(name): name for name in old}
    for name in new:
        typed = _loosely(name)
        # Neither "tier 1" and "tier 2" nor "happy" and "unhappy" are slips.
        near = [
            other
            for other in meant
            if abs(len(other) - len(typed)) <= 1
            and _DIGITS.findall(other) == _DIGITS.findall(typed)
        ]
        # Two letters that changed places are too much of a short name for that measure.
        swaps = {
            typed[:i] + typed[i + 1] + typed[i] + typed[i + 2 :] for i in range(len(typed) - 1)
        }
        swapped = [other for other in near if other in swaps and len(other) >= _LETTERS_IN_A_WORD]
        for other in get_close_matches(typed, near, n=1, cutoff=0.8) or swapped[:1]:
            yield name, meant[other]


def twins(names: Iterable[Label]) -> Iterator[tuple[Label, Label]]:
    """The same within one list, whose names may be close on purpose: only spellings of one name."""
    first: dict[str, Label] = {}
    for name in names:
        if (meant := first.setdefault(re.sub(r"[\s_-]+", " ", _loosely(name)), name)) != name:
            yield name, meant


def _loosely(name: Label) -> str:
    """Without case or width, or the zeros that a spreadsheet drops from 007."""
    plain = unicodedata.normalize("NFKC", str(name)).casefold()
    return _DIGITS.sub(lambda digits: digits[0].lstrip("0") or "0", plain)


def _checked(name: Label) -> Label:
    try:
        [name] = as_labels([name])
    except InputError:
        raise InputError(
            f"{name!r} cannot name a class. Give an integer, or a string that is not blank."
        ) from None
    if not isinstance(name, str):
        return name
    if len(name) > MAX_NAME_CHARS:
        raise InputError(
            f"the class {name[:40]!r}... is over {MAX_NAME_CHARS:,} characters. Shorten it."
        )
    return as_texts([name])[0]
