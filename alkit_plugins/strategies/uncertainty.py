"""Uncertainty sampling: three ways to score how unsure the model is."""

from alkit import Marginals, Pool, Probabilities
from alkit_plugins._numeric.arrays import entropy
from alkit_plugins.strategies.beliefs import choices, closest_call


class Entropy:
    """Pick the texts whose predictions have the most entropy."""

    version = 1
    needs = (Probabilities,)
    multi_label_needs = (Marginals,)
    needs_labels = False

    def query(self, pool: Pool, n: int) -> list[int]:
        return pool.top(entropy(choices(pool)).sum(axis=1), n)


class Margin:
    """Pick the texts whose two likeliest classes are closest, or with a class at its threshold."""

    version = 1
    needs = (Probabilities,)
    multi_label_needs = (Marginals,)
    needs_labels = False

    def query(self, pool: Pool, n: int) -> list[int]:
        return pool.top(closest_call(pool), n)


class LeastConfidence:
    """Pick the texts whose likeliest answer is least likely."""

    version = 1
    needs = (Probabilities,)
    multi_label_needs = (Marginals,)
    needs_labels = False

    def query(self, pool: Pool, n: int) -> list[int]:
        return pool.top(-choices(pool).max(axis=2).prod(axis=1), n)
