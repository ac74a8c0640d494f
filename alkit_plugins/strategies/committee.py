"""Query by bagging (Abe and Mamitsuka, 1998)."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from annotated_types import Ge

from alkit import Marginals, Pool, Probabilities
from alkit_plugins._numeric.arrays import Array, disagreement
from alkit_plugins.strategies.beliefs import choices, labeled_answers, labeled_groups


@dataclass
class Committee:
    """Pick the texts on which models trained on bootstrap samples of the labels disagree most.

    Attributes:
        members: How many models to train each round.
        measure: The members' mean divergence from their consensus, or the entropy of their votes.
    """

    members: Annotated[int, Ge(2)] = 5
    measure: Literal["divergence", "votes"] = "divergence"

    version = 1
    needs = (Probabilities,)
    multi_label_needs = (Marginals,)

    def query(self, pool: Pool, n: int) -> list[int]:
        opinions = np.array([_opinion(pool) for _ in range(self.members)])
        if self.measure == "votes":
            opinions = np.eye(opinions.shape[3])[opinions.argmax(axis=3)]
        return pool.top(disagreement(opinions).sum(axis=1), n)


def _opinion(pool: Pool) -> Array:
    """One member's probabilities. Each class is sampled apart, so that none goes missing."""
    rows = np.concatenate([pool.rng.choice(each, len(each)) for each in labeled_groups(pool)])
    texts, seed = [pool.labeled.texts[row] for row in rows], int(pool.rng.integers(2**31))
    return choices(pool.refit(texts, labeled_answers(pool)[rows], seed=seed))
