"""The audit: a random sample of the pool, which stands for new texts like the pool's.

Every text has a random key. The `audit` share with the lowest keys is reserved, and no strategy
sees it. After m audit turns, the first m keys count, however their labels came. A text's role is:

- free: nobody has been shown it.
- picked: it was shown or labelled, and its label trains the model.
- audit: it counts, and never trains. Without an answer it is unknown.
- earlier: it counted until added texts took its place, and stays out until those are measured.
"""

import math
from itertools import takewhile
from typing import NamedTuple

from alkit._project.store import answers, settings, texts
from alkit._project.store.file import Db

HELD_OUT = ("audit", "earlier")
_LARGE_ADDITION = 0.05  # A smaller share of the pool may well have no text in the audit.


class Sample(NamedTuple):
    """The texts that count, and those of the pool as it was while added texts are unmeasured."""

    counted: list[texts.Row]
    earlier: list[texts.Row] | None


def reserve(db: Db) -> None:
    """Note where the reserve ends, after the pool or the share has changed."""
    size = reserve_size(db)
    settings.put(db, "reserve", texts.nth_key(db, size).hex() if size else "")


def reserve_size(db: Db) -> int:
    return math.ceil(round(float(settings.get(db, "audit")) * texts.count(db), 6))


def last_reserved(db: Db) -> bytes:
    if settings.get(db, "reserve") is None:  # The project was migrated.
        reserve(db)
    return bytes.fromhex(settings.get(db, "reserve"))


def turn(db: Db, annotator: str, *, persist: bool = False, spare: int | None = None) -> int | None:
    """A text for an audit turn: an unknown one, or else that of the next key.

    The next text may have a label already, and then counts at no cost. To `persist` is to go on to
    the first that has none. With labels to `spare` from training, it may go past the reserve.
    """
    if (unknown := texts.unlabeled(db, "audit", annotator)) is not None:
        return unknown
    end, reached, taken = last_reserved(db), [], 0
    for text in texts.after_audit(db):
        if text.key > end:
            taken += text.class_id is not None
            if spare is None or taken > max(spare, 0):
                return None
        reached.append(text.id)
        is_open = text.class_id is None and texts.is_open_to(db, text.id, annotator)
        if is_open or not persist:
            texts.set_role(db, reached, "audit")
            return text.id if is_open else None
    return None


def take_in(db: Db, old_count: int, marked: set[int]) -> None:
    """Keep the audit the lowest keys once texts are added. `marked` were audit texts elsewhere."""
    reserve(db)
    counted = texts.ids_in(db, "audit")
    if not old_count:
        # Under the seed that they were drawn with, they are the lowest keys here too.
        lowest = texts.lowest(db, len(marked))
        texts.set_role(db, list(takewhile(marked.__contains__, lowest)), "audit")
    elif counted:
        texts.set_role(db, counted, "earlier")
        texts.set_role(db, texts.lowest(db, len(counted)), "audit")
        settings.put(db, "audited_up_to", settings.get(db, "audited_up_to") or old_count)


def catch_up(db: Db) -> None:
    """Once the added texts are measured, those that they displaced may train."""
    if not (last := settings.get(db, "audited_up_to")):
        return
    added = [text for text in texts.in_role(db, "audit") if text.id > last]
    answered = sum(text.class_id is not None for text in added)
    large = last < (1 - _LARGE_ADDITION) * texts.count(db)
    seen = all(text.class_id is not None or answers.has_any(db, text.id) for text in added)
    if seen and answered >= max(len(added) / 2, large):
        texts.set_role(db, texts.ids_in(db, "earlier"), "picked")
        settings.put(db, "audited_up_to", None)


def count_unmeasured(db: Db) -> int:
    """How many texts were added since the audit last spoke for the whole pool."""
    last = settings.get(db, "audited_up_to")
    return texts.count(db) - last if last else 0


def sample(db: Db) -> Sample:
    counted, last = texts.rows(db, "audit"), settings.get(db, "audited_up_to")
    if not last:
        return Sample(counted, None)
    return Sample(counted, [row for row in counted + texts.rows(db, "earlier") if row.id <= last])
