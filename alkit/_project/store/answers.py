"""Each annotator's own latest answer, which follows from the events. A skip has no class."""

from collections.abc import Iterator, Mapping

from alkit._project.store.file import Db, one
from alkit._project.store.items import WORDS
from alkit._project.store.texts import READ_ONCE

_SKIPPED_BY = (
    f"FROM answers a INDEXED BY answers_skipped CROSS JOIN texts t ON t.id = a.text_id {WORDS}"
    " WHERE a.class_id IS NULL AND a.annotator = ?"
    f" AND (t.class_id IS NULL OR (? AND {READ_ONCE}))"
)


def replace(db: Db, text_id: int, own: Mapping[str, int | None]) -> None:
    db.execute("DELETE FROM answers WHERE text_id = ?", (text_id,))
    db.executemany("INSERT INTO answers VALUES (?, ?, ?)", [(text_id, *a) for a in own.items()])


def named(db: Db) -> Iterator[tuple[int, str, int]]:
    """The text, annotator and class of each label that has a name, sorted."""
    return db.execute(
        "SELECT text_id, annotator, class_id FROM answers"
        " WHERE class_id IS NOT NULL AND annotator != '' ORDER BY text_id, annotator"
    )


def has_any(db: Db, text_id: int) -> bool:
    return bool(one(db, "SELECT 1 FROM answers WHERE text_id = ?", text_id))


def skipped_by(
    db: Db, annotator: str, limit: int, offset: int, *, read_once: bool
) -> Iterator[tuple[int, str]]:
    """The item's id and the words of those that have no label yet, audit texts first.

    With `read_once`, also those that have one and await a second.
    """
    sql = f"SELECT i.id, text {_SKIPPED_BY} ORDER BY role != 'audit', t.id LIMIT ? OFFSET ?"
    return db.execute(sql, (annotator, read_once, limit, offset))


def count_skipped_by(db: Db, annotator: str, *, read_once: bool) -> int:
    return int(one(db, f"SELECT count(*) {_SKIPPED_BY}", annotator, read_once))


def count_skipped(db: Db) -> int:
    """Texts that someone skipped and nobody labelled."""
    skips = "SELECT text_id FROM answers WHERE class_id IS NULL"
    return int(one(db, f"SELECT count(*) FROM texts WHERE +class_id IS NULL AND id IN ({skips})"))


def labelers(db: Db, text_id: int) -> set[str]:
    sql = "SELECT annotator FROM answers WHERE text_id = ? AND class_id IS NOT NULL"
    return {annotator for (annotator,) in db.execute(sql, (text_id,))}


def count_answered_twice(db: Db) -> int:
    twice = "SELECT 1 FROM answers GROUP BY text_id HAVING count(class_id) > 1"
    return int(one(db, f"SELECT count(*) FROM ({twice})"))


def skipped_items(db: Db) -> list[int]:
    """The items of the texts that `count_skipped` counts."""
    skips = "SELECT text_id FROM answers WHERE class_id IS NULL"
    rows = db.execute(f"SELECT item_id FROM texts WHERE +class_id IS NULL AND id IN ({skips})")
    return [item_id for (item_id,) in rows]
