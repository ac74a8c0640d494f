"""BADGE (Ash et al., 2020): k-means++ seeding on gradient embeddings, which are never built."""

import numpy as np

from alkit import Embeddings, Pool, Probabilities
from alkit_plugins._numeric.arrays import squared_lengths, unit_rows


class Badge:
    """Pick texts whose gradients are both long and far apart."""

    version = 1
    needs = (Probabilities, Embeddings)

    def query(self, pool: Pool, n: int) -> list[int]:
        p, h = pool.probabilities(), unit_rows(pool.embeddings())
        r = -p.astype(np.float64)
        r[np.arange(len(p)), p.argmax(axis=1)] += 1
        squares = squared_lengths(r) * squared_lengths(h)
        picks, gap = [int(squares.argmax())], np.full(len(p), np.inf)
        while len(picks) < n:
            last = picks[-1]
            gap = np.minimum(gap, squares + squares[last] - 2 * (r @ r[last]) * (h @ h[last]))
            odds = np.maximum(gap, 1e-30)  # Equal gradients must still give distinct picks.
            odds[picks] = 0
            picks.append(int(pool.rng.choice(len(p), p=odds / odds.sum())))
        return picks
