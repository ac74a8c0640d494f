"""Relevance feedback: read the likeliest relevant texts first."""

from dataclasses import dataclass

import numpy as np

from alkit import Pool, Probabilities
from alkit_plugins.options import RELEVANT


@dataclass
class Relevance:
    """Pick the texts that are likeliest to be "relevant".

    Where there is no such class, it seeks the labelled class that has the fewest labels.
    """

    version = 1
    needs = (Probabilities,)
    needs_labels = False

    def query(self, pool: Pool, n: int) -> list[int]:
        if RELEVANT in pool.classes:
            sought = list(pool.classes).index(RELEVANT)
        else:
            counts = np.bincount(pool.labeled.y, minlength=len(pool.classes))
            sought = int(np.where(counts, counts, np.inf).argmin())
        return pool.top(pool.probabilities()[:, sought], n)
