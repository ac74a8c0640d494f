"""The audit: a random sample of the pool, which stands for new texts like the pool's.

Every text has a random key. The `audit` share with the lowest keys is reserved, and no strategy
sees it. After m audit turns, the first m keys count, however their labels came. A text's role is:

- free: nobody has been shown it.
- picked: it was shown or labelled, and its label trains the model.
- audit: it counts, and never trains. Without an answer it is unknown.
- earlier: it counted until added texts took its place, and stays out until those are measured.
- retired: its item has other words now. Those are a new text, with a key of their own.
"""

import math
from itertools import takewhile
from typing import NamedTuple

from alkit._contracts.errors import InputError
from alkit._project.labels.classes import task_of
from alkit._project.store import answers, settings, texts
from alkit._project.store.file import Db

DEFAULT_SHARE = 0.2
HELD_OUT = ("audit", "earlier")
_LARGE_ADDITION = 0.05  # A smaller share of the pool may well have no text in the audit.


class Sample(NamedTuple):
    """The texts that count, and those of the pool as it was while added texts are unmeasured."""

    counted: list[texts.Row]
    earlier: list[texts.Row] | None


def check_possible(db: Db) -> None:
    if not (task := task_of(db)).has_audit:
        raise InputError(f'the task "{task.name}" has no audit. Leave audit out.')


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


def is_reserved(db: Db, text_id: int) -> bool:
    return texts.get(db, text_id).key <= last_reserved(db)


def turn(db: Db, annotator: str) -> int | None:
    """An unknown text, or else that of the next key. If that has a label, it counts at no cost."""
    if (unknown := _unknown(db, annotator)) is not None:
        return unknown
    advance(db, 1)
    return _unknown(db, annotator)


def _unknown(db: Db, annotator: str) -> int | None:
    return texts.unlabeled(db, "audit", annotator) or texts.unchecked(db, "audit", annotator)


def advance(db: Db, steps: int) -> None:
    """Let that many more of the reserve count."""
    texts.set_role(db, [t.id for t in texts.after_audit(db, last_reserved(db), steps)], "audit")


def seek(db: Db, annotator: str, spare: int | None = None) -> tuple[int | None, int]:
    """Go on to a text that has no label. With labels to `spare` from training, past the reserve.

    Returns the text, and how many labels the audit took in on the way.
    """
    if (unknown := _unknown(db, annotator)) is not None:
        return unknown, 0
    found = [texts.unlabeled(db, role, annotator) for role in ("free", "picked", "earlier")]
    key, end = min((texts.get(db, i).key for i in found if i), default=None), last_reserved(db)
    if key is None or (key > end and spare is None):
        return None, 0
    reached = texts.after_audit(db, key)
    if sum(text.key > end and text.class_id is not None for text in reached) > max(spare or 0, 0):
        return None, 0
    texts.set_role(db, [text.id for text in reached], "audit")
    return reached[-1].id, sum(bool(text.class_id) for text in reached)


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
    large = texts.count(db, last) > _LARGE_ADDITION * texts.count(db)
    seen = all(text.class_id is not None or answers.has_any(db, text.id) for text in added)
    if seen and answered >= max(len(added) / 2, large):
        texts.set_role(db, texts.ids_in(db, "earlier"), "picked")
        settings.put(db, "audited_up_to", None)


def count_unmeasured(db: Db) -> int:
    """How many texts were added since the audit last spoke for the whole pool."""
    last = settings.get(db, "audited_up_to")
    return texts.count(db, last) if last else 0


def sample(db: Db) -> Sample:
    counted, last = texts.rows(db, "audit"), settings.get(db, "audited_up_to")
    if not last:
        return Sample(counted, None)
    return Sample(counted, [row for row in counted + texts.rows(db, "earlier") if row.id <= last])
