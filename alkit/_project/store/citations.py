"""A screening project's records: what duplicates are found by, and the file that each came in."""

from collections.abc import Iterator
from typing import NamedTuple

from alkit._project.store.file import Db, one
from alkit._project.store.items import WORDS

_RECORDS = (
    "SELECT i.id, text_id, text, fields, source FROM citations c JOIN items i ON i.id = item_id"
)
_DUPLICATES = "FROM items i CROSS JOIN texts t ON t.id = i.text_id WHERE i.id != t.item_id"
# Hundreds of records may be called "Editorial", and comparing them all would take too long.
_MOST_COMPARED = 200


class Stored(NamedTuple):
    item_id: int
    text_id: int
    text: str
    fields: str | None
    source: int


class Searched(NamedTuple):
    """A paper. It is `cited_as` the DOIs and the authors of all its records."""

    text_id: int
    item_id: int
    text: str
    class_id: int | None
    cited_as: str


def put(
    db: Db,
    item_id: int,
    doi: str,
    title: str,
    year: str,
    authors: str,
    fingerprint: int,
    source: int,
) -> None:
    """A row that is updated stays with the file that it first came in."""
    sql = "SELECT source, parted FROM citations WHERE item_id = ?"
    kept = db.execute(sql, (item_id,)).fetchone() or (source, False)
    row = (item_id, doi, title, year, authors, fingerprint, *kept)
    db.execute("REPLACE INTO citations VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)


def get(db: Db, item_id: int) -> Stored:
    return Stored(*db.execute(f"{_RECORDS} WHERE item_id = ?", (item_id,)).fetchone())


def of_text(db: Db, text_id: int) -> list[Stored]:
    rows = db.execute(f"{_RECORDS} WHERE text_id = ? ORDER BY i.id", (text_id,))
    return [Stored(*row) for row in rows]


def of_source(db: Db, source: int) -> list[Stored]:
    rows = db.execute(f"{_RECORDS} WHERE source = ? ORDER BY item_id", (source,))
    return [Stored(*row) for row in rows]


def equal_to(db: Db, fingerprint: int) -> list[Stored]:
    rows = db.execute(f"{_RECORDS} WHERE c.fingerprint = ? ORDER BY item_id", (fingerprint,))
    return [Stored(*row) for row in rows]


def candidates(db: Db, doi: str, title: str, year: str) -> list[Stored]:
    """Those that might be the same paper, likeliest first."""
    rows = db.execute(
        f"{_RECORDS} WHERE (doi = :doi AND doi != '') OR (title = :title"
        " AND '' IN (doi, :doi) AND (year = :year OR '' IN (year, :year)))"
        f" ORDER BY doi != :doi, title != :title, item_id LIMIT {_MOST_COMPARED}",
        {"doi": doi, "title": title, "year": year},
    )
    return [Stored(*row) for row in rows]


def searched(db: Db, text_id: int | None = None) -> Iterator[Searched]:
    """Every paper, or one. A conflict has no class."""
    rows = db.execute(
        "SELECT t.id, i.id, text, iif(disputed, NULL, class_id),"
        " (SELECT group_concat(doi || ' ' || authors, ' ') FROM items m"
        " CROSS JOIN citations c ON c.item_id = m.id WHERE m.text_id = t.id)"
        f" FROM texts t {WORDS} WHERE i.text_id = t.id AND coalesce(t.id = ?, TRUE) ORDER BY t.id",
        (text_id,),
    )
    return map(Searched._make, rows)


def duplicates(db: Db, limit: int = -1, offset: int = 0) -> Iterator[tuple[int, int]]:
    """Each item that is not screened, and the one that stands for it."""
    sql = f"SELECT i.id, t.item_id {_DUPLICATES} ORDER BY 2, 1 LIMIT ? OFFSET ?"
    return db.execute(sql, (limit, offset))


def count_duplicates(db: Db) -> int:
    return int(one(db, f"SELECT count(*) {_DUPLICATES}"))


def count_by_source(db: Db) -> dict[int, int]:
    return dict(db.execute("SELECT source, count(*) FROM citations GROUP BY 1"))


def places(db: Db) -> dict[int, tuple[int, int, int]]:
    """For each item: its text, the item that is shown for that text, and its source."""
    rows = db.execute(
        "SELECT i.id, t.id, t.item_id, source FROM citations c"
        " CROSS JOIN items i ON i.id = c.item_id CROSS JOIN texts t ON t.id = i.text_id"
    )
    return {item_id: (text_id, shown, source) for item_id, text_id, shown, source in rows}


def dois_and_years(db: Db, text_id: int) -> tuple[set[str], set[str]]:
    sql = "SELECT doi, year FROM items i CROSS JOIN citations ON item_id = i.id WHERE text_id = ?"
    rows = db.execute(sql, (text_id,)).fetchall()
    return {doi for doi, _ in rows if doi}, {year for _, year in rows if year}


def mark_parted(db: Db, item_id: int) -> None:
    db.execute("UPDATE citations SET parted = 1 WHERE item_id = ?", (item_id,))


def parted_unread(db: Db) -> list[tuple[int, int]]:
    """The text and the item of each record that was parted from another and has no label yet."""
    return db.execute(
        "SELECT DISTINCT t.id, t.item_id FROM citations c CROSS JOIN items i ON i.id = c.item_id"
        " CROSS JOIN texts t ON t.id = i.text_id WHERE parted AND class_id IS NULL"
    ).fetchall()
