"""A plain row for each text, which the other tools' tasks vary."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from alkit._io.columns import ITEM_ID
from alkit._io.records import Label

Task = dict[str, Any]

BATCH_OF = "alkit_batch_of"


class Item(NamedTuple):
    """A text of a batch. An audit text has no suggestion, and no confidence."""

    id: int
    text: str
    suggestion: Label | list[Label] | None = None
    confidence: float | None = None
    # Its place among the picks, from 1.
    rank: int | None = None
    # A record's authors and the like. It then has no suggestion, which could sway its screener.
    details: Task | None = None
    # Whose batch it is, where another person's may hold the same texts.
    batch_of: str | None = None

    @property
    def suggested(self) -> list[Label]:
        if self.suggestion is None:
            return []
        return self.suggestion if isinstance(self.suggestion, list) else [self.suggestion]

    @property
    def hints(self) -> Task:
        """What a tool can sort by, or show."""
        owner = {BATCH_OF: self.batch_of} if self.batch_of else {}
        if self.details is not None:
            return self.details | {"rank": self.rank} | owner
        if self.rank is None:
            return {}
        confidence = None if self.confidence is None else round(self.confidence, 4)
        return {"confidence": confidence, "rank": self.rank} | owner


def to_task(item: Item, _: Sequence[Label]) -> Task:
    row = {ITEM_ID: item.id, "text": item.text, "label": None}
    return row | ({"suggestion": item.suggestion} if item.details is None else {}) | item.hints
