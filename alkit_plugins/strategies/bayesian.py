"""Uncertainty from Monte Carlo dropout (Gal, Islam and Ghahramani, 2017)."""

from dataclasses import dataclass

from alkit import DropoutSamples, Pool
from alkit_plugins._numeric.arrays import disagreement, entropy
from alkit_plugins.options import Count


@dataclass
class DBAL:
    """Pick the texts whose mean prediction over dropout passes has the most entropy."""

    passes: Count = 10

    version = 1
    needs = (DropoutSamples,)

    def query(self, pool: Pool, n: int) -> list[int]:
        return pool.top(entropy(pool.dropout_samples(self.passes).mean(axis=0)), n)


class BALD(DBAL):
    """Pick the texts on which dropout passes are each sure, but disagree."""

    version = 1

    def query(self, pool: Pool, n: int) -> list[int]:
        return pool.top(disagreement(pool.dropout_samples(self.passes)), n)
