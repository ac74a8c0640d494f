"""BADGE (Ash et al., 2020): k-means++ seeding on gradient embeddings, which are never built."""

import numpy as np

from alkit import Embeddings, Marginals, Pool, Probabilities
from alkit_plugins._numeric.arrays import squared_lengths, unit_rows
from alkit_plugins.strategies.beliefs import residuals


class Badge:
    """Pick texts whose gradients are both long and far apart."""

    version = 1
    needs = (Probabilities, Embeddings)
    multi_label_needs = (Marginals, Embeddings)

    def query(self, pool: Pool, n: int) -> list[int]:
        r, h = residuals(pool), unit_rows(pool.embeddings())
        squares = squared_lengths(r) * squared_lengths(h)
        picks, gap = [int(squares.argmax())], np.full(len(r), np.inf)
        while len(picks) < n:
            last = picks[-1]
            gap = np.minimum(gap, squares + squares[last] - 2 * (r @ r[last]) * (h @ h[last]))
            odds = np.maximum(gap, 1e-30)  # Equal gradients must still give distinct picks.
            odds[picks] = 0
            picks.append(int(pool.rng.choice(len(r), p=odds / odds.sum())))
        return picks
