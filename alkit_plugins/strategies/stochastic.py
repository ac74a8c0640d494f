"""Stochastic batch acquisition (Kirsch et al., 2023), in its power form."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from alkit import DropoutSamples, Marginals, Pool, Probabilities
from alkit_plugins._numeric.arrays import Array, disagreement, entropy
from alkit_plugins.options import NonNegative
from alkit_plugins.strategies.beliefs import MarginalSamples, choices, closest_call, sampled_choices


@dataclass
class Stochastic:
    """Draw texts without replacement, with odds of their score to the power `coldness`.

    Attributes:
        score: The strategy whose score is used. With "bald", this is PowerBALD.
        coldness: 0 picks at random, and a large value takes the highest scores.
    """

    score: Literal["margin", "entropy", "least_confidence", "bald"] = "margin"
    coldness: NonNegative = 1.0

    version = 1

    def __post_init__(self) -> None:
        self.needs = (DropoutSamples if self.score == "bald" else Probabilities,)
        self.multi_label_needs = (Marginals, *[MarginalSamples] * (self.score == "bald"))

    def query(self, pool: Pool, n: int) -> list[int]:
        log_odds = self.coldness * np.log(np.maximum(self._scores(pool), 1e-30))
        return pool.top(log_odds + pool.rng.gumbel(size=len(pool)), n)

    def _scores(self, pool: Pool) -> Array:
        match self.score:
            case "margin":
                return closest_call(pool)
            case "entropy":
                return np.asarray(entropy(choices(pool)).sum(axis=1))
            case "least_confidence":
                return np.asarray(1 - choices(pool).max(axis=2).prod(axis=1))
            case "bald":
                return np.asarray(disagreement(sampled_choices(pool)).sum(axis=1))
