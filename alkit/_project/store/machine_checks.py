"""Texts whose answer came about through their machine labels, and so cannot judge the labeler."""

from collections.abc import Iterable

from alkit._project.store.file import Db


def replace(db: Db, text_ids: Iterable[int]) -> None:
    """One that nobody was shown is no check any more."""
    db.execute(
        "DELETE FROM machine_checks"
        " WHERE (SELECT role FROM texts WHERE id = machine_checks.text_id) = 'free'"
    )
    add(db, text_ids)


def add(db: Db, text_ids: Iterable[int]) -> None:
    db.executemany("INSERT OR IGNORE INTO machine_checks VALUES (?)", ((i,) for i in text_ids))


def answered(db: Db) -> list[int]:
    sql = "SELECT id FROM machine_checks CROSS JOIN texts ON id = text_id WHERE class_id > 0"
    return [text_id for (text_id,) in db.execute(sql)]
