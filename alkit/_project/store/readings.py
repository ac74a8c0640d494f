"""Which texts were answered in their turn, and in what order the labels came."""

from typing import NamedTuple

from alkit._project.store.file import Db
from alkit._project.store.leases import Holder
from alkit._project.store.texts import UNLEASED

# Why a text was left behind: its holder answered later ones, or only other people did.
# One that was put back is left behind only once a later one has a label.
_BY_HOLDER, _BY_OTHERS, _PUT_BACK = 1, 2, 3
_UNDECIDED = (
    "SELECT t.id, item_id FROM readings INDEXED BY readings_passed"
    " CROSS JOIN texts t ON t.id = text_id WHERE passed AND class_id IS NULL AND role != 'retired'"
)
_LEFT_BEHIND = (
    f"{_UNDECIDED} AND (passed != {_PUT_BACK} OR turn < (SELECT max(turn) FROM readings"
    " CROSS JOIN texts later ON later.id = text_id WHERE later.class_id IS NOT NULL))"
)
_STILL_OUT = f"passed != {_BY_HOLDER} AND NOT {UNLEASED}"
# An imported label that was taken back leaves its text as if nobody had answered it.
_ANSWERS = (
    "FROM events a WHERE kind != 'undo' AND NOT (source = 'import'"
    " AND EXISTS (SELECT 1 FROM events u WHERE u.text_id = a.text_id AND u.undoes = a.id))"
)
_FROM_LEASES = (
    "INSERT OR IGNORE INTO readings SELECT text_id, annotator, seat, batch, turn, revision, ?"
    f" FROM leases l WHERE NOT EXISTS (SELECT 1 {_ANSWERS} AND text_id = l.text_id)"
)


class Reading(NamedTuple):
    """A text that has a label. It has a turn and a revision if it was handed out unasked for."""

    text_id: int
    class_id: int
    disputed: bool
    imported: bool
    event: int
    turn: int | None
    revision: int | None


def note(db: Db, text_id: int) -> None:
    """Before an answer is added. Only the first counts, so a skipped text keeps its place."""
    db.execute(f"{_FROM_LEASES} AND text_id = ?", (False, text_id))


def note_passed_over(db: Db) -> None:
    """A text is left behind once later ones are answered, also after its lease has ended.

    It was the likelier to be relevant, so a run of later ones says nothing about it.
    """
    db.execute(
        f"{_FROM_LEASES} AND turn < (SELECT max(turn) FROM readings r"
        " WHERE (r.annotator, r.seat, r.batch) = (l.annotator, l.seat, l.batch))",
        (_BY_HOLDER,),
    )
    db.execute(f"{_FROM_LEASES} AND turn < (SELECT max(turn) FROM readings)", (_BY_OTHERS,))


def note_undone(db: Db, text_id: int) -> None:
    """It keeps its place, so no run may go on without it."""
    sql = "UPDATE readings SET passed = ? WHERE text_id = ? AND NOT passed"
    db.execute(sql, (_PUT_BACK, text_id))


def note_breaking_off(db: Db, holder: Holder) -> None:
    """Before leases end. Someone who was reading may have stopped because the next was hard."""
    theirs = "(annotator, seat, batch) = (?, ?, ?)"
    db.execute(
        f"{_FROM_LEASES} AND turn = (SELECT min(turn) FROM leases WHERE {theirs})"
        f" AND {theirs} AND EXISTS (SELECT 1 FROM readings WHERE {theirs})",
        (_PUT_BACK, *holder, *holder, *holder),
    )


def put_back(db: Db) -> list[int]:
    """The texts that were undone or broken off at, and still lack a label."""
    rows = db.execute(f"{_UNDECIDED} AND passed = {_PUT_BACK} ORDER BY +turn")
    return [text_id for text_id, _ in rows]


def in_order(db: Db) -> list[Reading]:
    rows = db.execute(
        "SELECT t.id, t.class_id, disputed, source = 'import', e.id, turn, revision FROM texts t"
        f" CROSS JOIN events e ON e.id = (SELECT min(id) {_ANSWERS} AND text_id = t.id)"
        " LEFT JOIN readings r ON r.text_id = t.id AND role = 'picked'"
        " WHERE t.class_id > 0 AND role != 'retired' ORDER BY +e.id"
    )
    return [Reading(*row) for row in rows]


def passed_over(db: Db) -> list[tuple[int, int]]:
    """The text and the item of each that was left behind and that nobody is about to answer."""
    return db.execute(f"{_LEFT_BEHIND} AND NOT ({_STILL_OUT}) ORDER BY +turn").fetchall()


def still_out(db: Db) -> dict[int, float]:
    """The items that someone holds while others have gone on to later ones, and until when."""
    return dict(
        db.execute(
            "SELECT item_id, (SELECT max(expires) FROM leases WHERE text_id = held.id)"
            f" FROM ({_LEFT_BEHIND} AND {_STILL_OUT}) held"
        )
    )
