"""One row for each import that changed something."""

from alkit._project.store.file import Db, one


def add(db: Db, last_text_id: int, digest: bytes) -> None:
    db.execute("INSERT INTO imports VALUES (NULL, ?, ?)", (last_text_id, digest))


def last_id(db: Db) -> int:
    return int(one(db, "SELECT coalesce(max(id), 0) FROM imports"))


def forget(db: Db, import_id: int) -> None:
    """Its labels are news if they come again."""
    db.execute("UPDATE imports SET digest = NULL WHERE id = ?", (import_id,))


def has(db: Db, digest: bytes) -> bool:
    return bool(one(db, "SELECT 1 FROM imports WHERE digest = ?", digest))
