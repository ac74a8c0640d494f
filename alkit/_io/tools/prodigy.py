"""Prodigy's tasks and answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from alkit._contracts.errors import InputError
from alkit._io.columns import ANNOTATOR, ITEM_ID, NO_LABEL
from alkit._io.label_cells import spelled
from alkit._io.records import Label
from alkit._io.table import Row, Table, Wanted
from alkit._io.tools.spreadsheet import Item, Task

_FORMAT = "Prodigy JSONL"
_OF_ONE_QUESTION = ("prodigy_answer", "prodigy_rejected", "score", "priority", "meta", "spans")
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


def translate(table: Table, wanted: Wanted) -> Table | None:
    if not any(map(_is_answered, table.sample)):
        return None
    answered = list(filter(_is_answered, table.sample))
    unlabeled = not any("accept" in task or "label" in task for task in answered)
    if unlabeled and any(task.get("spans") for task in answered) and not wanted.label:
        raise InputError(
            "it holds spans within texts, and alkit labels whole texts. Label with textcat.manual, "
            f'or read the texts alone with --label {NO_LABEL} (label="{NO_LABEL}" in Python).'
        )
    # The classes that were put as questions of yes or no.
    asked: dict[Label, None] = {}
    if any(map(_is_binary, answered)):
        asked = {_asked(task): None for _, task in table.rows() if _is_binary(task)}
    if wanted.several and asked:
        return _gathered(table, list(asked))
    opposite = f"not {next(iter(asked))}" if len(asked) == 1 else None
    answers = table.converted(_FORMAT, lambda task: [_row(task, opposite)])
    said = f'A rejection is read as "{opposite}".'
    answers.notes.append(said if opposite else "Only accepted answers give a label.")
    return replace(answers, separators="")


def _gathered(table: Table, asked: list[Label]) -> Table:
    """Each person's answers of yes or no about a text, as one list on the last of their rows."""

    def rows() -> Iterator[Row]:
        said: dict[int, dict[Label, bool]] = {}
        for place, task in table.rows():
            row = _row(task, None)
            if not _is_binary(task):
                yield place, row
                continue
            text = task.get("_input_hash", task.get("text"))
            answers = said.setdefault(hash(repr((text, row[ANNOTATOR]))), {})
            if task["answer"] != "ignore":
                answers[_asked(task)] = task["answer"] == "accept"
            whole = len(answers) == len(asked)
            # Without what differs between its questions, the rows of one text are one item.
            row = {key: value for key, value in row.items() if key not in _OF_ONE_QUESTION}
            yield place, row | {"label": [n for n in asked if answers[n]] if whole else None}

    gathered = Table.of(_FORMAT, rows, sparse=True)
    if len(asked) > 1:
        gathered.notes.append("Only a text that was answered for every class gets a label.")
    return gathered


def _is_answered(task: Task) -> bool:
    marks = ("_task_hash", "_input_hash", "accept", "label")
    return task.get("answer") in _ANSWERS and any(key in task for key in marks)


def _is_binary(task: Task) -> bool:
    has_label = isinstance(task.get("label"), str | int) and task["label"] != ""
    has_no_choice = task.get("accept") is None or task.get("_view_id") == "classification"
    return has_label and has_no_choice and _is_answered(task)


def _asked(task: Task) -> Label:
    label = task["label"]
    return spelled(label.strip() if isinstance(label, str) else label)


def _row(task: Task, opposite: str | None) -> Task:
    if not _is_answered(task):
        return task
    row = {k: v for k, v in task.items() if k not in _DISPLAY_KEYS and k[:1] != "_"}
    # Under its own name, the answer would overrule a later label in our export of this row.
    row["prodigy_answer"] = answer = row.pop("answer")
    if answer == "reject" and "label" in task:
        row["prodigy_rejected"] = task["label"]
    if _is_binary(task):
        row["label"] = {"accept": task["label"], "reject": opposite}.get(answer)
    else:
        row["label"] = task.get("accept", task.get("label")) if answer == "accept" else None
    row[ANNOTATOR] = task.get("_annotator_id") or task.get("_session_id")
    return row
