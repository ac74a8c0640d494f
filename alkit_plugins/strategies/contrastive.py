"""Contrastive active learning (Margatina et al., 2021)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import rel_entr

from alkit import Embeddings, Marginals, Pool, Probabilities
from alkit_plugins._numeric.arrays import unit_rows
from alkit_plugins._vectors.neighbors import nearest
from alkit_plugins.options import Count
from alkit_plugins.strategies.beliefs import choices


@dataclass
class Contrastive:
    """Pick the texts whose prediction departs most from their labelled neighbours'."""

    neighbors: Count = 10

    version = 1
    needs = (Probabilities, Embeddings)
    multi_label_needs = (Marginals, Embeddings)

    def query(self, pool: Pool, n: int) -> list[int]:
        points, known = unit_rows(pool.embeddings()), unit_rows(pool.labeled.embeddings())
        _, near = nearest(points, known, self.neighbors)
        own, theirs = np.maximum(choices(pool), 1e-30), choices(pool.labeled)
        divergences = [rel_entr(theirs[column], own).sum(axis=(1, 2)) for column in near.T]
        return pool.top(np.mean(divergences, axis=0), n)
