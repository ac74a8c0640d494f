"""Label Studio's tasks and annotations."""

from collections.abc import Sequence
from typing import Any

from alkit._contracts.errors import InputError
from alkit._io.columns import ANNOTATOR, ITEM_ID
from alkit._io.records import Label
from alkit._io.table import Table, Wanted
from alkit._io.tools.spreadsheet import Item, Task


def to_task(item: Item, _: Sequence[Label]) -> Task:
    # Label Studio renumbers tasks, but leaves their data alone.
    task: Task = {"data": {ITEM_ID: item.id, "text": item.text} | item.hints}
    if item.suggestion is not None:
        value = {"choices": list(map(str, item.suggested))}
        result = {"from_name": "label", "to_name": "text", "type": "choices", "value": value}
        score = {} if item.confidence is None else {"score": round(item.confidence, 4)}
        results = [result] if item.suggested else []
        task["predictions"] = [{"model_version": "alkit", **score, "result": results}]
    return task


def is_task(task: Task) -> bool:
    data = task.get("data")
    marks = ("annotations", "completions", "predictions")
    return isinstance(data, dict) and ("text" not in task or any(key in task for key in marks))


def translate(table: Table, wanted: Wanted) -> Table | None:
    if not all(map(is_task, table.sample)):
        return None
    return table.converted("Label Studio JSON", lambda task: _rows(task, wanted))


def _rows(task: Task, wanted: Wanted) -> list[Task]:
    """One row for each annotation, so that disagreement reaches the project."""
    annotations = task.get("annotations") or task.get("completions") or []
    done = [a for a in annotations if not a.get("was_cancelled") and _choices(a)]
    rows = []
    for annotation in [a for a in done if a.get("ground_truth")] or done:
        choices = _choices(annotation)
        if not choices.keys() & {*wanted.label, *wanted.hints}:
            if len(choices) > 1 and not wanted.several:
                raise InputError(
                    f"it answers several questions ({', '.join(choices)}). Name one with --label."
                )
            choices = {"label": [choice for group in choices.values() for choice in group]}
        author = annotation.get("completed_by")
        if isinstance(author, dict):
            author = author.get("email") or author.get("id")
        rows.append(task["data"] | choices | {ANNOTATOR: author})
    return rows or [dict(task["data"])]


def _choices(annotation: Task) -> dict[str, list[Any]]:
    """The classes that were chosen, by the name of their question."""
    chosen: dict[str, list[Any]] = {}
    for result in annotation.get("result") or []:
        value = result.get("value") or {}
        for choice in value.get("choices") or [path[-1] for path in value.get("taxonomy", [])]:
            chosen.setdefault(result.get("from_name", "label"), []).append(choice)
    return chosen
