"""Uncertainty sampling: three ways to score how unsure the model is."""

from alkit import Pool, Probabilities
from alkit_plugins._numeric.arrays import entropy, margin_uncertainty


class Entropy:
    """Pick the texts whose predictions have the most entropy."""

    version = 1
    needs = (Probabilities,)
    needs_labels = False

    def query(self, pool: Pool, n: int) -> list[int]:
        return pool.top(entropy(pool.probabilities()), n)


class Margin:
    """Pick the texts whose two likeliest classes are closest."""

    version = 1
    needs = (Probabilities,)
    needs_labels = False

    def query(self, pool: Pool, n: int) -> list[int]:
        return pool.top(margin_uncertainty(pool.probabilities()), n)


class LeastConfidence:
    """Pick the texts whose likeliest class is least likely."""

    version = 1
    needs = (Probabilities,)
    needs_labels = False

    def query(self, pool: Pool, n: int) -> list[int]:
        return pool.top(-pool.probabilities().max(axis=1), n)
