"""Everything that anyone said of a text. Rows are only ever added."""

import time
from collections.abc import Iterator
from typing import Literal, NamedTuple

from alkit._project.store.file import Db, one
from alkit._project.store.items import WORDS

Source = Literal["decision", "person", "import"]

_FIELDS = "text_id, annotator, kind, class_id, source, seat, vote, overrules, undoes, seconds"
_AS_IT_WAS = "iif(i.text_id = t.id, i.text, (SELECT text FROM versions WHERE text_id = t.id))"


class Event(NamedTuple):
    """The kind is how it came: label, settle, import (in a file), skip or undo."""

    text_id: int
    annotator: str
    kind: str
    class_id: int | None = None
    source: Source = "person"
    seat: str = ""
    vote: int | None = None
    overrules: bool = False
    undoes: int | None = None
    seconds: float | None = None


class Past(NamedTuple):
    id: int
    text_id: int
    item_id: int
    text: str
    class_id: int | None
    at: float


def add(db: Db, event: Event) -> None:
    marks = ", ".join("?" * len(event))
    db.execute(f"INSERT INTO events ({_FIELDS}, at) VALUES ({marks}, ?)", (*event, time.time()))


def withdraw(db: Db, text_id: int, seat: str) -> None:
    """Undo what came to a text from one seat, other than a person's."""
    sql = "SELECT id, annotator FROM standing WHERE text_id = ? AND seat = ? AND kind = 'import'"
    for event_id, annotator in db.execute(sql, (text_id, seat)).fetchall():
        add(db, Event(text_id, annotator, "undo", seat=seat, undoes=event_id))


def last_id(db: Db) -> int:
    return int(one(db, "SELECT coalesce(max(id), 0) FROM events"))


def time_of(db: Db, event_id: int) -> float | None:
    at: float | None = one(db, "SELECT at FROM events WHERE id = ?", event_id)
    return at


def standing(db: Db, text_id: int, up_to: int = 2**62) -> list[Event]:
    """Those that were not undone, oldest first, now or as of an earlier event."""
    rows = db.execute(
        f"SELECT id, {_FIELDS} FROM events WHERE text_id = ? AND +id <= ? ORDER BY +id",
        (text_id, up_to),
    )
    found = {event_id: Event(*fields) for event_id, *fields in rows}
    undone = {event.undoes for event in found.values()}
    return [event for at, event in found.items() if at not in undone and event.kind != "undo"]


def first_labels(db: Db) -> Iterator[tuple[int, int]]:
    """Each text that trains, and the first event that gave it a class and was not undone."""
    return db.execute(
        "SELECT t.id, min(e.id) FROM texts t CROSS JOIN standing e ON e.text_id = t.id"
        " WHERE role = 'picked' AND t.class_id > 0 AND e.class_id > 0 GROUP BY t.id"
    )


def since(db: Db, text_id: int, event_id: int) -> list[Event]:
    sql = f"SELECT {_FIELDS} FROM events WHERE text_id = ? AND +id > ?"
    return [Event(*row) for row in db.execute(sql, (text_id, event_id))]


def between(db: Db, after: int, up_to: int) -> list[tuple[int, Event]]:
    """Those in a range of ids that were not undone, with their ids."""
    sql = f"SELECT id, {_FIELDS} FROM standing WHERE id > ? AND id <= ?"
    return [(event_id, Event(*fields)) for event_id, *fields in db.execute(sql, (after, up_to))]


def history(db: Db, annotator: str, seat: str, limit: int) -> list[Past]:
    """What the person answered one by one, newest first."""
    rows = db.execute(
        f"SELECT e.id, t.id, i.id, {_AS_IT_WAS}, e.class_id, at FROM standing e"
        f" CROSS JOIN texts t ON t.id = e.text_id {WORDS}"
        " WHERE e.annotator = ? AND seat = ? AND kind != 'import' ORDER BY e.id DESC LIMIT ?",
        (annotator, seat, limit),
    )
    return [Past(*row) for row in rows]


def stream(db: Db) -> Iterator[tuple[int, str, float, bool, Event]]:
    """Every answer, oldest first: its item's id and words, its time, and if it was undone."""
    for item_id, text, at, undone, *fields in db.execute(
        f"SELECT i.id, {_AS_IT_WAS}, at,"
        " EXISTS (SELECT 1 FROM events u WHERE u.text_id = e.text_id AND u.undoes = e.id),"
        f" e.{_FIELDS.replace(', ', ', e.')} FROM events e"
        f" CROSS JOIN texts t ON t.id = e.text_id {WORDS} WHERE kind != 'undo' ORDER BY e.id"
    ):
        yield item_id, text, at, bool(undone), Event(*fields)


def any_named(db: Db) -> bool:
    return bool(one(db, "SELECT 1 FROM events WHERE kind != 'import' AND annotator > '' LIMIT 1"))


def annotators(db: Db) -> list[str]:
    """Whoever gave a label, in a batch too. The empty name is only for a person's own answer."""
    rows = db.execute(
        "SELECT DISTINCT annotator FROM standing WHERE class_id IS NOT NULL"
        " AND (annotator > '' OR source = 'person') ORDER BY 1"
    )
    return [name for (name,) in rows]


def by_annotator(db: Db) -> Iterator[tuple[str, int, float | None]]:
    """Each name, its count of labels, and their mean seconds."""
    return db.execute(
        "SELECT annotator, count(*), avg(seconds) FROM standing"
        " WHERE kind != 'import' AND class_id IS NOT NULL GROUP BY 1 ORDER BY 1"
    )


def imported(db: Db, text_id: int) -> list[tuple[int, Event]]:
    """The imported labels that were not undone, with their ids."""
    sql = f"SELECT id, {_FIELDS} FROM standing WHERE text_id = ? AND source = 'import' ORDER BY +id"
    return [(event_id, Event(*fields)) for event_id, *fields in db.execute(sql, (text_id,))]
