"""Stored labels as a table, for whatever is counted by class."""

from collections.abc import Sequence

import numpy as np

from alkit._contracts.capabilities import Array
from alkit._project.labels.classes import Classes
from alkit._project.store.classes import NO_CLASS


def marks_of(classes: Classes, label_ids: Sequence[int | None]) -> Array:
    """A row for each label, and a column for each class and then for "no class fits".

    A cell is 1, 0, or NaN for unknown. None stands for no label.
    """
    marks = np.full((len(label_ids), len(classes.names) + 1), np.nan)
    answers = {at: classes.name(label_id) for at, label_id in enumerate(label_ids) if label_id}
    for at, label_id in enumerate(label_ids):
        if label_id is not None:
            marks[at, :-1], marks[at, -1] = 0, label_id == NO_CLASS
    names = list(classes.names.values())
    marks[list(answers), :-1] = classes.task.indicators(answers.values(), names)
    return marks
