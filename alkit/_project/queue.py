"""Handing out texts. Nothing here trains, and no step's time grows with the pool."""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import InputError
from alkit._contracts.inputs import is_whole
from alkit._learning.explanation import Span
from alkit._project import audit, settings
from alkit._project.answers import UNNAMED
from alkit._project.classes import Classes
from alkit._project.store import Db, one

LEASE_SECONDS = 30 * 60
BATCH_LEASE_SECONDS = 7 * 24 * 60 * 60

_UNLEASED = "NOT EXISTS (SELECT 1 FROM leases l WHERE l.text_id = t.id)"
_ANSWERS = "FROM answers a WHERE a.text_id = t.id"
_OPEN_TO = f"{_UNLEASED} AND NOT EXISTS (SELECT 1 {_ANSWERS} AND a.annotator = ?)"
# An audit text waits whether it has a label or not, because its turn is what retires it.
_WAITING = (
    "FROM queue q CROSS JOIN texts t ON t.id = q.text_id WHERE (role = 'audit' OR"
    f" role != 'retired' AND t.class_id IS NULL AND {_UNLEASED}"
    f" AND NOT EXISTS (SELECT 1 {_ANSWERS}))"
)


@dataclass(frozen=True)
class Item:
    """A text to label.

    Attributes:
        id: What to give to `Project.label`.
        text: The text as it was imported.
        suggestion: The model's class. None for an audit text, and while there is no model.
        highlights: The sentences that most speak for the suggestion.
    """

    id: int
    text: str
    suggestion: Label | None = None
    highlights: tuple[Span, ...] = ()


class Pick(NamedTuple):
    """A row of the queue. The suggestion is a class's id."""

    text_id: int
    suggestion: int | None = None
    highlights: Sequence[Span] = ()


class Holder(NamedTuple):
    """Whose lease it is. A batch that is labelled elsewhere is held apart, and for longer."""

    annotator: str
    batch: bool = False

    @property
    def expires(self) -> float:
        return time.time() + (BATCH_LEASE_SECONDS if self.batch else LEASE_SECONDS)


def checked_count(n: int) -> int:
    if not is_whole(n) or n < 1:
        raise InputError(f"cannot pick {n!r} texts. Ask for a whole number, 1 or more.")
    return min(int(n), 2**62)


def replace(db: Db, picks: Iterable[Pick], revision: int) -> None:
    if revision < settings.get(db, "queue_revision", 0):  # Another process was quicker.
        return
    db.execute("DELETE FROM queue")
    db.executemany(
        "INSERT INTO queue VALUES (NULL, ?, ?, ?)",
        [(pick.text_id, pick.suggestion, json.dumps(pick.highlights)) for pick in picks],
    )
    settings.put(db, "queue_revision", revision)


def waiting(db: Db) -> int:
    return int(one(db, f"SELECT count(*) {_WAITING}"))


def changes_since_filled(db: Db) -> int | None:
    """None if it never was."""
    filled = settings.get(db, "queue_revision")
    return None if filled is None else settings.revision(db) - int(filled)


def release(db: Db, holder: Holder, *, before: int | None = None) -> None:
    """End the holder's leases, or those that are older than a revision."""
    db.execute(
        "DELETE FROM leases WHERE annotator = ? AND batch = ? AND coalesce(revision < ?, TRUE)",
        (*holder, before),
    )


def renew(db: Db, holder: Holder) -> int:
    """Extend the holder's leases, end the lapsed ones of others, and say how many are held."""
    held = db.execute(
        "UPDATE leases SET expires = ? WHERE annotator = ? AND batch = ?", (holder.expires, *holder)
    ).rowcount
    db.execute("DELETE FROM leases WHERE expires < ?", (time.time(),))
    return held


def take(db: Db, holder: Holder, n: int, *, audit_only: bool = False) -> list[Item]:
    """Up to `n` texts: those that the holder has not answered yet, and then new ones."""
    share = 1.0 if audit_only else settings.get(db, "audit")
    overlap, turn = settings.get(db, "overlap"), settings.get(db, "turn", 0)
    picks = _picked_texts(db)
    for _ in range(n - renew(db, holder)):
        turn += 1
        text_id = None if audit_only else _second_opinion(db, holder.annotator)
        if text_id is None:
            first_showings = settings.get(db, "first_showings", 0)
            if int((first_showings + 1) * share) > int(first_showings * share):
                text_id = _audit_text(db, holder.annotator)
            if text_id is None and not audit_only:
                text_id = next(picks, None) or _any_text(db, holder.annotator)
            if text_id is None:
                break
            settings.put(db, "first_showings", first_showings + 1)
            _mark_shown(db, text_id, overlap)
        _lease(db, text_id, holder, turn)
    settings.put(db, "turn", turn)
    classes = Classes(db)
    rows = db.execute(
        "SELECT i.id, text, suggestion, highlights FROM leases l"
        " CROSS JOIN texts t ON t.id = l.text_id JOIN items i ON i.id = t.item_id"
        " WHERE l.annotator = ? AND batch = ? ORDER BY turn LIMIT ?",
        (*holder, n),
    )
    return [
        Item(item_id, text, classes.name(said), tuple(Span(*s) for s in json.loads(spans or "[]")))
        for item_id, text, said, spans in rows
    ]


def show_again(db: Db, text_id: int, holder: Holder) -> None:
    """Put a text before the holder's others, unless they still have an answer for it."""
    if one(db, f"SELECT 1 FROM texts t WHERE id = ? AND {_OPEN_TO}", text_id, holder.annotator):
        _lease(db, text_id, holder, one(db, "SELECT coalesce(min(turn), 0) - 1 FROM leases"))


def _second_opinion(db: Db, annotator: str) -> int | None:
    if annotator == UNNAMED:
        return None
    db.execute(  # So that the search below stays short.
        "UPDATE texts AS t SET overlap = 0 WHERE overlap"
        f" AND (SELECT count(a.class_id) {_ANSWERS}) > 1"
    )
    text_id: int | None = one(
        db,
        "SELECT id FROM texts t INDEXED BY texts_overlapping"
        f" WHERE overlap AND t.annotator != '' AND {_OPEN_TO} LIMIT 1",
        annotator,
    )
    return text_id


def _audit_text(db: Db, annotator: str) -> int | None:
    return _unlabeled(db, "audit", annotator) or audit.draw(db)


def _picked_texts(db: Db) -> Iterator[int]:
    """Each is looked up at its turn, since the audit may have drawn it just before."""
    place, sql = 0, f"SELECT place, t.id, role {_WAITING} AND place > ? ORDER BY place LIMIT 1"
    while row := db.execute(sql, (place,)).fetchone():
        place, text_id, role = row
        if role == "audit":
            audit.retire(db, text_id)
        else:
            yield text_id


def _any_text(db: Db, annotator: str) -> int | None:
    # The audit draws from the start of the keys' random order, and this from the end.
    return (
        _unlabeled(db, "free", annotator, "DESC")
        or _unlabeled(db, "picked", annotator)
        or _unlabeled(db, "audit", annotator)
        or _unlabeled(db, "retired", annotator)
    )


def _unlabeled(db: Db, role: str, annotator: str, direction: str = "ASC") -> int | None:
    text_id: int | None = one(
        db,
        f"SELECT id FROM texts t WHERE role = ? AND class_id IS NULL AND {_OPEN_TO}"
        f" ORDER BY key {direction} LIMIT 1",
        role,
        annotator,
    )
    return text_id


def _mark_shown(db: Db, text_id: int, overlap: float) -> None:
    key = one(db, "SELECT key FROM texts WHERE id = ?", text_id)
    db.execute(
        "UPDATE texts SET overlap = ?, role = CASE role WHEN 'free' THEN 'picked' ELSE role END"
        " WHERE id = ?",
        (int.from_bytes(key[-4:]) < overlap * 2**32, text_id),
    )


def _lease(db: Db, text_id: int, holder: Holder, turn: int) -> None:
    # A suggestion would sway an audit label, or a second opinion, towards the model.
    help_ = db.execute(
        "SELECT suggestion, highlights FROM queue q JOIN texts t ON t.id = q.text_id"
        " WHERE t.id = ? AND role = 'picked' AND class_id IS NULL",
        (text_id,),
    ).fetchone()
    db.execute(
        "INSERT INTO leases VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (text_id, *holder, turn, settings.revision(db), holder.expires, *(help_ or (None, None))),
    )
