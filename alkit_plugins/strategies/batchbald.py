"""BatchBALD (Kirsch, van Amersfoort and Gal, 2019)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Protocol

import numpy as np
from annotated_types import Ge

from alkit import DropoutSamples, Pool
from alkit_plugins._numeric.arrays import Array, disagreement, entropy
from alkit_plugins.options import Count


class SharedDropout(Protocol):
    """Dropout that hides the same weights from every text in a pass, as the method assumes.

    It is internal: only the built-in linear models have it, and it may change in any release.
    """

    def shared_dropout(self, texts: Sequence[str], *, passes: int, seed: int) -> Array:
        """Probabilities, shaped (texts, passes, classes)."""


@dataclass
class BatchBALD:
    """Greedily pick the batch whose labels, together, tell most about which pass is right.

    Attributes:
        outcomes: The batch's possible labellings are all kept up to this many, and then sampled.
        shortlist: Only this many texts, the best by BALD, are weighed. No gain exceeds that score.
    """

    passes: Annotated[int, Ge(2)] = 20
    outcomes: Count = 200
    shortlist: Count = 500

    version = 1
    needs = (DropoutSamples,)

    def query(self, pool: Pool, n: int) -> list[int]:
        if pool.offers(SharedDropout):
            seed = int(pool.rng.integers(2**31))
            samples = pool.output(SharedDropout, passes=self.passes, seed=seed).swapaxes(0, 1)
        else:
            samples = pool.dropout_samples(self.passes)
        rows = pool.top(disagreement(samples), max(n, self.shortlist))
        p = samples[:, rows].astype(np.float32)
        noise = entropy(p).mean(axis=0)
        # For each labelling of the picks so far: its chance, and the belief in each pass given it.
        chances, beliefs = np.ones(1), np.full((1, self.passes), 1 / self.passes)
        picks: list[int] = []
        for _ in range(n):
            gains = chances @ entropy(np.tensordot(beliefs.astype(np.float32), p, 1)) - noise
            gains[picks] = -np.inf
            picks.append(int(gains.argmax()))
            joint = np.einsum("o,ok,kc->ock", chances, beliefs, p[:, picks[-1]])
            chances, beliefs = _thinned(joint.reshape(-1, self.passes), self.outcomes, pool.rng)
        return [rows[pick] for pick in picks]


def _thinned(joint: Array, most: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Chances and beliefs, from a row per labelling and a column per pass, sampled if too many."""
    joint = joint[joint.any(axis=1)] / joint.sum()
    chances = joint.sum(axis=1)
    if len(joint) > most:
        spots = (np.arange(most) + rng.random(most)) / most
        joint = joint[np.searchsorted(chances.cumsum()[:-1], spots)]
        chances = np.full(most, 1 / most)
    return chances, joint / joint.sum(axis=1, keepdims=True)
