"""How the linear models learn several classes a text."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import expit

from alkit_plugins._numeric import marginals, one_vs_rest, prototypes
from alkit_plugins._numeric.arrays import Array, unit_rows
from alkit_plugins.models.linear.base import Weights

_NAME_TRUST = 2.0
_LEAST_CREDENCE = 0.5
_LEAST_SPREAD = 0.05  # Of cosines. A few texts, or copies, would make any likeness look great.


def fit_linear(
    dense: Sequence[Array],
    grams: sparse.csr_array,
    mix: Array,
    targets: Array,
    trust: Array,
    *,
    named: bool = False,
    penalty: float = one_vs_rest.PENALTY,
) -> tuple[Weights, Array]:
    """Weights for the views, each scaled by the root of its share in `mix`, and thresholds.

    The views hold the labelled texts, then a name for each class if `named`, and then unlabelled
    texts. The last dense view is the one in which a name lies near its texts.
    """
    size, class_count = targets.shape
    unlabeled = slice(size + named * class_count, None)
    kept, likeness = np.zeros(0, int), None
    if named:
        kept = _credible(dense[-1], targets, trust)
        directions, offsets = _name_directions(dense[-1], size, class_count, kept)
        likeness = dense[-1][:size] @ directions + offsets
    rows = np.r_[:size, size + kept]
    columns = np.unique(grams[rows].indices)
    grams = grams[:, columns]
    views = [view[rows] for view in (*dense, grams)]
    targets = np.vstack([targets, np.eye(class_count, dtype=np.float32)[kept]])
    trust = np.r_[trust, np.full(len(kept), _NAME_TRUST)]
    fitted = one_vs_rest.fit(
        views, mix, targets, trust, penalty=penalty, names=len(kept), likeness=likeness
    )

    roots, bias = np.sqrt(mix, dtype=np.float32), fitted.bias
    slopes = [r * (view.T @ fitted.coefficients) for r, view in zip(roots, views, strict=True)]
    if named:
        slopes[-2] += directions * fitted.on_likeness / roots[-2]
        bias += offsets * fitted.on_likeness
    parts = zip(roots, (*dense, grams), slopes, strict=True)
    logits = sum(root * (view[unlabeled] @ slope) for root, view, slope in parts) + bias
    weights = Weights(columns, slopes[-1], np.vstack([slopes[-1][:0], *slopes[:-1]]), bias)
    return weights, marginals.thresholds(expit(logits), fitted.left_out)


def _credible(points: Array, targets: Array, trust: Array) -> Array:
    """The classes whose names the labels do not refute."""
    size, class_count = targets.shape
    rows, classes = np.nonzero(targets == 1)
    if len(np.unique(classes)) < 2:
        return np.arange(class_count)
    names = points[size : size + class_count]
    credences = prototypes.credence(names, points[rows], classes, trust[rows])
    return np.flatnonzero(credences >= _LEAST_CREDENCE)


def _name_directions(
    points: Array, size: int, class_count: int, kept: Array
) -> tuple[Array, Array]:
    """A linear map to each name's likeness, in standard deviations. Some are near every text."""
    names = points[size : size + class_count]
    directions = unit_rows(names - names.mean(axis=0)).T
    cosines = points @ directions
    scales = np.isin(np.arange(class_count), kept) / np.maximum(cosines.std(axis=0), _LEAST_SPREAD)
    return directions * scales, -cosines.mean(axis=0) * scales
