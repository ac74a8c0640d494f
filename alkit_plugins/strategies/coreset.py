"""Core-set selection (Sener and Savarese, 2018)."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from alkit import Embeddings, Features, Pool
from alkit_plugins._vectors.neighbors import nearest

_SHORTLIST = 2048


@dataclass
class CoreSet:
    """Pick the text farthest from everything labelled or picked so far.

    Attributes:
        cold_start: Until a model is trained, measure on its features instead of picking at random.
    """

    cold_start: bool = True

    version = 1
    needs = (Embeddings,)
    former_options: ClassVar[dict[str, Any]] = {"cold_start": False}

    @property
    def cold_needs(self) -> tuple[type, ...]:
        return (Features,) if self.cold_start else self.needs

    def query(self, pool: Pool, n: int) -> list[int]:
        trained = pool.offers(Embeddings)
        points = pool.embeddings() if trained else pool.features()
        if len(pool.labeled):
            known = pool.labeled.embeddings() if trained else pool.labeled.features()
            gap = nearest(points, known)[0][:, 0]
        else:
            gap = np.full(len(points), np.inf)  # The pool is shuffled, so the first is random.
        picks: list[int] = []
        while True:
            # Gaps only shrink. So while a shortlist's widest gap beats all the gaps outside it,
            # it is the widest of all, and the rest can catch up later in one matrix product.
            ranked = np.argsort(-gap, kind="stable")
            shortlist = ranked[:_SHORTLIST]
            outside = gap[ranked[_SHORTLIST]] if len(ranked) > _SHORTLIST else -1.0
            near, near_gap, before = points[shortlist], gap[shortlist], len(picks)
            while len(picks) < n and near_gap[best := near_gap.argmax()] >= max(outside, 0):
                picks.append(int(shortlist[best]))
                near_gap = np.minimum(near_gap, np.linalg.norm(near - near[best], axis=1))
                near_gap[best] = -np.inf  # Equal vectors tie at zero; never pick one row twice.
            if len(picks) == n:
                return picks
            gap = np.minimum(gap, nearest(points, points[picks[before:]])[0][:, 0])
            gap[picks] = -np.inf
