"""Prodigy's tasks and answers."""

from collections.abc import Sequence

from alkit._io.columns import ANNOTATOR, ITEM_ID
from alkit._io.records import Label
from alkit._io.table import Table
from alkit._io.tools.spreadsheet import Item, Task

_ANSWERS = ("accept", "reject", "ignore")
_DISPLAY_KEYS = ("options", "accept", "config")


def to_task(item: Item, classes: Sequence[Label]) -> Task:
    return {
        ITEM_ID: item.id,
        "text": item.text,
        "options": [{"id": name, "text": str(name)} for name in classes],
        "accept": item.suggested,
        "meta": {name: hint for name, hint in item.hints.items() if hint is not None},
    }


def translate(table: Table) -> Table | None:
    if not any(map(_is_answered, table.sample)):
        return None
    answers = table.converted("Prodigy JSONL", lambda task: [_row(task)])
    answers.notes.append("Only accepted answers give a label.")
    return answers


def _is_answered(task: Task) -> bool:
    marks = ("_task_hash", "_input_hash", "accept", "label")
    return task.get("answer") in _ANSWERS and any(key in task for key in marks)


def _row(task: Task) -> Task:
    if not _is_answered(task):
        return task
    row = {k: v for k, v in task.items() if k not in _DISPLAY_KEYS and k[:1] != "_"}
    # Under its own name, the answer would overrule a later label in our export of this row.
    row["prodigy_answer"] = answer = row.pop("answer")
    if answer == "reject" and "label" in task:
        row["prodigy_rejected"] = task["label"]
    row["label"] = task.get("accept", task.get("label")) if answer == "accept" else None
    row[ANNOTATOR] = task.get("_annotator_id") or task.get("_session_id")
    return row
