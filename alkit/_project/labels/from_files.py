"""Labels that arrive in a file. In one that alkit wrote, only changed cells are answers."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from alkit._contracts.capabilities import Label
from alkit._io.records import Record
from alkit._project.labels import answers
from alkit._project.labels.classes import MAX_CLASSES, Classes
from alkit._project.labels.people import UNNAMED, Person
from alkit._project.labels.standing import EXPORT_SEAT, standing
from alkit._project.store import events, leases, texts
from alkit._project.store.classes import NO_CLASS
from alkit._project.store.events import Event
from alkit._project.store.file import Db

NO_CLASS_COLUMN, REVISION_COLUMN = "alkit_no_class", "alkit_revision"
NO_CLASS_FITS = "no class fits"  # As a label, in a file that alkit wrote.
NOT_A_CLASS = -1

# With a letter in front, so that a spreadsheet takes it for neither a number nor a date.
_REVISION = re.compile(r"r([0-9]{1,18})x[0-9a-f]{6}")


class Cell(NamedTuple):
    """A row's label.

    Attributes:
        class_id: None if the cell is empty.
        annotator: Whom the row names.
        vote: Which row of an imported file it is. None in a file that this project wrote.
        revision: What that file says it was written at.
        untouched: It is as that file had it, and so no answer.
    """

    class_id: int | None
    annotator: str
    vote: int | None = None
    revision: object = None
    untouched: bool = False


@dataclass
class Outcome:
    """Counts of texts.

    Attributes:
        labels: New or changed answers.
        conflicts: Those whose answers now differ.
        overruled: Those that keep another label, from a stronger source or more votes.
        outdated: Those whose cell holds a label that has since been replaced.
        cleared: Those whose cell was emptied, which is no answer.
    """

    labels: int = 0
    conflicts: int = 0
    overruled: int = 0
    outdated: int = 0
    cleared: int = 0


def revision(db: Db, event_id: int | None = None) -> str:
    """Names an event, by default the latest. Another project's event of that number differs."""
    event_id = events.last_id(db) if event_id is None else event_id
    return f"r{event_id}x{_digest(events.time_of(db, event_id))}"


@lru_cache(maxsize=MAX_CLASSES)
def stamp(revision: str, label: Label | None) -> str:
    """What an export's row carries. It shows an untouched cell even after classes are renamed."""
    return f"{revision}y{_digest([] if label is None else [str(label)])}"


def cell_of(
    record: Record, classes: Classes, annotator: str, *, own: bool, admit: bool = False
) -> Cell:
    """An `own` row is from a file that this project wrote. To `admit` may add or refuse a class."""
    label, stamped = record.label, record.fields.get(REVISION_COLUMN) if own else None
    if isinstance(label, list) and len(label) < 2:
        label = next(iter(label), None)
    untouched = stamped is not None and stamped == stamp(str(stamped).partition("y")[0], label)
    if _fits_no_class(classes, record):
        return Cell(NO_CLASS, annotator, revision=stamped)
    id_for: Callable[[Label], int | None]
    id_for = classes.admit if admit and not untouched else classes.find
    class_id = None if label is None else id_for(label) or NOT_A_CLASS
    return Cell(class_id, annotator, None, stamped, untouched)


def _fits_no_class(classes: Classes, record: Record) -> bool:
    if record.label is None:
        return bool(record.fields.get(NO_CLASS_COLUMN))
    said_so = record.item_id is not None and str(record.label).casefold() == NO_CLASS_FITS
    return said_so and classes.find(record.label) is None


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
            self._outcome.outdated += cell.class_id != texts.label_of(self._db, text_id)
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

    def record(self, *, again: bool) -> Outcome:
        """Adding a file `again` must not undo the corrections that were made since."""
        outcome = self._outcome
        for text_id, cells in self._cells.items():
            past = events.standing(self._db, text_id)
            # Of one person's differing cells for the copies of a text, the last one counts.
            news = {(e.annotator, e.vote): e for c in cells if (e := self._news(text_id, c, past))}
            if news and not again:
                now = answers.record(self._db, self._classes, *news.values())
                outcome.labels += len({name for name, _ in news})
                outcome.conflicts += now.disputed
                kept = now.class_id not in {event.class_id for event in news.values()}
                outcome.overruled += kept
            elif past:
                label = standing(past, self._classes.current).class_id
                outcome.outdated += all(cell.class_id != label for cell in cells)
        return outcome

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
        if self._any_says(earlier[-1:], cell):
            return None
        return Event(text_id, name, "import", cell.class_id, "import", vote=cell.vote)

    def _edited(self, text_id: int, cell: Cell, past: list[Event], written_at: int) -> Event | None:
        """A cell of an export."""
        then = standing(events.standing(self._db, text_id, written_at), self._classes.current)
        taken = [e for e in events.since(self._db, text_id, written_at) if e.kind == "import"]
        if then.class_id == cell.class_id or self._any_says(taken, cell):
            return None
        # The name that the export gave is of whoever chose the old label.
        name = (UNNAMED if cell.annotator == then.annotator else cell.annotator) or self._annotator
        now = standing(past, self._classes.current)
        editor = Person(name, now.seat)
        # The editor could not see a conflict or a decision that came after the export.
        source = answers.source_for(now, editor) if now.views == then.views else "person"
        return Event(text_id, name, "import", cell.class_id, source, EXPORT_SEAT)

    def _returned(self, text_id: int, cell: Cell, past: list[Event]) -> Event | None:
        """A cell of a batch, or of an export that does not say when it was written."""
        holder = leases.batch_holder(self._db, text_id)
        name = cell.annotator or self._annotator or holder or UNNAMED
        known = [event for event in past if name in (UNNAMED, event.annotator)]
        if holder is None and self._any_says(known, cell):
            return None
        return Event(text_id, name, "import", cell.class_id)

    def _any_says(self, given: list[Event], cell: Cell) -> bool:
        said = (event.class_id for event in given if event.class_id is not None)
        return cell.class_id in [*map(self._classes.current, said)]

    def _event_id(self, written_at: object) -> int | None:
        match = _REVISION.match(str(written_at))
        return int(match[1]) if match and revision(self._db, int(match[1])) == match[0] else None
