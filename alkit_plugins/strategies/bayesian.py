"""Uncertainty from Monte Carlo dropout (Gal, Islam and Ghahramani, 2017)."""

from dataclasses import dataclass

from alkit import DropoutSamples, Marginals, Pool
from alkit_plugins._numeric.arrays import disagreement, entropy
from alkit_plugins.options import Count
from alkit_plugins.strategies.beliefs import MarginalSamples, sampled_choices


@dataclass
class DBAL:
    """Pick the texts whose mean prediction over dropout passes has the most entropy."""

    passes: Count = 10

    version = 1
    needs = (DropoutSamples,)
    multi_label_needs = (Marginals, MarginalSamples)

    def query(self, pool: Pool, n: int) -> list[int]:
        return pool.top(entropy(sampled_choices(pool, self.passes).mean(axis=0)).sum(axis=1), n)


class BALD(DBAL):
    """Pick the texts on which dropout passes are each sure, but disagree."""

    version = 1

    def query(self, pool: Pool, n: int) -> list[int]:
        return pool.top(disagreement(sampled_choices(pool, self.passes)).sum(axis=1), n)
