"""The one place where labelers are called, and where what they return is checked."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from textwrap import shorten
from typing import Any, NamedTuple

import numpy as np

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import PluginError
from alkit._contracts.inputs import is_whole
from alkit._contracts.task import Answer, Task
from alkit._plugins.registry import describe

BATCH_SIZE = 20
_QUOTED_CHARS = 60
_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)


class Said(NamedTuple):
    """An answer or None for each text. `strays` were returned as answers, and are none."""

    answers: list[Answer | None]
    strays: list[Any]


def ask(
    labeler: Any, texts: Sequence[str], classes: Mapping[Label, str | None], task: Task
) -> Said:
    told = {"task": task.name} if "task" in inspect.signature(labeler.label).parameters else {}
    given = labeler.label(list(texts), dict(classes), **told)
    listed = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    values = list(given) if listed else []
    if len(values) != len(texts):
        what = f"{len(values)} labels" if listed else type(given).__name__
        raise PluginError(
            f"{describe('labeler', labeler)} returned {what} for {len(texts)} texts. "
            "Return a list with a label or None for each."
        )
    if task.several and (single := [v for v in values if isinstance(v, str | Integral)]):
        raise PluginError(
            f"{describe('labeler', labeler)} returned the one class {quoted(single[0])}, as for "
            f'a single label. In the task "{task.name}", return a list of all of a text\'s classes.'
        )
    spelled = {str(name): name for name in classes}
    answers = [None if value is None else _answer(value, spelled, task) for value in values]
    pairs = zip(values, answers, strict=True)
    return Said(answers, [value for value, answer in pairs if answer is None and value is not None])


def quoted(answer: object) -> str:
    """Short enough for a message."""
    if not isinstance(answer, str):
        return shorten(repr(answer), _QUOTED_CHARS, placeholder="…")
    return repr(answer if len(answer) <= _QUOTED_CHARS else f"{answer[:_QUOTED_CHARS]}…")


def count_option(labeler: object, option: str, default: int) -> int:
    """`batch_size` or `parallel`."""
    value = getattr(labeler, option, default)
    if not (is_whole(value) and value >= 1):
        raise PluginError(
            f"the {option} of {describe('labeler', labeler)} is {value!r}. Give a number from 1."
        )
    return int(value)


def _answer(value: Any, spelled: Mapping[str, Label], task: Task) -> Answer | None:
    names = {str(name) for name in (value if isinstance(value, _COLLECTIONS) else [value])}
    if not (names <= spelled.keys() and task.allows(len(names))):
        return None
    return task.answer(spelled[name] for name in sorted(names))
