"""The labelling tools: the tasks that each takes, and the shape that it gives back."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from alkit._io.records import Label
from alkit._io.table import Table, Wanted
from alkit._io.tools import doccano, label_studio, prodigy, spreadsheet
from alkit._io.tools.spreadsheet import BATCH_OF, Item, Task

__all__ = ["BATCH_COLUMNS", "BATCH_OF", "TOOLS", "Item", "translate"]

# What a batch has beside an export's columns, in one tool's shape or another's.
BATCH_COLUMNS = ("suggestion", "confidence", "rank", "options", "accept", "meta")


class Tool(NamedTuple):
    to_task: Callable[[Item, Sequence[Label]], Task]
    # The extensions that it imports, or None for all.
    suffixes: tuple[str, ...] | None = None


TOOLS = {
    "spreadsheet": Tool(spreadsheet.to_task),
    "label-studio": Tool(label_studio.to_task, (".json",)),
    "doccano": Tool(doccano.to_task, (".jsonl", ".json")),
    "prodigy": Tool(prodigy.to_task, (".jsonl", ".json")),
}


def translate(table: Table, wanted: Wanted) -> Table:
    """A tool's export as plain rows of text, label and annotator. Other tables pass through."""
    return label_studio.translate(table, wanted) or prodigy.translate(table, wanted) or table
