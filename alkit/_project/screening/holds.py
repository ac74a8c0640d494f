"""The records that keep a review from stopping whatever a rule says: each may hide a find."""

import math
import time
from collections.abc import Collection
from typing import NamedTuple

from alkit._contracts.wording import counted
from alkit._project.labels import order
from alkit._project.store import answers, readings, texts
from alkit._project.store.file import Db

_IDS_NAMED = 5
_MINUTE, _DAY = 60, 24 * 60 * 60


class Hold(NamedTuple):
    """Records of one kind. `undecided` ones have no decision that the test could count."""

    kind: str
    size: int
    way_out: str
    ids: Collection[int] = ()
    undecided: bool = True

    def in_brief(self) -> str:
        return f"{self.kind}: {self.size:,}{some_ids(self.ids)}."

    def in_full(self) -> str:
        return f"{self.in_brief()} {self.way_out}"


def some_ids(ids: Collection[int]) -> str:
    """To follow their count."""
    named = ", ".join(map(str, sorted(ids)[:_IDS_NAMED]))
    return f" (id {named}{', ...' * (len(ids) > _IDS_NAMED)})" if ids else ""


def holds(db: Db, hidden: Collection[int]) -> list[Hold]:
    """No record is in two of the undecided ones. The ids of `hidden` texts are left out."""
    skipped = set(answers.skipped_items(db))
    passed = {item_id for _, item_id in order.owed(db)} - skipped
    out = {i: ends for i, ends in readings.still_out(db).items() if i not in skipped | passed}
    once = [item for text, item in texts.awaiting_second_opinion(db).items() if text not in hidden]
    found = [
        Hold(
            "Conflicts to settle", texts.count_disputed(db), "They are in the page's Review view."
        ),
        Hold(
            "Records that changed since their decision",
            texts.count_carried(db),
            "Check them in the page's Review view.",
            undecided=False,
        ),
        Hold(
            "Skipped records",
            len(skipped),
            "The page's Search view lists your own under Skipped, and finds any by its id.",
            skipped,
        ),
        Hold(
            "Records that were passed over, or parted from a duplicate",
            len(passed),
            "They are handed out next.",
            passed,
        ),
        Hold(
            "Records that are out in a batch or in someone's page",
            len(out),
            f"Unless answered, they are handed out again {_when(max(out.values(), default=0))}. "
            "The page's Search view finds any by its id.",
            out,
        ),
        Hold(
            "Records that were read only once, and await a second screener",
            len(once),
            "Anyone else who gives a name gets them first.",
            once,
            undecided=False,
        ),
    ]
    return [hold for hold in found if hold.size]


def _when(moment: float) -> str:
    if (left := moment - time.time()) <= 0:
        return "now"
    unit, name = (_DAY, "day") if left > 60 * _MINUTE else (_MINUTE, "minute")
    return f"within {counted(math.ceil(left / unit), name)}"
