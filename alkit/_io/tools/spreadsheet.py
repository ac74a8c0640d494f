"""A plain row for each text, which the other tools' tasks vary."""

from collections.abc import Sequence
from typing import Any

from alkit._io.columns import ITEM_ID
from alkit._io.records import Label

# An item's id, its text and the model's suggestion.
Item = tuple[int, str, Label | None]
Task = dict[str, Any]


def to_task(item: Item, _: Sequence[Label]) -> Task:
    item_id, text, suggestion = item
    return {ITEM_ID: item_id, "text": text, "label": None, "suggestion": suggestion}
