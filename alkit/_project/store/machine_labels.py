"""What each labeler said of each text."""

import json
from collections.abc import Iterable, Iterator, Sequence

from alkit._project.store import labelers, settings
from alkit._project.store.file import Db, one

_OF_POOL = (
    "FROM machine_labels m CROSS JOIN texts t ON t.id = m.text_id"
    " WHERE labeler = ? AND role != 'retired'"
)


def put(
    db: Db,
    name: str,
    origin: labelers.Origin,
    said: Iterable[tuple[int, int | None]],
    tokens: int = 0,
) -> None:
    """Each text's id, with its answer's or None."""
    labeler = labelers.charge(db, name, origin, tokens)
    db.executemany(
        """INSERT INTO machine_labels (labeler, text_id, answer) VALUES (?, ?, ?)
        ON CONFLICT (labeler, text_id) DO UPDATE SET answer = excluded.answer, tries = tries + 1""",
        ((labeler, text_id, answer) for text_id, answer in said),
    )
    _note_change(db)


def forget(db: Db, labeler: int) -> None:
    db.execute("DELETE FROM machine_labels WHERE labeler = ?", (labeler,))
    labelers.remove(db, labeler)
    _note_change(db)


def edition(db: Db) -> int:
    """A number that rises with every change."""
    return int(settings.get(db, "machine_edition", 0))


def _note_change(db: Db) -> None:
    settings.put(db, "machine_edition", edition(db) + 1)
    settings.advance(db)


def said(db: Db, labeler: int) -> Iterator[tuple[int, int | None]]:
    """Each text's id, and its answer's."""
    return db.execute("SELECT text_id, answer FROM machine_labels WHERE labeler = ?", (labeler,))


def tries_in_vain(db: Db, labeler: int) -> dict[int, int]:
    """How often it was asked about each text that it gave no label."""
    sql = "SELECT text_id, tries FROM machine_labels WHERE labeler = ? AND answer IS NULL"
    return dict(db.execute(sql, (labeler,)))


def said_of(db: Db, labeler: int, text_ids: Sequence[int]) -> Iterator[tuple[int, int | None]]:
    sql = """SELECT text_id, answer FROM machine_labels
        WHERE labeler = ? AND text_id IN (SELECT value FROM json_each(?))"""
    return db.execute(sql, (labeler, json.dumps(text_ids)))


def said_of_item(db: Db, labeler: int, item_id: int) -> int | None:
    """Nothing while the audit waits for a person's answer, which this would sway."""
    sql = f"""SELECT answer {_OF_POOL} AND m.text_id = (SELECT text_id FROM items WHERE id = ?)
        AND NOT (role = 'audit' AND (class_id IS NULL OR carried))"""
    answer: int | None = one(db, sql, labeler, item_id)
    return answer


def answers_to(db: Db, text_id: int) -> list[int]:
    """Those of every labeler."""
    sql = """SELECT answer FROM labelers CROSS JOIN machine_labels ON labeler = id
        WHERE text_id = ? AND answer"""
    return [answer for (answer,) in db.execute(sql, (text_id,))]


def counts(db: Db, labeler: int) -> list[tuple[int | None, int, int]]:
    """Each stored answer, how many texts of the pool have it, and how many of those no label."""
    sql = f"SELECT answer, count(*), sum(class_id IS NULL) {_OF_POOL} GROUP BY answer"
    return db.execute(sql, (labeler,)).fetchall()


def pool_by_key(db: Db) -> list[tuple[int, str, int | None]]:
    """Each text's id, role and label, in the audit's order."""
    sql = "SELECT id, role, class_id FROM texts WHERE role != 'retired' ORDER BY key"
    return db.execute(sql).fetchall()
