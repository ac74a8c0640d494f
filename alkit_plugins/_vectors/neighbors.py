"""Exact nearest neighbours, by FAISS or NumPy. No queries x points matrix is ever whole."""

import sys
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from alkit_plugins._numeric.arrays import Array, squared_lengths

_BLOCK_CELLS = 8_000_000
# Below these, FAISS does not repay its import, or searches without a matrix product.
_FAISS_LEAST_PAIRS, _FAISS_LEAST_QUERY_CELLS = 4_000_000, 250_000
_GPU_MOST_NEIGHBORS = 2048

# From queries, points and k to squared distances and indices.
_Search = Callable[[Array, Array, int], tuple[Array, Array]]


def nearest(queries: Array, points: Array, k: int = 1) -> tuple[Array, Array]:
    """Euclidean distances to each query's `k` nearest points, nearest first, and their indices."""
    k = min(k, len(points))
    search = search_for(queries, points, k)
    # Far from the origin, |a|² + |b|² - 2ab would lose the distance to rounding.
    center = points.mean(axis=0)
    points = points - center
    distances = np.empty((len(queries), k), points.dtype)
    indices = np.empty((len(queries), k), np.int64)
    step = max(1, _BLOCK_CELLS // points.shape[1])
    for start in range(0, len(queries), step):
        block = slice(start, start + step)
        distances[block], indices[block] = search(queries[block] - center, points, k)
    return np.sqrt(np.maximum(distances, 0)), indices


def search_for(queries: Array, points: Array, k: int) -> _Search:
    large = len(queries) * len(points) >= _FAISS_LEAST_PAIRS
    if not (large and queries.dtype == points.dtype == np.float32 and (faiss := installed_faiss())):
        return _by_numpy
    on_cpu: _Search = faiss.knn if queries.size >= _FAISS_LEAST_QUERY_CELLS else _by_numpy
    if faiss.get_num_gpus() and k <= _GPU_MOST_NEIGHBORS:
        from alkit_plugins._torch import hardware  # Only a GPU is worth loading torch for.

        if (device := hardware.device()).type == "cuda":
            return partial(_by_gpu, device.index or 0, on_cpu)
    return on_cpu


def _by_gpu(
    card: int, on_cpu: _Search, queries: Array, points: Array, k: int
) -> tuple[Array, Array]:
    try:
        squares, indices = installed_faiss().knn_gpu(
            _gpu_resources(), queries, points, k, device=card
        )
    except (RuntimeError, MemoryError):  # Such as a full card. The result is the same.
        return on_cpu(queries, points, k)
    return squares, indices


@cache
def installed_faiss() -> Any:
    if sys.platform == "darwin":  # Its OpenMP runtime and torch's crash in one process there.
        return None
    try:
        import faiss
    except ImportError:
        return None
    return faiss


@cache
def _gpu_resources() -> Any:
    resources = installed_faiss().StandardGpuResources()
    resources.setTempMemory(256 * 2**20)  # The rest of the card is the model's.
    return resources


def _by_numpy(queries: Array, points: Array, k: int) -> tuple[Array, Array]:
    half_lengths, squares, indices = squared_lengths(points) / 2, [], []
    step = max(1, _BLOCK_CELLS // len(points))
    for start in range(0, len(queries), step):
        block = queries[start : start + step]
        scores = block @ points.T
        np.subtract(half_lengths, scores, out=scores)
        best = scores.argmin(1)[:, None] if k == 1 else np.argpartition(scores, k - 1, 1)[:, :k]
        best = np.take_along_axis(best, np.take_along_axis(scores, best, 1).argsort(1), 1)
        squares.append(2 * np.take_along_axis(scores, best, 1) + squared_lengths(block)[:, None])
        indices.append(best)
    return np.vstack(squares), np.vstack(indices)
