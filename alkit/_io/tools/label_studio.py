"""Label Studio's tasks and annotations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from alkit._contracts.errors import InputError
from alkit._io.columns import ANNOTATOR, ITEM_ID, NO_LABEL, fold
from alkit._io.records import Label
from alkit._io.table import Table, Values, Wanted
from alkit._io.tools.spreadsheet import Item, Task

_FORMAT = "Label Studio JSON"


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
    most: dict[str | None, int] = {}
    ratings: set[str] = set()
    for _, row in table.converted(_FORMAT, _counts).rows():
        most[row["question"]] = max(row["count"], most.get(row["question"], 0))
        if row.get("is_rating"):
            ratings.add(row["question"])
    questions = [question for question in most if question is not None]
    if None in most and not (questions or wanted.label):
        raise spans_refused()
    names = {fold(name) for name in wanted.label or wanted.hints}
    asked = [question for question in questions if fold(question) in names]
    # Beside a choice, a rating says how sure its annotator was.
    questions = [question for question in questions if question not in ratings] or questions
    if len(questions) > 1 and not (asked or wanted.label):
        raise InputError(
            f"it answers several questions ({', '.join(questions[:10])}). Name one with --label "
            "(label= in Python)."
        )
    columns = {question: question for question in asked} or dict.fromkeys(questions, "label")
    several = any(most[q] > 1 for q in columns) if wanted.several is None else wanted.several
    answers = table.converted(_FORMAT, lambda task: _rows(task, columns, several))
    return replace(answers, separators="")


def is_span(value: dict[str, Any]) -> bool:
    return "start" in value and "end" in value


def spans_refused() -> InputError:
    return InputError(
        "it holds spans within texts, and alkit labels whole texts. Label with Choices or "
        f'Taxonomy, or read the texts alone with --label {NO_LABEL} (label="{NO_LABEL}" in Python).'
    )


def classes_in(value: dict[str, Any]) -> list[Any]:
    """A taxonomy's class is its whole path, as Label Studio shows it: leaves may share a name."""
    chosen = value.get("choices") or value.get("taxonomy") or []
    return [" / ".join(map(str, each)) if isinstance(each, list) else each for each in chosen]


def _annotations(task: Task) -> list[Task]:
    given = task.get("annotations") or task.get("completions") or []
    done = [each for each in given if not (each.get("was_cancelled") or each.get("skipped"))]
    return sorted(done, key=lambda each: str(each.get("created_at") or ""))


def _counts(task: Task) -> list[Values]:
    """How many classes each question was given. Spans count under None."""
    rows: list[Values] = []
    for annotation in _annotations(task):
        rated = _ratings(annotation)
        for name, chosen in _choices(annotation).items():
            rows.append({"question": name, "count": len(chosen), "is_rating": name in rated})
        if any(is_span(result.get("value") or {}) for result in annotation.get("result") or []):
            rows.append({"question": None, "count": 0})
    return rows


def _rows(task: Task, columns: dict[str, str], several: bool) -> list[Task]:
    """One row for each annotation, so that disagreement reaches the project."""
    # Where several may be chosen, choosing none is an answer.
    done = [each for each in _annotations(task) if several or _choices(each).keys() & columns]
    rows = []
    for annotation in [each for each in done if each.get("ground_truth")] or done:
        choices: dict[str, list[Any]] = {column: [] for column in columns.values() or ["label"]}
        for question, chosen in _choices(annotation).items():
            if question in columns:
                choices[columns[question]] += chosen
        author = annotation.get("completed_by")
        if isinstance(author, dict):
            author = author.get("email") or author.get("id")
        rows.append(task["data"] | choices | {ANNOTATOR: author})
    return rows or [dict(task["data"])]


def _choices(annotation: Task) -> dict[str, list[Any]]:
    """The classes that were chosen for the whole text, by the name of their question."""
    chosen: dict[str, list[Any]] = {}
    for question, value in _results(annotation):
        for choice in classes_in(value):
            chosen.setdefault(question, []).append(choice)
    return chosen | _ratings(annotation)


def _ratings(annotation: Task) -> dict[str, list[Any]]:
    return {q: [value["rating"]] for q, value in _results(annotation) if "rating" in value}


def _results(annotation: Task) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each answer about the whole text, with the name of its question."""
    for result in annotation.get("result") or []:
        if not is_span(value := result.get("value") or {}):
            yield result.get("from_name", "label"), value
