"""ProbCover (Yehuda, Dekel, Hacohen and Weinshall, 2022)."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Gt, Le
from sklearn.metrics import euclidean_distances

from alkit import Features, Pool
from alkit_plugins._numeric.arrays import Array
from alkit_plugins._vectors.neighbors import nearest
from alkit_plugins.options import Positive
from alkit_plugins.strategies.geometry import cover, unit_points
from alkit_plugins.strategies.typiclust import clusters

_MOST_TEXTS = 4000  # The distances are quadratic, so a larger pool is sampled.


@dataclass
class ProbCover:
    """Pick the text whose ball holds the most texts that no labelled or picked text's ball holds.

    Attributes:
        radius: Of the balls, between unit vectors. By default, the largest that keeps `purity`.
        purity: The share of the balls that must lie within one cluster, of one for each class.
    """

    radius: Positive | None = None
    purity: Annotated[float, Gt(0), Le(1)] = 0.95

    version = 1
    needs = (Features,)

    def query(self, pool: Pool, n: int) -> list[int]:
        points, known = unit_points(pool, slice(max(n, _MOST_TEXTS)))
        distances = euclidean_distances(points)
        radius = self.radius or self._largest_pure_radius(pool, points, distances)
        covered = np.zeros(len(points), bool)
        if len(known):
            covered = nearest(points, known)[0][:, 0] < radius
        return cover((distances < radius).astype(np.float32), np.ones(len(points)), covered, n)

    def _largest_pure_radius(self, pool: Pool, points: Array, distances: Array) -> float:
        count = min(max(len(pool.classes), 2), len(points))
        cluster_of = clusters(points, count, int(pool.rng.integers(2**31)))
        pure_up_to = distances.min(axis=1, where=cluster_of[:, None] != cluster_of, initial=np.inf)
        return float(-np.quantile(-pure_up_to, self.purity, method="inverted_cdf"))
