"""Ridge coefficients without a kernel, in time near linear in the rows."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import linalg, sparse

from alkit_plugins._numeric.arrays import Array
from alkit_plugins._numeric.ridge import common_and_rare

_MOST_STEPS = 300
_ENOUGH = 1e-4  # The share of the squared residual that may be left.

_Operator = Callable[[Array], Array]


def solve(views: Sequence[Any], mix: Array, wanted: Array, penalties: Array) -> Array:
    """What `ridge.solve` gives on the views' mixed kernel."""
    blocks, rest = [], []
    for root, view in zip(np.sqrt(mix), views, strict=True):
        if sparse.issparse(view):
            common, rare = common_and_rare(view, share=1 / 100, most=1000)
            blocks.append(root * common)
            rest.append(root * rare)
        else:
            blocks.append(root * view)
    dense = np.hstack(blocks)
    del blocks

    def apply(x: Array) -> Array:
        return np.asarray(sum(v @ (v.T @ x) for v in [dense, *rest]) + penalties[:, None] * x)

    diagonal = penalties + sum(rare.power(2).sum(axis=1) for rare in rest)
    return _conjugate_gradients(apply, _inverse(dense, diagonal), wanted)


def _inverse(dense: Array, diagonal: Array) -> _Operator:
    """Of diag(diagonal) + dense @ dense.T, by Woodbury's identity.

    That leaves out only how rare n-grams overlap. Without it, the steps grow with the rows.
    """
    scale = diagonal[:, None] ** -0.5
    scaled = scale * dense
    factor = linalg.cho_factor(scaled.T @ scaled + np.eye(dense.shape[1], dtype=dense.dtype))

    def inverse(x: Array) -> Array:
        x = scale * x
        explained = scaled @ linalg.cho_solve(factor, scaled.T @ x, check_finite=False)
        return np.asarray(scale * (x - explained))

    return inverse


def _conjugate_gradients(apply: _Operator, precondition: _Operator, wanted: Array) -> Array:
    """On all columns at once, which SciPy's cannot do."""
    solution, residual, direction = np.zeros_like(wanted), wanted.copy(), np.zeros_like(wanted)
    size, enough = np.ones(1, wanted.dtype), _ENOUGH * np.square(wanted).sum(axis=0)
    for _ in range(_MOST_STEPS):
        guide = precondition(residual)
        size, before = (residual * guide).sum(axis=0), size
        direction = guide + size / np.maximum(before, 1e-20) * direction
        image = apply(direction)
        step = size / np.maximum((direction * image).sum(axis=0), 1e-20)
        solution += step * direction
        residual -= step * image
        if (np.square(residual).sum(axis=0) <= enough).all():
            break
    return solution
