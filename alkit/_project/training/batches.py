"""A project's batches: the labels that came between one round of picks and the next."""

from bisect import bisect_left

from alkit._project.store import events, settings
from alkit._project.store.file import Db

_ENDS = "batch_ends"  # The last event that each round of picks knew of.


def by_text(db: Db) -> dict[int, int]:
    ends = settings.get(db, _ENDS, [])
    return {text_id: bisect_left(ends, event) for text_id, event in events.first_labels(db)}


def close(db: Db, last_event: int) -> None:
    ends = settings.get(db, _ENDS, [])
    if last_event > max(ends, default=0):
        settings.put(db, _ENDS, [*ends, last_event])
