"""Contrastive active learning (Margatina et al., 2021)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import rel_entr

from alkit import Embeddings, Pool, Probabilities
from alkit_plugins._numeric.arrays import unit_rows
from alkit_plugins._vectors.neighbors import nearest
from alkit_plugins.options import Count


@dataclass
class Contrastive:
    """Pick the texts whose prediction departs most from their labelled neighbours'."""

    neighbors: Count = 10

    version = 1
    needs = (Probabilities, Embeddings)

    def query(self, pool: Pool, n: int) -> list[int]:
        points, known = unit_rows(pool.embeddings()), unit_rows(pool.labeled.embeddings())
        _, near = nearest(points, known, self.neighbors)
        own, theirs = np.maximum(pool.probabilities(), 1e-30), pool.labeled.probabilities()
        divergences = [rel_entr(theirs[column], own).sum(axis=1) for column in near.T]
        return pool.top(np.mean(divergences, axis=0), n)
