"""Ridge regression for each class of a multi-label task, calibrated on left-out labels.

Classes that are known for the same rows share one factorisation, so many cost little more than one.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from alkit_plugins._numeric import large_ridge, marginals, ridge
from alkit_plugins._numeric.arrays import Array

PENALTY = 0.2
_CONSTANT = 0.2  # The kernel's share for an intercept.
_HELD_OUT = 1 / 5  # Where the rows are too many to leave each out.


class Fitted(NamedTuple):
    """A text's logits are `kernel with the rows @ coefficients + likeness * on_likeness + bias`.

    `left_out` holds the probabilities of the judged rows, each from a fit without it.
    """

    coefficients: Array
    on_likeness: Array
    bias: Array
    left_out: Array


def fit(
    views: Sequence[Any],
    mix: Array,
    targets: Array,
    trust: Array,
    *,
    penalty: float = PENALTY,
    names: int = 0,
    judged: Array | None = None,
    likeness: Array | None = None,
) -> Fitted:
    """`targets` has 1, 0 or NaN for each row of the views and each class.

    Args:
        names: How many rows, at the end, are class names and not labelled texts.
        judged: The rows to calibrate on. By default, all labelled texts.
        likeness: How like each class's name each row is, in standard deviations.
    """
    size = len(targets) - names
    judged = np.arange(size) if judged is None else judged
    views = [*views, np.ones((len(targets), 1), np.float32)]
    mix = np.append(mix, _CONSTANT).astype(np.float32)
    penalties = (penalty / trust).astype(np.float32)
    if len(targets) <= ridge.MOST_FOR_KERNEL:
        coefficients, scores = _by_kernel(views, mix, targets, penalties)
    else:
        judged = judged[:: max(1, round(len(judged) / (_HELD_OUT * size)))]
        coefficients, scores = _without_kernel(views, mix, targets, penalties, judged)
    likeness = np.zeros_like(scores) if likeness is None else likeness
    link = marginals.calibrate(scores, likeness, targets[:size], trust[:size], judged)
    coefficients *= link.slopes
    bias = link.bias + _CONSTANT * coefficients.sum(axis=0)
    return Fitted(coefficients, link.on_likeness, bias.astype(np.float32), link.left_out)


def _groups(targets: Array) -> list[tuple[Array, Array]]:
    """Rows, and the classes that are known for just those."""
    classes_of: dict[bytes, list[int]] = {}
    for label, known in enumerate(~np.isnan(targets.T)):
        if known.any():
            classes_of.setdefault(known.tobytes(), []).append(label)
    return [
        (np.flatnonzero(np.frombuffer(known, bool)), np.array(classes))
        for known, classes in classes_of.items()
    ]


def _by_kernel(
    views: Sequence[Any], mix: Array, targets: Array, penalties: Array
) -> tuple[Array, Array]:
    gram: Any = sum(share * ridge.kernel(view) for share, view in zip(mix, views, strict=True))
    coefficients, scores = np.zeros((2, *targets.shape), np.float32)
    for rows, classes in _groups(targets):
        cells, part = np.ix_(rows, classes), gram[np.ix_(rows, rows)]
        coefficients[cells] = ridge.solve(part, targets[cells], penalties[rows])
        scores[cells] = ridge.left_out_scores(part, targets[cells], penalties[rows])
    return coefficients, scores


def _without_kernel(
    views: Sequence[Any], mix: Array, targets: Array, penalties: Array, held: Array
) -> tuple[Array, Array]:
    def solve(wanted: Array) -> Array:
        solved = np.zeros(wanted.shape, np.float32)
        for rows, classes in _groups(wanted):
            cells, parts = np.ix_(rows, classes), [view[rows] for view in views]
            solved[cells] = large_ridge.solve(parts, mix, wanted[cells], penalties[rows])
        return solved

    hidden, scores = targets.copy(), np.zeros(targets.shape, np.float32)
    hidden[held] = np.nan
    partly = solve(hidden)
    for share, view in zip(mix, views, strict=True):
        scores[held] += share * (view[held] @ (view.T @ partly))
    return solve(targets), scores
