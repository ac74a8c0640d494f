"""Which texts were answered in their turn, and in what order the labels came."""

from typing import NamedTuple

from alkit._project.store.file import Db


class Reading(NamedTuple):
    """A text that has a label. It has a turn and a revision if it was handed out unasked for."""

    class_id: int
    disputed: bool
    imported: bool
    turn: int | None
    revision: int | None


def note(db: Db, text_id: int) -> None:
    """Before an answer is added. Only the first counts, so a skipped text keeps its place."""
    db.execute(
        "INSERT OR IGNORE INTO readings SELECT text_id, annotator, turn, revision FROM leases"
        " WHERE text_id = :id AND NOT EXISTS (SELECT 1 FROM events WHERE text_id = :id)",
        {"id": text_id},
    )


def in_order(db: Db) -> list[Reading]:
    rows = db.execute(
        "SELECT t.class_id, disputed, source = 'import', turn, revision FROM texts t"
        " CROSS JOIN events e ON e.id = (SELECT min(id) FROM events WHERE text_id = t.id)"
        " LEFT JOIN readings r ON r.text_id = t.id AND role = 'picked'"
        " WHERE t.class_id > 0 AND role != 'retired' ORDER BY +e.id"
    )
    return [Reading(*row) for row in rows]


def passed_over(db: Db) -> list[int]:
    """The items with no label that were skipped, or left blank while later ones were answered."""
    rows = db.execute(
        "SELECT item_id FROM texts WHERE +class_id IS NULL AND role != 'retired' AND id IN ("
        " SELECT text_id FROM answers WHERE class_id IS NULL UNION"
        " SELECT text_id FROM leases JOIN ("
        "  SELECT annotator, max(turn) AS last FROM readings GROUP BY 1"
        " ) USING (annotator) WHERE batch AND turn < last"
        ") ORDER BY 1"
    )
    return [item_id for (item_id,) in rows]
