"""The labelers that a project has labels from."""

from typing import NamedTuple

from alkit._project.store.file import Db, one


class Labeler(NamedTuple):
    id: int
    name: str
    tokens: int


def every(db: Db) -> list[Labeler]:
    rows = db.execute("SELECT id, name, tokens FROM labelers ORDER BY id")
    return [Labeler(*row) for row in rows]


def id_of(db: Db, name: str) -> int | None:
    labeler: int | None = one(db, "SELECT id FROM labelers WHERE name = ?", name)
    return labeler


def charge(db: Db, name: str, tokens: int) -> int:
    """Add to a labeler's tokens, and return its id. It may be a new one."""
    db.execute("INSERT OR IGNORE INTO labelers (name) VALUES (?)", (name,))
    db.execute("UPDATE labelers SET tokens = tokens + ? WHERE name = ?", (tokens, name))
    return int(one(db, "SELECT id FROM labelers WHERE name = ?", name))


def remove(db: Db, labeler: int) -> None:
    db.execute("DELETE FROM labelers WHERE id = ?", (labeler,))
