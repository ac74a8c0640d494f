"""Several strategies in one: the future work of Prabhu, Mohamed and Misra (2021)."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from annotated_types import MinLen

import alkit
from alkit import AlkitError, Pool
from alkit_plugins.options import Positive

_DEPTH = 2  # Each member ranks this many batches, so that near misses count.


@dataclass
class Mix:
    """Fuse the members' rankings by reciprocal rank. They share one pass of the model.

    Attributes:
        strategies: The members' specs.
        weights: One for each member. By default they are equal.
    """

    strategies: Annotated[tuple[str, ...], MinLen(1)] = ("margin", "coreset")
    weights: tuple[Positive, ...] | None = None

    def __post_init__(self) -> None:
        if self.weights is not None and len(self.weights) != len(self.strategies):
            raise AlkitError("mix needs one weight for each strategy. Add some, or leave them out.")
        self.members = [alkit.make("strategy", spec) for spec in self.strategies]
        self.version = [1, *(getattr(member, "version", None) for member in self.members)]
        self.needs = self._all("needs")
        self.multi_label_needs = self._all("multi_label_needs")
        self.cold_needs = self._all("cold_needs")

    def query(self, pool: Pool, n: int) -> list[int]:
        depth, scores = min(len(pool), _DEPTH * n), np.zeros(len(pool))
        weights = self.weights or [1.0] * len(self.members)
        for spec, member, weight in zip(self.strategies, self.members, weights, strict=True):
            ranking: list[Any] = list(member.query(pool, depth))
            if not len(ranking) == len(set(ranking) & set(range(len(pool)))) == depth:
                raise AlkitError(f'strategy "{spec}" in mix must return {depth} distinct indices.')
            scores[ranking] += weight / (n + np.arange(depth))
        return pool.top(scores, n)

    def _all(self, attribute: str) -> tuple[Any, ...]:
        each = [getattr(m, attribute, getattr(m, "needs", ())) for m in self.members]
        return tuple(dict.fromkeys(need for needs in each for need in needs))
