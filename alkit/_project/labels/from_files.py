"""Labels that arrive in a file. In one that alkit wrote, only changed cells are answers."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import InputError
from alkit._io import label_cells
from alkit._io.labels import NO_CLASS_FITS
from alkit._io.records import Record
from alkit._io.tools import BATCH_OF
from alkit._project.labels import answers
from alkit._project.labels.classes import MAX_CLASSES, Classes
from alkit._project.labels.people import UNNAMED, Person
from alkit._project.labels.standing import EXPORT_SEAT, standing
from alkit._project.store import events, leases, machine_checks, machine_labels, texts
from alkit._project.store.classes import NO_CLASS, NOT_A_CLASS
from alkit._project.store.events import Event
from alkit._project.store.file import Db

NO_CLASS_COLUMN, REVISION_COLUMN = "alkit_no_class", "alkit_revision"
UNKNOWN_COLUMN, AUDIT_COLUMN, CHANGED_COLUMN = "alkit_unknown", "alkit_audit", "alkit_changed"
MACHINE_PREFIX = "alkit_machine_"
MARKS = frozenset(
    (AUDIT_COLUMN, BATCH_OF, CHANGED_COLUMN, NO_CLASS_COLUMN, REVISION_COLUMN, UNKNOWN_COLUMN)
)

# With a letter in front, so that a spreadsheet takes it for neither a number nor a date.
_REVISION = re.compile(r"(?P<name>r(?P<event>[0-9]{1,18})x[0-9a-f]{6})(?:n(?P<last>[0-9]{1,18}))?")
_FOR_NONE = ("none", "no", "nothing", "neither", "no class", "n/a", "na", "null", "0", "-", "--")
BESIDE_MACHINE = "m"  # Ends the revision of a row that shows a machine's label.


class Cell(NamedTuple):
    """A row's label.

    Attributes:
        class_id: None if the cell is empty.
        annotator: Whom the row names.
        vote: Which row of an imported file it is. None in a file that this project wrote.
        revision: What that file says it was written at.
        untouched: It is as that file had it, and so no answer.
        unknown: The classes that the row says nobody was asked about.
        asked: Where each class has a column, those that the row answers for.
        batch_of: Whose batch the row says it is in.
    """

    class_id: int | None
    annotator: str
    vote: int | None = None
    revision: object = None
    untouched: bool = False
    unknown: tuple[Label, ...] = ()
    asked: tuple[Label, ...] | None = None
    batch_of: str = UNNAMED


_EMPTY = Cell(None, UNNAMED)


@dataclass
class Outcome:
    """What came of a file's labels, by text.

    Attributes:
        labels: New or changed answers.
        conflicts: Those whose answers now differ.
        repeated: Those of them whose rows in this file differ, and name nobody.
        overruled: The items of those that keep another label, from a stronger source or more votes.
        outdated: Those whose cell holds a label that has since been replaced.
        cleared: Those whose cell was emptied, which is no answer.
        swayed: Those of the audit's reserve whose cell repeats the machine's label beside it.
    """

    labels: int = 0
    conflicts: int = 0
    repeated: int = 0
    overruled: list[int] = field(default_factory=list)
    outdated: int = 0
    cleared: int = 0
    swayed: int = 0


def revision(db: Db, event_id: int | None = None) -> str:
    """Names an event, by default the latest. Another project's event of that number differs."""
    event_id = events.last_id(db) if event_id is None else event_id
    return f"r{event_id}x{_digest(events.time_of(db, event_id))}"


def export_revision(db: Db, classes: Classes) -> str:
    """With the last class, where it matters which of them an export's editor could know."""
    asks = classes.codes.asks()
    return revision(db) + ("" if asks is None else f"n{max(asks, default=0)}")


def stamp(revision: str, label: Any) -> str:
    """What an export's row carries. It shows an untouched cell even after classes are renamed."""
    if isinstance(label, list):
        return f"{revision}y{_digest((sorted(map(str, label)),))}"
    return f"{revision}y{_class_digest(None if label is None else str(label))}"


@lru_cache(maxsize=MAX_CLASSES)
def _class_digest(name: str | None) -> str:
    return _digest([] if name is None else [name])


def cell_of(
    record: Record, classes: Classes, annotator: str, *, own: bool, admit: bool = False
) -> Cell:
    """An `own` row is from a file that this project wrote. To `admit` may add or refuse a class."""
    label = classes.codes.from_cell(record.label)
    stamped = record.fields.get(REVISION_COLUMN) if own else None
    if label is None and stamped is None and NO_CLASS_COLUMN not in record.fields:
        return _EMPTY
    if _fits_no_class(classes, record, label):
        return Cell(NO_CLASS, annotator, revision=stamped)
    untouched = stamped is not None and stamped == stamp(str(stamped).partition("y")[0], label)
    asked = classes.codes.asked_in_row(record.asked)
    untouched &= asked is None
    code = None if label is None else _code_of(label, classes, admit=admit and not untouched)
    return Cell(code, annotator, None, stamped, untouched, _unknown_in(record), asked)


def batch_owner(db: Db, text_id: int) -> str:
    """Who has the text in a batch, or else the one person who has returned it in one."""
    if (holder := leases.batch_holder(db, text_id)) is not None:
        return holder
    past = events.standing(db, text_id)
    names = {e.annotator for e in past if (e.kind, e.source, e.seat) == ("import", "person", "")}
    return names.pop() if len(names) == 1 else UNNAMED


def _code_of(label: Any, classes: Classes, *, admit: bool) -> int:
    try:
        return classes.code_for(label, admit=admit)
    except InputError as error:
        names = label if isinstance(label, list) else [label]
        if classes.task.several and any(str(name).casefold() in _FOR_NONE for name in names):
            raise InputError(f'{error} For none of them, write "{NO_CLASS_FITS}".') from None
        raise


def _fits_no_class(classes: Classes, record: Record, label: Any) -> bool:
    if label is None:
        return bool(record.fields.get(NO_CLASS_COLUMN))
    said_so = record.item_id is not None and str(label).casefold() == NO_CLASS_FITS
    return said_so and classes.find(label) is None


def _is_beside_machine(cell: Cell) -> bool:
    return str(cell.revision).partition("y")[0].endswith(BESIDE_MACHINE)


def _unknown_in(record: Record) -> tuple[Label, ...]:
    if not (cell := record.fields.get(UNKNOWN_COLUMN)):
        return ()
    names = label_cells.in_cell(cell, record.place or "a row") or []
    return tuple(names) if isinstance(names, list) else (names,)


def _digest(value: object) -> str:
    return blake2b(ascii(value).encode(), digest_size=3).hexdigest()


class FileLabels:
    """One file's labels. `annotator` stands for rows that name none."""

    def __init__(self, db: Db, classes: Classes, annotator: str) -> None:
        self._db, self._classes, self._annotator = db, classes, annotator
        self._cells: dict[int, list[Cell]] = defaultdict(list)
        self._outcome = Outcome()

    def add(self, text_id: int, cell: Cell) -> bool:
        """Whether the cell may hold an answer."""
        if cell.class_id is None:
            self._outcome.cleared += bool(cell.revision and not cell.untouched)
        elif cell.untouched:
            self._outcome.outdated += not self._classes.codes.alike(
                cell.class_id, texts.label_of(self._db, text_id)
            )
        else:
            self._cells[text_id].append(cell)
            return True
        return False

    def is_new(self, text_id: int, cell: Cell) -> bool:
        """Whether the cell holds an answer that the project lacks."""
        if cell.class_id is None or cell.untouched:
            return False
        past = events.standing(self._db, text_id)
        return cell.class_id == NOT_A_CLASS or bool(self._news(text_id, cell, past))

    def record(self, *, again: bool, is_reserved: Callable[[int], bool]) -> Outcome:
        """Adding a file `again` must not undo the corrections that were made since."""
        outcome, codes = self._outcome, self._classes.codes
        for text_id, cells in self._cells.items():
            past = events.standing(self._db, text_id)
            # Of one person's differing cells for the copies of a text, the last one counts.
            news = {(e.annotator, e.vote): e for c in cells if (e := self._news(text_id, c, past))}
            if sighted := news and not again and any(map(_is_beside_machine, cells)):
                machine_checks.add(self._db, [text_id])
            # An audit of copied labels would find the machine always right.
            if sighted and is_reserved(text_id) and self._repeats_a_machine(text_id, cells):
                outcome.swayed += 1
            elif news and not again:
                now = answers.record(self._db, self._classes, *news.values())
                outcome.labels += len({name for name, _ in news})
                outcome.conflicts += now.disputed
                if now.disputed:
                    unnamed = {c.class_id for c in cells if c.vote is not None and not c.annotator}
                    outcome.repeated += len(unnamed) > 1
                if not any(self._stands(event, now.class_id) for event in news.values()):
                    outcome.overruled.append(texts.get(self._db, text_id).item_id)
            elif past:
                label = standing(past, codes).class_id
                outcome.outdated += not any(self._says(label, cell) for cell in cells)
        return outcome

    def _repeats_a_machine(self, text_id: int, cells: list[Cell]) -> bool:
        codes, said = self._classes.codes, machine_labels.answers_to(self._db, text_id)
        return any(codes.alike(c.class_id, codes.current(code)) for code in said for c in cells)

    def _news(self, text_id: int, cell: Cell, past: list[Event]) -> Event | None:
        """The answer that a cell holds, unless the project has it or it is no answer at all."""
        if cell.vote is not None:
            return self._imported(text_id, cell, past)
        if (written_at := self._event_id(cell.revision)) is not None:
            return self._edited(text_id, cell, past, written_at)
        return self._returned(text_id, cell, past)

    def _imported(self, text_id: int, cell: Cell, past: list[Event]) -> Event | None:
        name = cell.annotator or self._annotator
        earlier = [
            e for e in past if (e.annotator, e.vote, e.source) == (name, cell.vote, "import")
        ]
        said = [self._classes.codes.current(event.class_id or NO_CLASS) for event in earlier]
        for at, code in enumerate(said, 1):
            if self._says(code, cell) and not any(self._replaces(new, code) for new in said[at:]):
                return None
        return Event(text_id, name, "import", self._answer(cell), "import", vote=cell.vote)

    def _replaces(self, new: int, old: int) -> bool:
        """An answer about other classes only adds to the old one."""
        classes = self._classes
        covers = set(classes.unknown(new)) <= set(classes.unknown(old))
        return covers or classes.codes.conflict([new, old])

    def _edited(self, text_id: int, cell: Cell, past: list[Event], written_at: int) -> Event | None:
        """A cell of an export."""
        then = standing(events.standing(self._db, text_id, written_at), self._classes.codes)
        taken = [e for e in events.since(self._db, text_id, written_at) if e.kind == "import"]
        was_blank = then.disputed and self._classes.task.needs_consensus
        same = self._says(then.class_id, cell) and not was_blank
        if same or self._any_says(taken, cell):
            return None
        # The name that the export gave is of whoever chose the old label.
        name = (UNNAMED if cell.annotator == then.annotator else cell.annotator) or self._annotator
        now = standing(past, self._classes.codes)
        editor = Person(name, now.seat)
        # The editor could not see a conflict or a decision that came after the export.
        source = answers.source_for(now, editor) if now.views == then.views else "person"
        match = _REVISION.match(str(cell.revision))
        last = int(match["last"]) if match and match["last"] else None
        asked = None if last is None else [i for i in self._classes.names if i <= last]
        return Event(text_id, name, "import", self._answer(cell, asked), source, EXPORT_SEAT)

    def _returned(self, text_id: int, cell: Cell, past: list[Event]) -> Event | None:
        """A cell of a batch, or of an export that does not say when it was written."""
        holder = leases.batch_holder(self._db, text_id)
        if cell.batch_of and cell.batch_of != holder:  # It has gone on to a second person.
            holder = None
        name = cell.annotator or self._annotator or cell.batch_of or holder or UNNAMED
        known = [event for event in past if name in (UNNAMED, event.annotator)]
        if holder is None and self._any_says(known, cell):
            return None
        name = name or batch_owner(self._db, text_id)
        asked, again = leases.question(self._db, text_id) if holder is not None else (None, False)
        before = texts.label_of(self._db, text_id) if again else None
        # In a second look, a cell that repeats none of the text's classes only adds to them.
        if before and not self._present(before) & self._present(cell.class_id):
            before = None
        return Event(text_id, name, "import", self._answer(cell, asked, before))

    def _present(self, code: int | None) -> set[Label]:
        classes = self._classes
        return set(classes.task.present_in(classes.name(code))) if code else set()

    def _answer(self, cell: Cell, asked: list[int] | None = None, before: int | None = None) -> int:
        """Only now are all of the file's classes known, and so what a cell says of each."""
        classes = self._classes
        if cell.asked is not None:
            asked, before = [i for i in map(classes.find, cell.asked) if i], None
        if cell.unknown:
            unknown = set(map(classes.find, cell.unknown))
            asked = [i for i in (classes.names if asked is None else asked) if i not in unknown]
        return classes.codes.limited(cell.class_id or NO_CLASS, asked, before)

    def _stands(self, event: Event, label: int | None) -> bool:
        return not self._classes.codes.conflict([event.class_id or NO_CLASS, label or NO_CLASS])

    def _any_says(self, given: list[Event], cell: Cell) -> bool:
        said = (event.class_id for event in given if event.class_id is not None)
        return any(self._says(self._classes.codes.current(code), cell) for code in said)

    def _says(self, code: int | None, cell: Cell) -> bool:
        """Whether an answer already holds all that the cell does."""
        codes = self._classes.codes
        if cell.asked is None or not code or cell.class_id == NOT_A_CLASS:
            return codes.alike(cell.class_id, code)
        return codes.filled(self._answer(cell), code) == codes.filled(code, code)

    def _event_id(self, written_at: object) -> int | None:
        match = _REVISION.match(str(written_at))
        ours = match and revision(self._db, int(match["event"])) == match["name"]
        return int(match["event"]) if match and ours else None
