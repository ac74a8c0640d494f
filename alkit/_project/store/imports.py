"""One row for each import that changed something."""

from alkit._project.store.file import Db, one


def add(db: Db, last_text_id: int, digest: bytes) -> None:
    db.execute("INSERT INTO imports VALUES (NULL, ?, ?)", (last_text_id, digest))


def has(db: Db, digest: bytes) -> bool:
    return bool(one(db, "SELECT 1 FROM imports WHERE digest = ?", digest))
