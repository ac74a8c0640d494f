"""Everything that anyone said of a text. Rows are only ever added."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from alkit._project.store.file import Db, one
from alkit._project.store.items import WORDS


class Event(NamedTuple):
    text_id: int
    annotator: str
    kind: str
    class_id: int | None = None
    undoes: int | None = None
    seconds: float | None = None


def add(db: Db, event: Event) -> None:
    db.execute("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", (*event, time.time()))


def standing(db: Db, text_id: int) -> list[Event]:
    """Those that were not undone, oldest first."""
    sql = "SELECT text_id, annotator, kind, class_id FROM standing WHERE text_id = ? ORDER BY id"
    return [Event(*row) for row in db.execute(sql, (text_id,))]


def history(db: Db, annotator: str, limit: int) -> list[tuple[int, int, int, str, int, float]]:
    """The ids of the event, the text and the item; the words, class and time. Newest first."""
    return db.execute(
        "SELECT e.id, t.id, i.id, text, e.class_id, at FROM standing e"
        f" CROSS JOIN texts t ON t.id = e.text_id {WORDS}"
        " WHERE e.annotator = ? AND kind != 'import' ORDER BY e.id DESC LIMIT ?",
        (annotator, limit),
    ).fetchall()


def any_named(db: Db) -> bool:
    return bool(one(db, "SELECT 1 FROM events WHERE kind != 'import' AND annotator > '' LIMIT 1"))


def by_annotator(db: Db) -> Iterator[tuple[str, int, float | None]]:
    """Each name, its count of labels, and their mean seconds."""
    return db.execute(
        "SELECT annotator, count(*), avg(seconds) FROM standing"
        " WHERE kind != 'import' AND class_id IS NOT NULL GROUP BY 1 ORDER BY 1"
    )
