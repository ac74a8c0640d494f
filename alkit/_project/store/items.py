"""Imported rows. Copies of a text are several items."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from alkit._project.store.file import Db, one

# Joins a query on `texts t` to the item that holds the text's words.
WORDS = "CROSS JOIN items i ON i.id = t.item_id"
_WORDS_IN_SQL = 8
_COLUMNS = "id, text_id, fingerprint, text, fields, own_id"
_INSERT = f"INSERT INTO items ({_COLUMNS}) VALUES"


class Stored(NamedTuple):
    """The fingerprint is of the row as it first came, and outlasts any update."""

    id: int
    text_id: int
    fingerprint: int
    text: str
    fields: str | None
    own_id: str | None = None

    @property
    def vote(self) -> int:
        """Which vote an item with an id has among its text's imported labels."""
        return self.fingerprint ^ 1


def add(db: Db, item: Stored) -> None:
    if item.own_id is None:  # sqlite3 is slow to bind None.
        db.execute(f"{_INSERT} (?, ?, ?, ?, ?, NULL)", item[:-1])
    else:
        db.execute(f"{_INSERT} (?, ?, ?, ?, ?, ?)", item)


def update(db: Db, item_id: int, text_id: int, text: str, fields: str) -> None:
    sql = "UPDATE items SET text_id = ?, text = ?, fields = ? WHERE id = ?"
    db.execute(sql, (text_id, text, fields, item_id))


def set_own_ids(db: Db, pairs: Iterable[tuple[str, int]]) -> None:
    db.executemany("UPDATE items SET own_id = ? WHERE id = ?", pairs)


def with_own_id(db: Db, own_id: str) -> Stored | None:
    row = db.execute(f"SELECT {_COLUMNS} FROM items WHERE own_id = ?", (own_id,)).fetchone()
    return None if row is None else Stored(*row)


def with_text(db: Db, text_id: int) -> Iterator[Stored]:
    sql = f"SELECT {_COLUMNS} FROM items WHERE text_id = ?"
    return (Stored(*row) for row in db.execute(sql, (text_id,)))


def texts_after(db: Db, item_id: int) -> set[int]:
    """The ids of the texts that later items hold."""
    return {found for (found,) in db.execute("SELECT text_id FROM items WHERE id > ?", (item_id,))}


def first(db: Db, limit: int) -> list[Stored]:
    sql = f"SELECT {_COLUMNS} FROM items ORDER BY id LIMIT ?"
    return [Stored(*row) for row in db.execute(sql, (limit,))]


def first_of(db: Db, text_id: int) -> int | None:
    item_id: int | None = one(db, "SELECT min(+id) FROM items WHERE text_id = ?", text_id)
    return item_id


def all_fields(db: Db) -> Iterator[tuple[int, str]]:
    return db.execute("SELECT id, fields FROM items WHERE fields IS NOT NULL ORDER BY id")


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
    """Each item's id, text, class, annotator, role, if its label was carried, and its fields."""
    return db.execute(
        "SELECT i.id, text, class_id, annotator, role, carried, fields"
        " FROM items i CROSS JOIN texts t ON t.id = i.text_id ORDER BY i.id"
    )


def that_may_hold(db: Db, wanted: Sequence[str]) -> Iterator[tuple[int, str, int | None]]:
    """SQLite folds the case of ASCII only, so it rules out only texts that are all ASCII."""
    sieve = sorted(wanted, key=len, reverse=True)[:_WORDS_IN_SQL]
    holds = " AND ".join(["instr(lower(text), ?)"] * len(sieve))
    return db.execute(
        f"SELECT i.id, text, class_id FROM texts t {WORDS}"
        f" WHERE (length(text) != length(CAST(text AS BLOB)) OR {holds}) AND i.text_id = t.id"
        " ORDER BY t.id",
        sieve,
    )


def move(db: Db, item_id: int, text_id: int) -> None:
    db.execute("UPDATE items SET text_id = ? WHERE id = ?", (text_id, item_id))


def fingerprints(db: Db, text_id: int) -> set[int]:
    rows = db.execute("SELECT fingerprint FROM items WHERE text_id = ?", (text_id,))
    return {fingerprint for (fingerprint,) in rows}
