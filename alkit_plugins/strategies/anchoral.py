"""AnchorAL (Lesci and Vlachos, 2024)."""

from dataclasses import dataclass

import numpy as np
from sklearn.cluster import kmeans_plusplus

import alkit
from alkit import AlkitError, Features, Pool, Probabilities
from alkit_plugins._numeric.arrays import Array
from alkit_plugins._vectors.neighbors import nearest
from alkit_plugins.options import Count
from alkit_plugins.strategies.beliefs import labeled_groups
from alkit_plugins.strategies.geometry import unit_points


@dataclass
class AnchorAL:
    """Run a strategy on only the texts that resemble a few diverse labelled texts of each class.

    Attributes:
        strategy: The spec of the strategy that picks from those texts.
        anchors: The most labelled texts of one class that are searched from.
        neighbors: How many candidates each anchor finds.
        subpool: The most that are kept, by their mean cosine to the anchors that found them.
    """

    strategy: str = "entropy"
    anchors: Count = 10
    neighbors: Count = 50
    subpool: Count = 1000

    cold_needs = (Probabilities,)  # Without labels there are no anchors.

    def __post_init__(self) -> None:
        self.picker = alkit.make("strategy", self.strategy)
        self.version = [1, getattr(self.picker, "version", None)]
        needs = getattr(self.picker, "needs", ())
        self.needs = tuple(dict.fromkeys([Features, *needs]))
        self.multi_label_needs = (Features, *getattr(self.picker, "multi_label_needs", needs))

    def query(self, pool: Pool, n: int) -> list[int]:
        points, known = unit_points(pool)
        anchors = np.vstack([self._diverse(known[rows], pool) for rows in labeled_groups(pool)])
        distances, near = nearest(anchors, points, max(n, self.neighbors))
        found, which, times = np.unique(near.ravel(), return_inverse=True, return_counts=True)
        cosines = np.bincount(which, 1 - np.square(distances).ravel() / 2) / times
        # Sorted, so that the shortlist is as shuffled as the pool.
        rows = np.sort(found[np.argsort(-cosines, kind="stable")[: max(n, self.subpool)]])
        picks = list(self.picker.query(pool.subset(rows), n))
        if not set(picks) <= set(range(len(rows))):
            raise AlkitError(f'strategy "{self.strategy}" in anchoral must pick within its pool.')
        return [int(rows[pick]) for pick in picks]

    def _diverse(self, members: Array, pool: Pool) -> Array:
        count, seed = min(self.anchors, len(members)), int(pool.rng.integers(2**31))
        return np.asarray(kmeans_plusplus(members, count, random_state=seed)[0])
