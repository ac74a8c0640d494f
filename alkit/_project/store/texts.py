"""Distinct texts, each with its role and the label that stands. Ids have no gaps."""

from typing import NamedTuple

from alkit._project.store.file import Db, one
from alkit._project.store.items import WORDS

# Conditions on `texts t`. The second takes an annotator.
UNLEASED = "NOT EXISTS (SELECT 1 FROM leases l WHERE l.text_id = t.id)"
ANSWERS = "FROM answers a WHERE a.text_id = t.id"
_OPEN_TO = f"{UNLEASED} AND NOT EXISTS (SELECT 1 {ANSWERS} AND a.annotator = ?)"
_NOW_PICKED = "role = CASE role WHEN 'free' THEN 'picked' ELSE role END"


class Text(NamedTuple):
    id: int
    key: bytes
    item_id: int
    role: str
    class_id: int | None


class Labeled(NamedTuple):
    id: int
    key: bytes
    item_id: int
    text: str
    class_id: int


def add(db: Db, text_id: int, key: bytes, item_id: int, role: str) -> None:
    row = (text_id, key, item_id, role)
    db.execute("INSERT INTO texts (id, key, item_id, role) VALUES (?, ?, ?, ?)", row)


def set_label(
    db: Db, text_id: int, class_id: int | None, annotator: str | None, disputed: bool
) -> None:
    sql = f"UPDATE texts SET class_id = ?, annotator = ?, disputed = ?, {_NOW_PICKED} WHERE id = ?"
    db.execute(sql, (class_id, annotator, disputed, text_id))


def change_role(db: Db, text_id: int, old: str, new: str) -> None:
    db.execute("UPDATE texts SET role = ? WHERE id = ? AND role = ?", (new, text_id, old))


def mark_shown(db: Db, text_id: int, overlap: bool) -> None:
    db.execute(f"UPDATE texts SET overlap = ?, {_NOW_PICKED} WHERE id = ?", (overlap, text_id))


def get(db: Db, text_id: int) -> Text:
    sql = "SELECT id, key, item_id, role, class_id FROM texts WHERE id = ?"
    return Text(*db.execute(sql, (text_id,)).fetchone())


def with_key(db: Db, key: bytes) -> int | None:
    text_id: int | None = one(db, "SELECT id FROM texts WHERE key = ?", key)
    return text_id


def count(db: Db) -> int:
    return int(one(db, "SELECT coalesce(max(id), 0) FROM texts"))


def count_in(db: Db, role: str, last_id: int = 2**62) -> int:
    return int(one(db, "SELECT count(*) FROM texts WHERE role = ? AND +id <= ?", role, last_id))


def count_labeled(db: Db) -> int:
    return int(one(db, "SELECT count(*) FROM texts WHERE class_id IS NOT NULL"))


def count_by_class(db: Db) -> dict[int, int]:
    sql = "SELECT class_id, count(*) FROM texts WHERE class_id IS NOT NULL GROUP BY 1"
    return dict(db.execute(sql))


def count_disputed(db: Db) -> int:
    return int(one(db, "SELECT count(*) FROM texts WHERE disputed"))


def any_credited(db: Db) -> bool:
    return bool(one(db, "SELECT 1 FROM texts WHERE class_id IS NOT NULL AND annotator != ''"))


def labels(db: Db, role: str) -> dict[int, int]:
    sql = "SELECT id, class_id FROM texts WHERE role = ? AND class_id IS NOT NULL"
    return dict(db.execute(sql, (role,)))


def labeled(db: Db, role: str, limit: int = -1) -> list[Labeled]:
    """With their words, in the keys' random order."""
    rows = db.execute(
        f"SELECT t.id, key, i.id, text, class_id FROM texts t {WORDS}"
        " WHERE role = ? AND class_id IS NOT NULL ORDER BY key LIMIT ?",
        (role, limit),
    )
    return [Labeled(*row) for row in rows]


def disputed(db: Db, limit: int) -> list[Labeled]:
    sql = f"SELECT t.id, key, i.id, text, class_id FROM texts t {WORDS} WHERE disputed LIMIT ?"
    return [Labeled(*row) for row in db.execute(sql, (limit,))]


def touched_by_merge(db: Db, gone: int) -> list[int]:
    rows = db.execute(
        "SELECT text_id FROM answers WHERE class_id = :gone"
        " UNION SELECT id FROM texts WHERE class_id = :gone"
        " UNION SELECT id FROM texts WHERE disputed",
        {"gone": gone},
    )
    return [text_id for (text_id,) in rows]


def withheld(db: Db) -> list[int]:
    """Those that are retired, out with someone, or skipped."""
    rows = db.execute(
        "SELECT id FROM texts WHERE role = 'retired' UNION"
        " SELECT id FROM (SELECT text_id FROM leases"
        "  UNION SELECT text_id FROM answers WHERE class_id IS NULL)"
        " CROSS JOIN texts ON id = text_id WHERE role = 'picked'"
    )
    return [text_id for (text_id,) in rows]


def is_open_to(db: Db, text_id: int, annotator: str) -> bool:
    return bool(one(db, f"SELECT 1 FROM texts t WHERE id = ? AND {_OPEN_TO}", text_id, annotator))


def unlabeled(db: Db, role: str, annotator: str, *, last: bool = False) -> int | None:
    """The first or the last, by key, that the annotator may be given."""
    text_id: int | None = one(
        db,
        f"SELECT id FROM texts t WHERE role = ? AND class_id IS NULL AND {_OPEN_TO}"
        f" ORDER BY key {'DESC' if last else 'ASC'} LIMIT 1",
        role,
        annotator,
    )
    return text_id


def for_second_opinion(db: Db, annotator: str) -> int | None:
    db.execute(  # So that the search below stays short.
        f"UPDATE texts AS t SET overlap = 0 WHERE overlap"
        f" AND (SELECT count(a.class_id) {ANSWERS}) > 1"
    )
    text_id: int | None = one(
        db,
        "SELECT id FROM texts t INDEXED BY texts_overlapping"
        f" WHERE overlap AND t.annotator != '' AND {_OPEN_TO} LIMIT 1",
        annotator,
    )
    return text_id
