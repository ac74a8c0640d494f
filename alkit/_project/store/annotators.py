"""The spelling by which each person is known."""

from alkit._project.store.file import Db, one


def spelling(db: Db, key: str) -> str | None:
    name: str | None = one(db, "SELECT name FROM annotators WHERE key = ?", key)
    return name


def add(db: Db, key: str, name: str) -> None:
    db.execute("INSERT OR IGNORE INTO annotators VALUES (?, ?)", (key, name))
