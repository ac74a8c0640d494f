"""Imported rows. Copies of a text are several items."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from alkit._project.store.file import Db, one

# Joins a query on `texts t` to the item that holds the text's words.
WORDS = "CROSS JOIN items i ON i.id = t.item_id"
_WORDS_IN_SQL = 8


def add(
    db: Db, item_id: int, text_id: int, fingerprint: int, text: str, fields: str | None
) -> None:
    row = (item_id, text_id, fingerprint, text, fields)
    db.execute("INSERT INTO items VALUES (?, ?, ?, ?, ?)", row)


def count(db: Db) -> int:
    return int(one(db, "SELECT coalesce(max(id), 0) FROM items"))


def count_equal(db: Db, text_id: int, fingerprint: int) -> int:
    sql = "SELECT count(*) FROM items WHERE text_id = ? AND fingerprint = ?"
    return int(one(db, sql, text_id, fingerprint))


def text_id(db: Db, item_id: int) -> int | None:
    found: int | None = one(db, "SELECT text_id FROM items WHERE id = ?", item_id)
    return found


def words(db: Db, text_ids: Sequence[int]) -> list[str]:
    sql = f"SELECT t.id, text FROM texts t {WORDS} WHERE t.id IN (SELECT value FROM json_each(?))"
    found = dict(db.execute(sql, (json.dumps(text_ids),)))
    return [found[each] for each in text_ids]


def fields(db: Db, text_ids: Sequence[int]) -> list[dict[str, Any]]:
    """Each text's other fields. Of its copies, the first speaks."""
    sql = f"SELECT t.id, fields FROM texts t {WORDS} WHERE t.id IN (SELECT value FROM json_each(?))"
    found = dict(db.execute(sql, (json.dumps(text_ids),)))
    return [json.loads(found[each] or "{}") for each in text_ids]


def labeled(db: Db) -> Iterator[tuple[int, int]]:
    """The id and class of each item that has a label."""
    return db.execute(
        "SELECT i.id, class_id FROM texts t CROSS JOIN items i ON i.text_id = t.id"
        " WHERE class_id > 0 ORDER BY +i.id"
    )


def stream(db: Db) -> Iterator[tuple[Any, ...]]:
    """Each item's id, text, class, annotator, role and other fields, in import order."""
    return db.execute(
        "SELECT i.id, text, class_id, annotator, role, fields"
        " FROM items i CROSS JOIN texts t ON t.id = i.text_id ORDER BY i.id"
    )


def that_may_hold(db: Db, wanted: Sequence[str]) -> Iterator[tuple[int, str, int | None]]:
    """SQLite folds the case of ASCII only, so it rules out only texts that are all ASCII."""
    sieve = sorted(wanted, key=len, reverse=True)[:_WORDS_IN_SQL]
    holds = " AND ".join(["instr(lower(text), ?)"] * len(sieve))
    return db.execute(
        f"SELECT i.id, text, class_id FROM texts t {WORDS}"
        f" WHERE length(text) != length(CAST(text AS BLOB)) OR {holds} ORDER BY t.id",
        sieve,
    )
