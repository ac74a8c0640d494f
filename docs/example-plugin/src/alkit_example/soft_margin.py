"""Margin sampling with noise, so that a batch is not all of one kind of text."""

from dataclasses import dataclass

import numpy as np

import alkit


@dataclass
class SoftMargin:
    """Sample texts without replacement, in proportion to exp(-margin / temperature)."""

    temperature: float = 0.05

    version = 1  # Raise it when results change, so that benchmarks run its cells again.
    needs = (alkit.Probabilities,)

    def query(self, pool: alkit.Pool, n: int) -> list[int]:
        p = np.sort(pool.probabilities(), axis=1)
        margin = p[:, -1] - p[:, -2]
        return pool.top(self.temperature * pool.rng.gumbel(size=len(pool)) - margin, n)
