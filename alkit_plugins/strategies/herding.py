"""Uncertainty herding (Bae et al.)."""

import numpy as np

from alkit import Embeddings, Features, Marginals, Pool, Probabilities
from alkit_plugins._vectors.neighbors import nearest
from alkit_plugins.strategies.beliefs import closest_call, has_model
from alkit_plugins.strategies.geometry import cover, unit_points

_MOST_TEXTS = 4000  # The kernel is quadratic, so a larger pool is sampled.


class Herding:
    """Pick the texts that add most to the coverage of the pool, weighted by uncertainty."""

    version = 1
    needs = (Probabilities, Embeddings)
    multi_label_needs = (Marginals, Embeddings)
    cold_needs = (Features,)

    def query(self, pool: Pool, n: int) -> list[int]:
        points, known = unit_points(pool, slice(max(n, _MOST_TEXTS)))
        weights, covered = np.ones(len(points)), np.zeros(len(points))
        if has_model(pool):
            weights = closest_call(pool)[: len(points)]
        squares = np.maximum(2 - 2 * points @ points.T, 0)
        # A quantile, since a single near-copy would collapse the smallest distance.
        apart = squares[:500][squares[:500] > 1e-5]
        width = float(np.quantile(apart, 0.1)) / 2 if len(apart) else 1.0
        if len(known):
            covered = np.exp(-np.square(nearest(points, known)[0][:, 0]) / width)
        return cover(np.exp(-squares / width), weights, covered, n)
