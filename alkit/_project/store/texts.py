"""Distinct texts, each with its role and the label that stands. Ids have no gaps."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from alkit._project.store.file import Db, one
from alkit._project.store.items import WORDS

# Conditions on `texts t`. The second takes an annotator.
UNLEASED = "NOT EXISTS (SELECT 1 FROM leases l WHERE l.text_id = t.id AND NOT l.lapsed)"
ANSWERS = "FROM answers a WHERE a.text_id = t.id"
_OPEN_TO = f"{UNLEASED} AND NOT EXISTS (SELECT 1 {ANSWERS} AND a.annotator = ?)"
_TEXTS = "SELECT id, key, item_id, role, class_id FROM texts"
_ROWS = f"SELECT t.id, i.id, text, class_id FROM texts t {WORDS}"
_NOW_PICKED = "role = CASE role WHEN 'free' THEN 'picked' ELSE role END"


class Text(NamedTuple):
    id: int
    key: bytes
    item_id: int
    role: str
    class_id: int | None


class Row(NamedTuple):
    id: int
    item_id: int
    text: str
    class_id: int | None


def add(db: Db, text_id: int, key: bytes, item_id: int) -> None:
    db.execute("INSERT INTO texts (id, key, item_id) VALUES (?, ?, ?)", (text_id, key, item_id))


def set_label(
    db: Db, text_id: int, class_id: int | None, annotator: str | None, disputed: bool
) -> None:
    sql = f"UPDATE texts SET class_id = ?, annotator = ?, disputed = ?, {_NOW_PICKED} WHERE id = ?"
    db.execute(sql, (class_id, annotator, disputed, text_id))


def set_role(db: Db, text_ids: Sequence[int], role: str) -> None:
    sql = "UPDATE texts SET role = ? WHERE id IN (SELECT value FROM json_each(?))"
    db.execute(sql, (role, json.dumps(text_ids)))


def mark_shown(db: Db, text_id: int, overlap: bool) -> None:
    db.execute(f"UPDATE texts SET overlap = ?, {_NOW_PICKED} WHERE id = ?", (overlap, text_id))


def get(db: Db, text_id: int) -> Text:
    return Text(*db.execute(f"{_TEXTS} WHERE id = ?", (text_id,)).fetchone())


def in_role(db: Db, role: str) -> list[Text]:
    return [Text(*row) for row in db.execute(f"{_TEXTS} WHERE role = ?", (role,))]


def ids_in(db: Db, role: str) -> list[int]:
    return [text.id for text in in_role(db, role)]


def lowest(db: Db, size: int) -> list[int]:
    """The ids of the lowest keys, in order."""
    return [i for (i,) in db.execute("SELECT id FROM texts ORDER BY key LIMIT ?", (size,))]


def nth_key(db: Db, n: int) -> bytes:
    return bytes(one(db, "SELECT key FROM texts ORDER BY key LIMIT 1 OFFSET ?", n - 1))


def after_audit(db: Db, last_key: bytes, limit: int = -1) -> list[Text]:
    """Those that the audit has not reached, in order, up to a key."""
    reached = one(db, "SELECT coalesce(max(+key), x'') FROM texts WHERE role = 'audit'")
    sql = f"{_TEXTS} WHERE key > ? AND key <= ? ORDER BY key LIMIT ?"
    return [Text(*row) for row in db.execute(sql, (reached, last_key, limit))]


def with_key(db: Db, key: bytes) -> int | None:
    text_id: int | None = one(db, "SELECT id FROM texts WHERE key = ?", key)
    return text_id


def count(db: Db) -> int:
    return int(one(db, "SELECT coalesce(max(id), 0) FROM texts"))


def count_in(db: Db, role: str) -> int:
    return int(one(db, "SELECT count(*) FROM texts WHERE role = ?", role))


def count_labeled_in(db: Db, role: str) -> int:
    return int(one(db, "SELECT count(*) FROM texts WHERE role = ? AND class_id > 0", role))


def count_answered(db: Db) -> int:
    return int(one(db, "SELECT count(*) FROM texts WHERE class_id IS NOT NULL"))


def count_labeled(db: Db) -> int:
    return int(one(db, "SELECT count(*) FROM texts WHERE class_id > 0"))


def count_by_class(db: Db) -> dict[int, int]:
    sql = "SELECT class_id, count(*) FROM texts WHERE class_id IS NOT NULL GROUP BY 1"
    return dict(db.execute(sql))


def count_disputed(db: Db) -> int:
    return int(one(db, "SELECT count(*) FROM texts WHERE disputed"))


def any_credited(db: Db) -> bool:
    return bool(one(db, "SELECT 1 FROM texts WHERE class_id IS NOT NULL AND annotator != ''"))


def labels(db: Db, role: str) -> dict[int, int]:
    sql = "SELECT id, class_id FROM texts WHERE role = ? AND class_id > 0"
    return dict(db.execute(sql, (role,)))


def any_without_class(db: Db) -> bool:
    return bool(one(db, "SELECT 1 FROM texts WHERE class_id = 0"))


def rows(db: Db, role: str) -> list[Row]:
    """With their words, in the keys' random order."""
    return [Row(*row) for row in db.execute(f"{_ROWS} WHERE role = ? ORDER BY +key", (role,))]


def training_rows(db: Db, limit: int) -> list[Row]:
    sql = f"{_ROWS} WHERE role = 'picked' AND class_id > 0 ORDER BY +key LIMIT ?"
    return [Row(*row) for row in db.execute(sql, (limit,))]


def disputed(db: Db, limit: int) -> list[Row]:
    return [Row(*row) for row in db.execute(f"{_ROWS} WHERE disputed LIMIT ?", (limit,))]


def touched_by_merge(db: Db, gone: int) -> list[int]:
    rows = db.execute(
        "SELECT text_id FROM answers WHERE class_id = :gone"
        " UNION SELECT id FROM texts WHERE class_id = :gone"
        " UNION SELECT id FROM texts WHERE disputed",
        {"gone": gone},
    )
    return [text_id for (text_id,) in rows]


def busy(db: Db) -> list[int]:
    """Those that are out with someone, or skipped."""
    sql = "SELECT text_id FROM leases UNION SELECT text_id FROM answers WHERE class_id IS NULL"
    return [text_id for (text_id,) in db.execute(sql)]


def set_aside(db: Db) -> list[int]:
    """Those that are held out, or fit no class."""
    sql = "SELECT id FROM texts WHERE role IN ('audit', 'earlier') OR class_id = 0"
    return [text_id for (text_id,) in db.execute(sql)]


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
