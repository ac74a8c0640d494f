"""A kernel that counts near neighbours for more than a dot product does, as plain features.

With dozens of classes, a linear score for one class is blurred by all the classes that resemble it.
A text is described by its closeness to a bounded set of anchors (Nyström's method), so the model
stays linear, and so does its cost.
"""

import numpy as np
from scipy import linalg

from alkit_plugins._numeric.arrays import Array

MOST_ANCHORS = 1500
_CURVE = 2
_JITTER = 1e-3  # Copies among the anchors would make their kernel singular.


def between(points: Array, anchors: Array) -> Array:
    """For unit vectors: 1 for the same one, 0 at a right angle, and convex in the cosine."""
    values: Array = points @ (_CURVE * anchors).T
    np.exp(values, out=values)
    values -= 1
    values /= np.expm1(_CURVE, dtype=values.dtype)
    return values


class Basis:
    """Turns closeness to the anchors into a view whose dot products are the kernel."""

    def __init__(self, anchors: Array) -> None:
        self.anchors = anchors
        gram = between(anchors, anchors) + _JITTER * np.eye(len(anchors), dtype=anchors.dtype)
        self._root = linalg.cholesky(gram, lower=True, check_finite=False)

    def view(self, points: Array) -> Array:
        return self._divide(between(self.anchors, points), "N").T

    def on_closeness(self, weights: Array) -> Array:
        """Weights that score `between(points, anchors)` as these score `view(points)`."""
        return self._divide(weights, "T")

    def _divide(self, values: Array, transpose: str) -> Array:
        return np.asarray(
            linalg.solve_triangular(self._root, values, transpose, lower=True, check_finite=False)
        )
