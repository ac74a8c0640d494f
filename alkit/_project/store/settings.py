"""A project's choices and counters, as JSON by name."""

import json
from typing import Any

from alkit._project.store.file import Db, one


def get(db: Db, name: str, default: Any = None) -> Any:
    value = one(db, "SELECT value FROM settings WHERE name = ?", name)
    return default if value is None else json.loads(value)


def put(db: Db, name: str, value: Any) -> None:
    db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))


def revision(db: Db) -> int:
    """A count of the changes that could alter a round."""
    return int(get(db, "revision", 0))


def advance(db: Db) -> None:
    put(db, "revision", revision(db) + 1)
