"""The shapes that Label Studio, doccano and Prodigy take and give back."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any

from alkit._contracts.errors import InputError
from alkit._io.columns import ANNOTATOR, ITEM_ID
from alkit._io.records import Label
from alkit._io.table import Row, Table, Wanted

# An item's id, its text and the model's suggestion.
Item = tuple[int, str, Label | None]
Task = dict[str, Any]

_PRODIGY_ANSWERS = ("accept", "reject", "ignore")
_PRODIGY_DISPLAY_KEYS = ("options", "accept", "config")


def spreadsheet_task(item: Item, _: Sequence[Label]) -> Task:
    item_id, text, suggestion = item
    return {ITEM_ID: item_id, "text": text, "label": None, "suggestion": suggestion}


def label_studio_task(item: Item, _: Sequence[Label]) -> Task:
    item_id, text, suggestion = item
    # Label Studio renumbers tasks, but leaves their data alone.
    task: Task = {"data": {ITEM_ID: item_id, "text": text}}
    if suggestion is not None:
        value = {"choices": [str(suggestion)]}
        result = {"from_name": "label", "to_name": "text", "type": "choices", "value": value}
        task["predictions"] = [{"model_version": "alkit", "result": [result]}]
    return task


def doccano_task(item: Item, classes: Sequence[Label]) -> Task:
    # doccano would export a filled-in label as a person's, whether or not anyone saw it.
    task: Task = spreadsheet_task(item, classes) | {"label": []}
    return {key: value for key, value in task.items() if value is not None}


def prodigy_task(item: Item, classes: Sequence[Label]) -> Task:
    item_id, text, suggestion = item
    return {
        ITEM_ID: item_id,
        "text": text,
        "options": [{"id": name, "text": str(name)} for name in classes],
        "accept": [] if suggestion is None else [suggestion],
    }


def is_label_studio(task: Task) -> bool:
    data = task.get("data")
    marks = ("annotations", "completions", "predictions")
    return isinstance(data, dict) and ("text" not in task or any(key in task for key in marks))


def translate(table: Table, wanted: Wanted) -> Table:
    """A tool's export as plain rows of text, label and annotator. Other tables pass through."""
    if all(map(is_label_studio, table.sample)):
        return _mapped("Label Studio JSON", table, lambda task: _from_label_studio(task, wanted))
    if any(map(_is_prodigy, table.sample)):
        answers = _mapped("Prodigy JSONL", table, lambda task: [_from_prodigy(task)])
        answers.notes.append("Only accepted answers give a label.")
        return answers
    return table


def join_doccano(tables: dict[str, Table]) -> Table:
    """The files of a ZIP as one table. doccano names each for its user, or else "all"."""

    def rows() -> Iterator[Row]:
        for name, table in tables.items():
            user = PurePosixPath(name).stem
            credit = {} if user == "all" else {ANNOTATOR: user}
            for place, values in table.rows():
                yield f'{place} of "{name}"', values | credit

    return Table.of("a doccano export", rows, sparse=True)


def is_doccano(table: Table) -> bool:
    return all(isinstance(row.get("label"), list) for row in table.sample) or (
        {"id", "label", "Comments"} <= set(table.columns)
    )


def _mapped(format: str, table: Table, convert: Callable[[Task], list[Task]]) -> Table:
    def rows() -> Iterator[Row]:
        for place, task in table.rows():
            try:
                converted = convert(task)
            except (AttributeError, LookupError, TypeError):
                raise InputError(f"{place} is not shaped as {format}. Export it again.") from None
            for values in converted:
                yield place, values

    return Table.of(format, rows, sparse=True)


def _from_label_studio(task: Task, wanted: Wanted) -> list[Task]:
    """One row for each annotation, so that disagreement reaches the project."""
    annotations = task.get("annotations") or task.get("completions") or []
    done = [a for a in annotations if not a.get("was_cancelled") and _choices(a)]
    rows = []
    for annotation in [a for a in done if a.get("ground_truth")] or done:
        choices = _choices(annotation)
        if str(wanted.label) not in choices:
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


def _is_prodigy(task: Task) -> bool:
    marks = ("_task_hash", "_input_hash", "accept", "label")
    return task.get("answer") in _PRODIGY_ANSWERS and any(key in task for key in marks)


def _from_prodigy(task: Task) -> Task:
    if not _is_prodigy(task):
        return task
    row = {k: v for k, v in task.items() if k not in _PRODIGY_DISPLAY_KEYS and k[:1] != "_"}
    # Under its own name, the answer would overrule a later label in our export of this row.
    row["prodigy_answer"] = answer = row.pop("answer")
    if answer == "reject" and "label" in task:
        row["prodigy_rejected"] = task["label"]
    row["label"] = task.get("accept", task.get("label")) if answer == "accept" else None
    row[ANNOTATOR] = task.get("_annotator_id") or task.get("_session_id")
    return row
