"""Which tasks a plugin is checked in, and the checks' labels in each."""

from collections.abc import Sequence

import numpy as np

from alkit._contracts.capabilities import Array, Marginals, Probabilities, offers
from alkit._contracts.task import ANY_OF, ONE_OF, Task

_FEWEST_TO_VARY = 6


def tasks_of(kind: str, plugin: object) -> list[Task]:
    """Multi-label only if it asks for marginals or gives them."""
    if kind == "model":
        several = offers(plugin, Marginals)
        one = offers(plugin, Probabilities) or not several
    else:
        needs = getattr(plugin, "needs", ())
        several = _lists_marginals(getattr(plugin, ANY_OF.needs_attribute, needs))
        one = not _lists_marginals(needs)
    return [ONE_OF] * one + [ANY_OF] * several or [ANY_OF]


def targets_in(task: Task, y: Sequence[int], class_count: int, *, unknown: bool = True) -> Array:
    """Multi-label targets also have a text with two classes, one with none, and an unknown."""
    if not task.several:
        return np.array(y, np.int64)
    targets = ONE_OF.indicators(y, range(class_count))
    if len(y) >= _FEWEST_TO_VARY:
        targets[3, y[4]], targets[5] = 1, 0
        targets[0, y[1]] = np.nan if unknown else 0
    return targets


def _lists_marginals(needs: object) -> bool:
    return isinstance(needs, list | tuple | set | frozenset) and Marginals in needs
