"""The labels in order, as a stopping rule sees them."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from alkit._contracts.stopping import Snapshot
from alkit._project.labels.classes import Classes
from alkit._project.store import answers, citations, events, readings, settings, texts
from alkit._project.store.file import Db
from alkit._project.store.readings import Reading

_ADDED_AT, _HANDED_OUT = "added_at", "handed_out"


def note_addition(db: Db) -> None:
    """What was handed out before now was not picked from the whole pool."""
    settings.put(db, _ADDED_AT, settings.revision(db))


def note_handed_out(db: Db) -> None:
    """Before decisions that are out of turn. What is out now was picked before they were made."""
    noted, turn = settings.get(db, _HANDED_OUT, []), settings.get(db, "turn", 0)
    if turn > (noted[-1][0] if noted else 0):
        settings.put(db, _HANDED_OUT, [*noted, [turn, events.last_id(db)]])


def as_read(db: Db) -> list[Reading]:
    """The labels that nobody disputes. Those that were handed out come in their turns.

    A batch may return sorted by its labels, which would look like a long run without a find.
    """
    found = [reading for reading in readings.in_order(db) if not reading.disputed]
    moments = [(r.turn, r.event) for r in found if r.turn is not None]
    moments += [(turn, event) for turn, event in settings.get(db, _HANDED_OUT, [])]
    # A text was out by the time that any of its turn or a later one was.
    out_by, earliest = {}, inf
    for turn, event in sorted(moments, reverse=True):
        out_by[turn] = earliest = min(earliest, event)
    return sorted(
        found, key=lambda r: (r.event, -inf) if r.turn is None else (out_by[r.turn], r.turn)
    )


def owed(db: Db) -> list[tuple[int, int]]:
    """The text and the item of each unlabelled record that was passed over, or parted."""
    return [*citations.parted_unread(db), *readings.passed_over(db)]


def next_up(db: Db) -> list[int]:
    """The texts to hand out before any new pick."""
    return [*(text_id for text_id, _ in owed(db)), *readings.put_back(db)]


def outstanding(db: Db) -> list[int]:
    """The items that are owed a decision, or were skipped."""
    return sorted({*answers.skipped_items(db), *(item_id for _, item_id in owed(db))})


def with_order(db: Db, history: Sequence[Snapshot], read: list[Reading]) -> list[Snapshot]:
    """The history, whose newest snapshot knows the labels as they are now."""
    classes, added_at = Classes(db), settings.get(db, _ADDED_AT, 0)
    answered, disputed = texts.count_answered(db), texts.count_disputed(db)
    names = {class_id: classes.name(class_id) for class_id in {r.class_id for r in read}}
    newest = replace(
        history[-1] if history else Snapshot(labels=answered),
        answers=tuple(names[reading.class_id] for reading in read),
        picked=tuple(r.revision is not None and r.revision >= added_at for r in read),
        unlabeled=texts.count(db) - answered + disputed,
        skipped=len(outstanding(db)) + disputed,
    )
    return [*history[:-1], newest]
