"""Labels that a model doubts. One stays listed until it is changed or reviewed."""

from collections.abc import Iterable, Iterator

from alkit._project.store.file import Db, one
from alkit._project.store.items import WORDS

_OPEN = (
    f"FROM suspects s CROSS JOIN texts t ON t.id = s.text_id AND t.class_id = s.class_id {WORDS}"
    " WHERE role = 'picked' AND NOT EXISTS (SELECT 1 FROM standing"
    "  WHERE text_id = t.id AND (kind = 'settle' OR source = 'decision'))"
)


def replace(db: Db, found: Iterable[tuple[int, int, int, float]]) -> None:
    """Each is a text's id, its class, the likelier class and a score."""
    db.execute("DELETE FROM suspects")
    db.executemany("INSERT INTO suspects VALUES (?, ?, ?, ?)", found)


def count(db: Db) -> int:
    return int(one(db, f"SELECT count(*) {_OPEN}"))


def likeliest(db: Db, limit: int) -> Iterator[tuple[int, str, int, int]]:
    """The item's id, the words, the class and the likelier class."""
    sql = f"SELECT i.id, text, t.class_id, suggestion {_OPEN} ORDER BY score DESC LIMIT ?"
    return db.execute(sql, (limit,))
