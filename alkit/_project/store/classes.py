"""Class names and descriptions. A row that is merged into another keeps a former name alive."""

import json

from alkit._contracts.capabilities import Label
from alkit._project.store.file import Db

NO_CLASS = 0  # The class id of the answer that no class fits.
NOT_A_CLASS = -1  # For a file's label that the project does not know. It is never stored.


def rows(db: Db) -> list[tuple[int, Label | None, int | None]]:
    """Each id, its name, and the id that it was merged into."""
    found = db.execute("SELECT id, name, merged_into FROM classes ORDER BY id")
    return [(class_id, json.loads(name or "null"), into) for class_id, name, into in found]


def add(db: Db, name: Label, merged_into: int | None = None) -> int:
    sql = "INSERT INTO classes (name, merged_into) VALUES (?, ?)"
    added = db.execute(sql, (json.dumps(name), merged_into))
    return int(added.lastrowid or 0)


def rename(db: Db, class_id: int, name: Label | None) -> None:
    stored = None if name is None else json.dumps(name)
    db.execute("UPDATE classes SET name = ? WHERE id = ?", (stored, class_id))


def descriptions(db: Db) -> dict[int, str]:
    return dict(db.execute("SELECT id, description FROM classes WHERE description IS NOT NULL"))


def describe(db: Db, class_id: int, description: str | None) -> None:
    db.execute("UPDATE classes SET description = ? WHERE id = ?", (description, class_id))


def note_listed(db: Db, class_id: int, description: str) -> bool:
    """Whether it differs from the description that the class was last listed with."""
    sql = """UPDATE classes SET listed_description = :new
        WHERE id = :id AND listed_description IS NOT :new"""
    return bool(db.execute(sql, {"id": class_id, "new": description}).rowcount)


def merge(db: Db, gone: int, kept: int) -> None:
    db.execute("UPDATE classes SET merged_into = ? WHERE ? IN (id, merged_into)", (kept, gone))
