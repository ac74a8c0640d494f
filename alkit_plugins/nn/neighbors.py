"""Nearest neighbours in blocks, so that no queries x points matrix is ever whole."""

import numpy as np

from alkit_plugins.nn.arrays import Array

_BLOCK_CELLS = 8_000_000


def squared_lengths(points: Array) -> Array:
    lengths: Array = np.einsum("nd,nd->n", points, points)
    return lengths


def nearest(queries: Array, points: Array, k: int = 1) -> tuple[Array, Array]:
    """Euclidean distances to each query's `k` nearest points, nearest first, and their indices."""
    k = min(k, len(points))
    # Far from the origin, |a|² + |b|² - 2ab would lose the distance to rounding.
    center = points.mean(axis=0)
    points = points - center
    half_lengths = squared_lengths(points) / 2
    distances = np.empty((len(queries), k), points.dtype)
    indices = np.empty((len(queries), k), np.int64)
    step = max(1, _BLOCK_CELLS // max(len(points), points.shape[1]))
    for start in range(0, len(queries), step):
        block = queries[start : start + step] - center
        scores = block @ points.T
        np.subtract(half_lengths, scores, out=scores)
        best = scores.argmin(1)[:, None] if k == 1 else np.argpartition(scores, k - 1, 1)[:, :k]
        best = np.take_along_axis(best, np.take_along_axis(scores, best, 1).argsort(1), 1)
        squares = 2 * np.take_along_axis(scores, best, 1) + squared_lengths(block)[:, None]
        distances[start : start + step] = np.sqrt(np.maximum(squares, 0))
        indices[start : start + step] = best
    return distances, indices
