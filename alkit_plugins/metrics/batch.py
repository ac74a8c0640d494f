"""The active-learning paper's diagnostics of a batch (Prabhu, Mohamed and Misra, 2021)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import rel_entr

from alkit import Embeddings
from alkit.bench import Round
from alkit_plugins._numeric.arrays import Array, entropy
from alkit_plugins._vectors.neighbors import nearest
from alkit_plugins.options import Count


class Diversity:
    """One over the mean distance from an unpicked candidate to its nearest pick."""

    version = 1
    needs = (Embeddings,)
    of_batch = True

    def measure(self, round: Round) -> float | None:
        picked, rest = _picked_and_rest(round)
        return _inverse_mean(nearest(rest, picked)[0]) if len(rest) else None


@dataclass
class Representativeness:
    """One over the mean distance from a pick to its nearest unpicked candidates."""

    neighbors: Count = 10

    version = 1
    needs = (Embeddings,)
    of_batch = True

    def measure(self, round: Round) -> float | None:
        picked, rest = _picked_and_rest(round)
        return _inverse_mean(nearest(picked, rest, self.neighbors)[0]) if len(rest) else None


@dataclass
class LabelEntropy:
    """ln C less the KL divergence from the pool's classes: of the batch, and of all labels.

    Attributes:
        plain: Use the plain entropy of the labels, which ignores the pool's skew.
    """

    plain: bool = False

    version = 1
    needs = ()
    of_batch = True

    def measure(self, round: Round) -> dict[str, float | None]:
        return {
            "": self._of(round.batch_y, getattr(round, "batch_targets", None), round.prior),
            "set": self._of(round.labeled_y, getattr(round, "labeled_targets", None), round.prior),
        }

    def _of(self, y: Array, targets: Array | None, prior: Array) -> float | None:
        if targets is None:
            shares = np.bincount(y, minlength=len(prior)) / len(y)
        elif targets.any():  # Each class's share of all the labels given.
            shares, prior = targets.sum(axis=0) / targets.sum(), prior / prior.sum()
        else:
            return None
        if self.plain:
            return float(entropy(shares))
        return float(np.log(len(prior)) - rel_entr(shares, prior).sum())


def _picked_and_rest(round: Round) -> tuple[Array, Array]:
    assert round.pool is not None
    points = round.pool.embeddings()
    return points[list(round.picks)], np.delete(points, list(round.picks), axis=0)


def _inverse_mean(distances: Array) -> float | None:
    return 1 / mean if (mean := float(distances.mean())) > 0 else None
