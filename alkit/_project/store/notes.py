"""What each screener wrote about a record."""

from collections.abc import Iterator

from alkit._project.store.file import Db


def put(db: Db, text_id: int, annotator: str, note: str) -> None:
    db.execute("DELETE FROM notes WHERE text_id = ? AND annotator = ?", (text_id, annotator))
    if note:
        db.execute("INSERT INTO notes VALUES (?, ?, ?)", (text_id, annotator, note))


def of_text(db: Db, text_id: int) -> dict[str, str]:
    return dict(db.execute("SELECT annotator, note FROM notes WHERE text_id = ?", (text_id,)))


def stream(db: Db) -> Iterator[tuple[int, str, str]]:
    return db.execute("SELECT text_id, annotator, note FROM notes ORDER BY 1, 2")
