"""One row for each import that changed something."""

from alkit._project.store.file import Db, one


def add(db: Db, last_text_id: int, digest: bytes) -> None:
    db.execute("INSERT INTO imports VALUES (NULL, ?, ?)", (last_text_id, digest))


def has(db: Db, digest: bytes) -> bool:
    return bool(one(db, "SELECT 1 FROM imports WHERE digest = ?", digest))


def end_before_audit_gap(db: Db) -> int | None:
    """The last text from before the first import that left gaps in the audit's drawn order."""
    last: int | None = one(
        db,
        "SELECT max(last_text_id) FROM imports WHERE last_text_id < ("
        " SELECT min(id + 0) FROM texts WHERE role = 'free' AND class_id IS NULL"
        " AND key < (SELECT max(key) FROM texts WHERE role = 'audit'))",
    )
    return last
