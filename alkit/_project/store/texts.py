"""Distinct texts, each with its role and the label that stands. Ids have no gaps.

A text that no item holds any more is retired. It keeps its id and its events, and is in no pool.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

from alkit._project.store import settings
from alkit._project.store.file import Db, one
from alkit._project.store.items import WORDS

# Conditions on `texts t`. The second takes an annotator.
UNLEASED = "NOT EXISTS (SELECT 1 FROM leases l WHERE l.text_id = t.id AND NOT l.lapsed)"
ANSWERS = "FROM answers a WHERE a.text_id = t.id"
_OPEN_TO = f"{UNLEASED} AND NOT EXISTS (SELECT 1 {ANSWERS} AND a.annotator = ?)"
# For two people, and labelled by one. A skip is no opinion.
READ_ONCE = f"overlap AND t.class_id IS NOT NULL AND (SELECT count(a.class_id) {ANSWERS}) < 2"
_EVENTS = "FROM events e WHERE e.text_id = t.id"
_SKIPPED_SINCE = (
    f"(SELECT max(e.id) {_EVENTS} AND e.annotator = a.annotator)"
    f" > (SELECT min(e.id) {_EVENTS} AND e.class_id IS NOT NULL)"
)
_OWED_BY = (
    f"t.class_id IS NOT NULL AND {UNLEASED} AND NOT EXISTS (SELECT 1 {ANSWERS}"
    f" AND a.annotator = ? AND (a.class_id IS NOT NULL OR {_SKIPPED_SINCE}))"
)
# A label that was given to other words trains, but to the audit it is no answer.
_CHECKED = "CASE WHEN NOT carried THEN class_id END"
_TEXTS = f"SELECT id, key, item_id, role, {_CHECKED} FROM texts"
_ROWS = f"SELECT t.id, i.id, text, class_id FROM texts t {WORDS}"
_CHECKED_ROWS = _ROWS.replace("class_id", _CHECKED)
_IN_POOL = "role != 'retired'"
_NOW_PICKED = "role = CASE role WHEN 'free' THEN 'picked' ELSE role END"


class Text(NamedTuple):
    id: int
    key: bytes
    item_id: int
    role: str
    class_id: int | None

    @property
    def chance(self) -> float:
        """Its draw, from 0 to 1, for being labelled by two people."""
        return int.from_bytes(self.key[-4:]) / 2**32


class Row(NamedTuple):
    id: int
    item_id: int
    text: str
    class_id: int | None


def add(db: Db, text_id: int, key: bytes, item_id: int) -> None:
    values = text_id, bytearray(key), item_id  # sqlite3 is slow to bind bytes.
    db.execute("INSERT INTO texts (id, key, item_id) VALUES (?, ?, ?)", values)


def set_label(
    db: Db, text_id: int, class_id: int | None, annotator: str | None, disputed: bool, carried: bool
) -> bool:
    """False for a retired text, which has no label whatever was said of it."""
    sql = f"""UPDATE texts SET class_id = ?, annotator = ?, disputed = ?, carried = ?, {_NOW_PICKED}
        WHERE id = ? AND {_IN_POOL}"""
    return bool(db.execute(sql, (class_id, annotator, disputed, carried, text_id)).rowcount)


def retire(db: Db, text_id: int) -> None:
    db.execute(
        "UPDATE texts SET role = 'retired', class_id = NULL, annotator = NULL, disputed = 0,"
        " carried = 0, overlap = 0 WHERE id = ?",
        (text_id,),
    )


def hold(db: Db, text_id: int, item_id: int) -> None:
    """Name the item that holds the text's words."""
    db.execute("UPDATE texts SET item_id = ? WHERE id = ?", (item_id, text_id))


def revive(db: Db, text_id: int, item_id: int) -> bool:
    """Whether the text was retired."""
    sql = "UPDATE texts SET role = 'free', item_id = ? WHERE id = ? AND role = 'retired'"
    return bool(db.execute(sql, (item_id, text_id)).rowcount)


def set_role(db: Db, text_ids: Sequence[int], role: str) -> None:
    sql = "UPDATE texts SET role = ? WHERE id IN (SELECT value FROM json_each(?))"
    db.execute(sql, (role, json.dumps(text_ids)))


def mark_shown(db: Db, text_id: int, overlap: bool) -> None:
    db.execute(f"UPDATE texts SET overlap = ?, {_NOW_PICKED} WHERE id = ?", (overlap, text_id))


def get(db: Db, text_id: int) -> Text:
    return Text(*db.execute(f"{_TEXTS} WHERE id = ?", (text_id,)).fetchone())


def label_of(db: Db, text_id: int) -> int | None:
    class_id: int | None = one(db, "SELECT class_id FROM texts WHERE id = ?", text_id)
    return class_id


def in_role(db: Db, role: str) -> list[Text]:
    return [Text(*row) for row in db.execute(f"{_TEXTS} WHERE role = ?", (role,))]


def ids_in(db: Db, role: str) -> list[int]:
    return [text.id for text in in_role(db, role)]


def lowest(db: Db, size: int) -> list[int]:
    """The ids of the lowest keys, in order."""
    sql = f"SELECT id FROM texts WHERE {_in_pool(db)} ORDER BY key LIMIT ?"
    return [text_id for (text_id,) in db.execute(sql, (size,))]


def nth_key(db: Db, n: int) -> bytes:
    sql = f"SELECT key FROM texts WHERE {_in_pool(db)} ORDER BY key LIMIT 1 OFFSET ?"
    return bytes(one(db, sql, n - 1))


def _in_pool(db: Db) -> str:
    """Most projects have no retired text, and the keys' index alone then answers."""
    return _IN_POOL if count_in(db, "retired") else "TRUE"


def after_audit(db: Db, last_key: bytes, limit: int = -1) -> list[Text]:
    """Those that the audit has not reached, in order, up to a key."""
    reached = one(db, "SELECT coalesce(max(+key), x'') FROM texts WHERE role = 'audit'")
    sql = f"{_TEXTS} WHERE key > ? AND key <= ? AND {_IN_POOL} ORDER BY key LIMIT ?"
    return [Text(*row) for row in db.execute(sql, (reached, last_key, limit))]


def with_key(db: Db, key: bytes) -> int | None:
    text_id: int | None = one(db, "SELECT id FROM texts WHERE key = ?", key)
    return text_id


def last_id(db: Db) -> int:
    return int(one(db, "SELECT coalesce(max(id), 0) FROM texts"))


def count(db: Db, after: int = 0) -> int:
    """The size of the pool, or of the part that came after a text."""
    sql = "SELECT count(*) FROM texts WHERE role = 'retired' AND +id > ?"
    return last_id(db) - after - int(one(db, sql, after))


def edition(db: Db) -> int:
    """A number that rises whenever a text joins or leaves the pool."""
    return last_id(db) + int(settings.get(db, "pool_edits", 0))


def count_carried(db: Db) -> int:
    return int(one(db, "SELECT count(*) FROM texts WHERE carried"))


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
    """With their words, in the keys' random order. A label that was carried over is left out."""
    sql = f"{_CHECKED_ROWS} WHERE role = ? ORDER BY +key"
    return [Row(*row) for row in db.execute(sql, (role,))]


def training_rows(db: Db, limit: int) -> list[Row]:
    sql = f"{_ROWS} WHERE role = 'picked' AND class_id > 0 ORDER BY +key LIMIT ?"
    return [Row(*row) for row in db.execute(sql, (limit,))]


def disputed(db: Db, limit: int) -> list[Row]:
    return [Row(*row) for row in db.execute(f"{_ROWS} WHERE disputed LIMIT ?", (limit,))]


def touched_by_merge(db: Db, gone: Sequence[int]) -> list[int]:
    is_gone = "class_id IN (SELECT value FROM json_each(:gone))"
    rows = db.execute(
        f"SELECT text_id FROM answers WHERE {is_gone}"
        f" UNION SELECT id FROM texts WHERE {is_gone} AND class_id IS NOT NULL"
        " UNION SELECT id FROM texts WHERE disputed",
        {"gone": json.dumps(gone)},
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


def unchecked(db: Db, role: str, annotator: str) -> int | None:
    """The first whose label was carried over, and that the annotator may be given."""
    text_id: int | None = one(
        db,
        "SELECT id FROM texts t INDEXED BY texts_carried"
        f" WHERE carried AND role = ? AND {_OPEN_TO} ORDER BY key LIMIT 1",
        role,
        annotator,
    )
    return text_id


def for_second_opinion(db: Db, annotator: str, *, owed: bool = False) -> int | None:
    """Where it is `owed`, neither a first label with no name nor an earlier skip lets one off."""
    db.execute(  # So that the search below stays short.
        f"UPDATE texts AS t SET overlap = 0 WHERE overlap"
        f" AND (SELECT count(a.class_id) {ANSWERS}) > 1"
    )
    is_theirs = _OWED_BY if owed else f"t.annotator != '' AND {_OPEN_TO}"
    text_id: int | None = one(
        db,
        "SELECT id FROM texts t INDEXED BY texts_overlapping"
        f" WHERE overlap AND {is_theirs} LIMIT 1",
        annotator,
    )
    return text_id


def awaiting_second_opinion(db: Db, other_than: str | None = None) -> dict[int, int]:
    """Each such text's item, unless the first opinion is that annotator's."""
    rows = db.execute(
        f"SELECT id, item_id FROM texts t INDEXED BY texts_overlapping WHERE {READ_ONCE}"
        " AND NOT disputed"
        f" AND NOT EXISTS (SELECT 1 {ANSWERS} AND a.annotator = ? AND a.class_id IS NOT NULL)",
        (other_than,),
    )
    return dict(rows)


def answered_once_at_most(db: Db) -> list[Text]:
    """Of those that have a label."""
    sql = f"{_TEXTS} t WHERE class_id IS NOT NULL AND (SELECT count(a.class_id) {ANSWERS}) < 2"
    return [Text(*row) for row in db.execute(sql)]


def draw_overlap_again(db: Db, share: float) -> None:
    """For the texts that are out, or were answered other than in a file from elsewhere."""
    rows = db.execute(
        f"{_TEXTS} WHERE {_IN_POOL} AND id IN (SELECT text_id FROM leases UNION SELECT text_id"
        " FROM events WHERE source = 'person' AND seat != 'export')"
    )
    drawn = [text.id for text in map(Text._make, rows) if text.chance < share]
    sql = "UPDATE texts SET overlap = id IN (SELECT value FROM json_each(?))"
    db.execute(sql, (json.dumps(drawn),))


def any_unlabeled_after(db: Db, text_id: int) -> bool:
    return bool(one(db, "SELECT 1 FROM texts WHERE id > ? AND +class_id IS NULL LIMIT 1", text_id))
