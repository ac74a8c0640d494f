"""Expected gradient length (Huang et al., 2016)."""

from dataclasses import dataclass
from typing import Literal

from alkit import GradientLengths, Pool


@dataclass
class ExpectedGradientLength:
    """Pick the texts whose label is expected to change the model most.

    Attributes:
        scope: All parameters, the output layer alone, or the one word that would change most.
        squared: Whether to average squared lengths, which is quicker, or plain ones.
    """

    scope: Literal["all", "head", "words"] = "all"
    squared: bool = True

    version = 1
    needs = (GradientLengths,)

    def query(self, pool: Pool, n: int) -> list[int]:
        return pool.top(pool.gradient_lengths(self.scope, self.squared), n)
