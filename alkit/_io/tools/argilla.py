"""Argilla's records, nested or flattened. A response is a person's, and a suggestion is not."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple

from alkit._contracts.errors import InputError
from alkit._io.columns import ANNOTATOR, LABEL_NAMES, fold, is_prose
from alkit._io.label_cells import parsed
from alkit._io.table import Table, Values, Wanted

_FORMAT = "Argilla records"
_FLAT = ".responses"
# Follows a question's name in a feedback data set, where that name alone holds the responses.
_FEEDBACK = "-suggestion-metadata"
_NESTED_KEYS = ("fields", "metadata", "responses", "vectors", "_server_id")
_FIRST_VERSION = {"annotation", "annotation_agent", "prediction"}


class _Response(NamedTuple):
    question: str
    value: Any
    user: Any
    status: str | None


def read(table: Table, wanted: Wanted) -> Table | None:
    nested = "responses" in table.columns and all(
        isinstance(row.get("fields"), dict) for row in table.sample
    )
    flat = any(column.endswith((f"{_FLAT}.users", _FEEDBACK)) for column in table.columns)
    if not (nested or flat or _FIRST_VERSION.issubset(table.columns)):
        return None
    is_free: dict[str, bool] = {}
    for _, responses in table.converted(_FORMAT, _by_question).rows():
        for question, value in responses.items():
            is_free[question] = is_free.get(question, True) and is_prose(value)
    return replace(
        table.converted(_FORMAT, _rows),
        label=() if wanted.label else _question(is_free),
        aside=set(is_free),
        guess_label=False,
        separators="",
    )


def _question(is_free: dict[str, bool]) -> tuple[str, ...]:
    """The question that is answered with classes, and not in free words."""
    questions = [question for question, free in is_free.items() if not free] or list(is_free)
    usual = ([question for question in questions if fold(question) in g] for g in LABEL_NAMES)
    questions = next(filter(None, usual), questions)
    if len(questions) > 1:
        raise InputError(
            f"it answers several questions ({', '.join(questions[:10])}). Name one with --label "
            "(label= in Python)."
        )
    return tuple(questions)


def _by_question(record: Values) -> list[Values]:
    return [{response.question: response.value} for response in _submitted(record)]


def _rows(record: Values) -> list[Values]:
    """One row for each person who answered."""
    shared = {
        key: value
        for key, value in record.items()
        if key not in (*_NESTED_KEYS, "annotation")
        and _FLAT not in key
        and key + _FEEDBACK not in record
    }
    for part in ("metadata", "inputs", "fields"):
        if isinstance(record.get(part), dict):
            shared.pop(part, None)
            shared |= record[part]
    rows: dict[Any, Values] = {}
    for question, value, user, _ in _submitted(record):
        rows.setdefault(user, shared | {ANNOTATOR: user})[question] = value
    return list(rows.values()) or [shared]


def _submitted(record: Values) -> Iterator[_Response]:
    """Drafts and discarded responses are no answers."""
    for response in _responses(record):
        if response.value is not None and response.status in (None, "submitted"):
            yield response


def _responses(record: Values) -> Iterator[_Response]:
    responses = record.get("responses")
    if isinstance(responses, dict):
        for question, given in responses.items():
            for each in given or []:
                yield _Response(question, each["value"], each.get("user_id"), each.get("status"))
    elif isinstance(responses, list):  # As the server gives them.
        for each in responses:
            for question, said in (each.get("values") or {}).items():
                yield _Response(question, said["value"], each.get("user_id"), each.get("status"))
    for key in record:
        if key.endswith(_FLAT):
            lists = (_listed(record.get(key + part)) for part in ("", ".users", ".status"))
            for value, user, status in zip_longest(*lists):
                yield _Response(key.removesuffix(_FLAT), value, user, status)
        if key + _FEEDBACK in record:
            for each in record[key] or []:
                yield _Response(key, each["value"], each.get("user_id"), each.get("status"))
    if "annotation_agent" in record and record.get("status") != "Discarded":
        yield _Response("annotation", record.get("annotation"), record["annotation_agent"], None)


def _listed(cell: Any) -> list[Any]:
    value = parsed(cell) if isinstance(cell, str) else cell
    return value if isinstance(value, list) else [] if value in (None, "") else [value]
