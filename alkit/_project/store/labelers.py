"""The labelers that a project has labels from."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from alkit._project.store.file import Db, one


class Origin(NamedTuple):
    """What made a labeler's labels.

    Attributes:
        fingerprint: A hash of what shaped its answers. None if they came from files.
        classes: A hash of each class that it was offered, with the description.
        has_blanks: Whether one of its files had blank cells.
    """

    fingerprint: str | None = None
    classes: Sequence[str] = ()
    has_blanks: bool = False


class Labeler(NamedTuple):
    id: int
    name: str
    tokens: int
    origin: Origin


def every(db: Db) -> list[Labeler]:
    rows = db.execute("SELECT id, name, tokens, origin FROM labelers ORDER BY id")
    return [Labeler(i, name, tokens, Origin(*json.loads(made))) for i, name, tokens, made in rows]


def named(db: Db, name: str) -> Labeler | None:
    return next((labeler for labeler in every(db) if labeler.name == name), None)


def charge(db: Db, name: str, origin: Origin, tokens: int) -> int:
    """Add to a labeler's tokens, and return its id. It may be a new one."""
    sql = """INSERT INTO labelers (name, tokens, origin) VALUES (?, ?, ?) ON CONFLICT (name)
        DO UPDATE SET tokens = tokens + excluded.tokens, origin = excluded.origin"""
    db.execute(sql, (name, tokens, json.dumps(origin)))
    return int(one(db, "SELECT id FROM labelers WHERE name = ?", name))


def remove(db: Db, labeler: int) -> None:
    db.execute("DELETE FROM labelers WHERE id = ?", (labeler,))
