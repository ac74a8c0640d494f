"""Which texts were answered in their turn, and in what order the labels came."""

from typing import NamedTuple

from alkit._project.store.file import Db

_FROM_LEASES = (
    "INSERT OR IGNORE INTO readings SELECT text_id, annotator, seat, batch, turn, revision, ?"
    " FROM leases l WHERE NOT EXISTS (SELECT 1 FROM events WHERE text_id = l.text_id)"
)


class Reading(NamedTuple):
    """A text that has a label. It has a turn and a revision if it was handed out unasked for."""

    class_id: int
    disputed: bool
    imported: bool
    turn: int | None
    revision: int | None


def note(db: Db, text_id: int) -> None:
    """Before an answer is added. Only the first counts, so a skipped text keeps its place."""
    db.execute(f"{_FROM_LEASES} AND text_id = ?", (False, text_id))


def note_passed_over(db: Db) -> None:
    """Leaving a text blank while answering later ones skips it, also once the lease has ended."""
    db.execute(
        f"{_FROM_LEASES} AND turn < (SELECT max(turn) FROM readings r"
        " WHERE (r.annotator, r.seat, r.batch) = (l.annotator, l.seat, l.batch))",
        (True,),
    )


def in_order(db: Db) -> list[Reading]:
    rows = db.execute(
        "SELECT t.class_id, disputed, source = 'import', turn, revision FROM texts t"
        " CROSS JOIN events e ON e.id = (SELECT min(id) FROM events WHERE text_id = t.id)"
        " LEFT JOIN readings r ON r.text_id = t.id AND role = 'picked'"
        " WHERE t.class_id > 0 AND role != 'retired' ORDER BY +e.id"
    )
    return [Reading(*row) for row in rows]


def passed_over(db: Db) -> list[tuple[int, int]]:
    """The text and the item of each that was passed over and still has no label."""
    return db.execute(
        "SELECT t.id, item_id FROM readings INDEXED BY readings_passed"
        " CROSS JOIN texts t ON t.id = text_id"
        " WHERE passed AND class_id IS NULL AND role != 'retired'"
    ).fetchall()
