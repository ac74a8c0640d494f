"""Texts that are out with someone, with the help that they were shown with."""

import json
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from alkit._project.store import settings
from alkit._project.store.file import Db, one
from alkit._project.store.items import WORDS
from alkit._project.store.queue import Pick

LEASE_SECONDS = 30 * 60
BATCH_LEASE_SECONDS = 7 * 24 * 60 * 60
_HELD_BY = "leases.annotator = ? AND seat = ? AND batch = ?"


class Holder(NamedTuple):
    """Whose lease it is. A batch that is labelled elsewhere is held apart, and for longer."""

    annotator: str
    seat: str = ""
    batch: bool = False

    @property
    def expires(self) -> float:
        return time.time() + (BATCH_LEASE_SECONDS if self.batch else LEASE_SECONDS)


def add(
    db: Db, text_id: int, holder: Holder, turn: int, *, with_help: bool, second_look: bool = False
) -> None:
    """The help is the queue's suggestion, highlights and confidence."""
    sql = "SELECT suggestion, highlights, confidence FROM queue WHERE text_id = ? AND ?"
    shown = db.execute(sql, (text_id, with_help)).fetchone() or (None, None, None)
    db.execute(
        "REPLACE INTO leases (text_id, annotator, seat, batch, turn, revision, expires, suggestion,"
        " highlights, confidence, second_look) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (text_id, *holder, turn, settings.revision(db), holder.expires, *shown, second_look),
    )


def ask(db: Db, holder: Holder, class_ids: list[int] | None) -> None:
    """Note the classes that the holder is shown for their texts, other than second looks."""
    if class_ids is not None:
        sql = f"UPDATE leases SET asks = ? WHERE {_HELD_BY} AND NOT second_look"
        db.execute(sql, (json.dumps(class_ids), *holder))


def ask_too(db: Db, holder: Holder, class_ids: Iterable[int]) -> None:
    """Add classes that the holder has just brought in, and so knows of."""
    sql = f"UPDATE leases SET asks = json_insert(asks, '$[#]', ?) WHERE {_HELD_BY}"
    db.executemany(f"{sql} AND NOT second_look", ((i, *holder) for i in class_ids))


def ask_of(db: Db, text_id: int, class_ids: list[int]) -> None:
    db.execute("UPDATE leases SET asks = ? WHERE text_id = ?", (json.dumps(class_ids), text_id))


def question(db: Db, text_id: int, holder: Holder | None = None) -> tuple[list[int] | None, bool]:
    """The classes that the text went out to be asked about, and whether for a second look."""
    sql = f"SELECT asks, second_look FROM leases WHERE text_id = ? AND {_HELD_BY if holder else 1}"
    asks, second_look = db.execute(sql, (text_id, *(holder or ()))).fetchone() or (None, False)
    return json.loads(asks or "null"), bool(second_look)


def next_is_second_look(db: Db, holder: Holder) -> bool:
    sql = f"SELECT second_look FROM leases WHERE {_HELD_BY} ORDER BY turn LIMIT 1"
    return bool(one(db, sql, *holder))


def keep_only(db: Db, holder: Holder, *, second_look: bool) -> None:
    sql = f"DELETE FROM leases WHERE {_HELD_BY} AND second_look != ?"
    db.execute(sql, (*holder, second_look))


def lapse_audit_texts(db: Db, annotator: str) -> None:
    """Let others have the audit texts of a batch. An answer that still comes keeps its credit."""
    db.execute(
        "UPDATE leases SET lapsed = 1 WHERE batch AND annotator = ?"
        " AND (SELECT role FROM texts WHERE id = text_id) = 'audit'",
        (annotator,),
    )


def note_change(db: Db, text_id: int, item_id: int) -> None:
    """The item's text changes. Whoever has it may still answer, for the words that they saw."""
    sql = """UPDATE leases SET changed_item = :item WHERE text_id = :text
        AND (SELECT item_id FROM texts WHERE id = :text) = :item"""
    db.execute(sql, {"item": item_id, "text": text_id})


def seen_before_change(db: Db, item_id: int, annotator: str, seat: str) -> int | None:
    """The text that the person was shown as this item, if it has changed since."""
    sql = f"SELECT text_id FROM leases WHERE changed_item = ? AND {_HELD_BY}"
    text_id: int | None = one(db, sql, item_id, *Holder(annotator, seat))
    return text_id


def renew(db: Db, holder: Holder) -> int:
    """Extend the holder's leases, end the lapsed ones of others, and say how many are held."""
    db.execute(f"DELETE FROM leases WHERE {_HELD_BY} AND changed_item", holder)
    sql = f"UPDATE leases SET expires = ? WHERE {_HELD_BY}"
    count = db.execute(sql, (holder.expires, *holder)).rowcount
    db.execute("DELETE FROM leases WHERE expires < ?", (time.time(),))
    return count


def expire(db: Db, holder: Holder) -> None:
    """As if their time had run out. Until someone else asks for texts, the holder can go on."""
    db.execute(f"UPDATE leases SET expires = ? WHERE {_HELD_BY}", (time.time() - 1, *holder))


def release(db: Db, holder: Holder, *, before: int | None = None) -> None:
    """End the holder's leases, or those that are older than a revision."""
    sql = f"DELETE FROM leases WHERE {_HELD_BY} AND coalesce(revision < ?, TRUE)"
    db.execute(sql, (*holder, before))


def end(db: Db, text_id: int, annotator: str | None) -> None:
    """End the text's lease, if it is that annotator's or none is named."""
    sql = "DELETE FROM leases WHERE text_id = ? AND coalesce(annotator = ?, TRUE)"
    db.execute(sql, (text_id, annotator))


def held(db: Db, holder: Holder, limit: int) -> Iterator[tuple[int, str, Pick]]:
    """The item's id, the words and the help, in turn."""
    for item_id, text, text_id, suggestion, spans, confidence, role in db.execute(
        "SELECT i.id, text, t.id, suggestion, highlights, confidence, role FROM leases"
        f" CROSS JOIN texts t ON t.id = leases.text_id {WORDS}"
        f" WHERE {_HELD_BY} ORDER BY turn LIMIT ?",
        (*holder, limit),
    ):
        pick = Pick.from_row(text_id, suggestion, spans, confidence)
        # It may have become an audit text while it was out.
        yield item_id, text, pick if role == "picked" else Pick(text_id)


def count_unanswered(db: Db, *, batch: bool, not_skipped_by: str) -> int:
    """How many texts with no label are out, in batches or else with people."""
    sql = """SELECT count(DISTINCT t.id) FROM leases l CROSS JOIN texts t ON t.id = l.text_id
        WHERE batch = ? AND NOT lapsed AND class_id IS NULL AND role != 'retired'
        AND NOT EXISTS (SELECT 1 FROM answers a WHERE a.text_id = t.id AND a.annotator = ?)"""
    return int(one(db, sql, batch, not_skipped_by))


def batch_holder(db: Db, text_id: int | None) -> str | None:
    name: str | None = one(db, "SELECT annotator FROM leases WHERE text_id = ? AND batch", text_id)
    return name


def first_turn(db: Db) -> int:
    return int(one(db, "SELECT coalesce(min(turn), 0) FROM leases"))


def is_out(db: Db, text_id: int) -> bool:
    return bool(one(db, "SELECT 1 FROM leases WHERE text_id = ?", text_id))
