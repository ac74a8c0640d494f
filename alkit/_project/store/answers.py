"""Each annotator's own latest answer, which follows from the events. A skip has no class."""

from collections.abc import Iterator, Mapping

from alkit._project.store.file import Db, one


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


def count_skipped(db: Db) -> int:
    """Texts that someone skipped and nobody labelled."""
    skips = "SELECT text_id FROM answers WHERE class_id IS NULL"
    return int(one(db, f"SELECT count(*) FROM texts WHERE +class_id IS NULL AND id IN ({skips})"))
