"""How early the relevant records are read. A figure is None until the reading has decided it."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, NamedTuple

import numpy as np
from annotated_types import Gt, Le

from alkit.bench import Round
from alkit_plugins._numeric.arrays import Array
from alkit_plugins.options import RELEVANT

_Part = Annotated[float, Gt(0), Le(1)]


class _Finds(NamedTuple):
    places: Array  # In the order of reading, from 1.
    relevant: int  # In the whole pool.


def _finds(round: Round) -> _Finds | None:
    if RELEVANT not in (classes := list(round.test.classes)):
        return None
    sought = classes.index(RELEVANT)
    relevant = int(np.rint(round.prior[sought] * round.pool_size))
    return _Finds(np.flatnonzero(round.labeled_y == sought) + 1, relevant) if relevant else None


def _of(share: float, count: int) -> Fraction:
    return Fraction(str(share)) * count


class Found:
    """The recall so far: the share of the pool's relevant records that are read."""

    version = 1

    def measure(self, round: Round) -> float | None:
        finds = _finds(round)
        return None if finds is None else len(finds.places) / finds.relevant


class Loss:
    """ASReview's loss: 0 if the relevant records come first, and 1 if they come last."""

    version = 1
    of_run = True
    lower_is_better = True

    def measure(self, round: Round) -> float | None:
        if (finds := _finds(round)) is None or len(finds.places) < finds.relevant:
            return None
        irrelevant_before = finds.places - np.arange(1, finds.relevant + 1)
        return float(irrelevant_before.mean() / (round.pool_size - finds.relevant))


@dataclass
class WorkSaved:
    """Work saved over sampling: a recall, less the share of the pool read to reach it.

    Attributes:
        recall: The share of the relevant records to find.
    """

    recall: _Part = 0.95

    version = 1
    of_run = True

    def measure(self, round: Round) -> float | None:
        if (finds := _finds(round)) is None:
            return None
        if len(finds.places) < (needed := math.ceil(_of(self.recall, finds.relevant))):
            return None
        return float(self.recall - finds.places[needed - 1] / round.pool_size)


@dataclass
class RecallAt:
    """The recall once a share of the pool is read.

    Attributes:
        share: How much of the pool.
    """

    share: _Part = 0.1

    version = 1
    of_run = True

    def measure(self, round: Round) -> float | None:
        read = math.floor(_of(self.share, round.pool_size))
        if (finds := _finds(round)) is None or len(round.labeled_y) < read:
            return None
        return float(np.sum(finds.places <= read) / finds.relevant)
