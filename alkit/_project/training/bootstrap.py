"""A Bayesian bootstrap over texts."""

import numpy as np

from alkit._contracts.capabilities import Array

DRAWS = 2_000
_MOST_WEIGHTS = 1_000


def resampled(rng: np.random.Generator, *tables: Array) -> list[Array]:
    """Each table's column sums, a row for each draw. A draw weighs a text alike in all tables.

    The rows must be in a random order: in a large table, neighbours share a weight.
    """
    size = len(tables[0])
    starts = np.arange(0, size, -(-size // _MOST_WEIGHTS) or 1)
    weights = rng.exponential(size=(DRAWS, len(starts)))
    return [weights @ np.add.reduceat(table.astype(float), starts) for table in tables]
