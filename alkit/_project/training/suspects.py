"""Likely label errors: those that a model trained without them confidently contradicts."""

from itertools import product

import numpy as np
from scipy.special import expit, logit

from alkit._contracts.capabilities import Array, Marginals
from alkit._contracts.task import Task

FEWEST_LABELS = 40
_FEWEST_PER_CLASS = 5
_SLIPS = 0.05
_POWERS = 2 ** np.linspace(-5, 3, 65)
# The chance runs high, since a model's own confident mistakes look like slips.
_LEAST_CHANCE = 0.85
_LEAST_CHANCE_BY_CLASS = 0.99  # Each text has a chance of such a mistake in every class.
_MOST_CELLS_FOR_SCALING = 100_000

Doubt = tuple[int, int, float]


def of(task: Task, probabilities: Array, marks: Array) -> list[Doubt]:
    """The row, the class that it is wrong about and the chance of that, where it is high."""
    find = _doubtful_cells if task.output is Marginals else _doubtful_rows
    return find(probabilities, marks) if len(marks) >= FEWEST_LABELS else []


def _doubtful_rows(probabilities: Array, marks: Array) -> list[Doubt]:
    return doubtful(probabilities, marks.argmax(axis=1))


def doubtful(probabilities: Array, y: Array) -> list[Doubt]:
    """The row, the likelier class and the chance of a slip, where that chance is high."""
    chance, best = _chance_of_slip(probabilities, y), probabilities.argmax(axis=1)
    known = np.bincount(y) >= _FEWEST_PER_CLASS
    flagged = (chance >= _LEAST_CHANCE) & (best != y) & known[y] & known[best]
    return [(int(at), int(best[at]), float(chance[at])) for at in np.flatnonzero(flagged)]


def _chance_of_slip(probabilities: Array, y: Array) -> Array:
    """Bayes' rule, if a few labels are slips to any other class.

    Models differ in how sure they sound, so the probabilities are first raised to the power that
    explains the labels best.
    """
    relative = np.maximum(probabilities / probabilities.max(axis=1, keepdims=True), 1e-12)
    own = np.array([relative[np.arange(len(y)), y] ** p / (relative**p).sum(1) for p in _POWERS])
    slip = _SLIPS * (1 - own) / (probabilities.shape[1] - 1)
    either = slip + (1 - _SLIPS) * own
    chance: Array = (slip / either)[np.log(either).sum(axis=1).argmax()]
    return chance


def _doubtful_cells(probabilities: Array, marks: Array) -> list[Doubt]:
    """Bayes' rule for each class, if a few answers lack a class and as many have one too many.

    The logits are first scaled and shifted as explains the labels best.
    """
    has, known = marks == 1, ~np.isnan(marks)
    known &= np.minimum(has.sum(axis=0), (marks == 0).sum(axis=0)) >= _FEWEST_PER_CLASS
    slips, logits = _SLIPS / 2 * len(marks), logit(probabilities.clip(1e-9, 1 - 1e-9))
    dropped, added = (min(slips / max(1, (marks == y).sum()), _SLIPS) for y in (1, 0))

    def slip_and_either(scaling: tuple[float, float], rows: slice) -> tuple[Array, Array]:
        true = expit(scaling[0] * logits[rows] + scaling[1])
        slip = np.where(has[rows], added * (1 - true), dropped * true)
        return slip, slip + np.where(has[rows], (1 - dropped) * true, (1 - added) * (1 - true))

    some = slice(_MOST_CELLS_FOR_SCALING // marks.shape[1])
    best = max(
        product(_POWERS[24::3], np.linspace(-3, 3, 13)),
        key=lambda scaling: np.log(slip_and_either(scaling, some)[1][known[some]]).sum(),
    )
    chance = np.divide(*slip_and_either(best, slice(None))) * known
    flagged = np.flatnonzero(chance.max(axis=1) >= _LEAST_CHANCE_BY_CLASS)
    return [(int(at), int(chance[at].argmax()), float(chance[at].max())) for at in flagged]
