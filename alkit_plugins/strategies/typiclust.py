"""TypiClust (Hacohen, Dekel and Weinshall, 2022)."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from alkit import Embeddings, Features, Pool
from alkit_plugins._numeric.arrays import Array
from alkit_plugins._vectors.neighbors import nearest
from alkit_plugins.options import Count
from alkit_plugins.strategies.geometry import unit_points


@dataclass
class TypiClust:
    """Pick the most typical text of each large cluster that has the fewest labels."""

    neighbors: Count = 20
    max_clusters: Count = 500

    version = 1
    needs = (Embeddings,)
    cold_needs = (Features,)

    def query(self, pool: Pool, n: int) -> list[int]:
        points = np.vstack(unit_points(pool))
        count = min(len(pool.labeled) + n, self.max_clusters)
        cluster_of = clusters(points, count, int(pool.rng.integers(2**31)))
        sizes = np.bincount(cluster_of, minlength=count)
        labels = np.bincount(cluster_of[len(pool) :], minlength=count)
        free = np.arange(len(points)) < len(pool)
        picks: list[int] = []
        while len(picks) < n:
            cluster = min(np.flatnonzero(labels < sizes), key=lambda c: (labels[c], -sizes[c]))
            members = np.flatnonzero(cluster_of == cluster)
            choices = members[free[members]]
            # The nearest member is the text itself, at no distance.
            reach = nearest(points[choices], points[members], self.neighbors + 1)[0][:, 1:]
            picks.append(int(choices[reach.sum(axis=1).argmin()]))
            free[picks[-1]] = False
            labels[cluster] += 1
        return picks


def clusters(points: Array, count: int, seed: int) -> Array:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # Equal vectors leave clusters empty.
        assigned: Array = KMeans(count, max_iter=30, random_state=seed).fit_predict(points)
    return assigned
