"""How much `auto` wants each text covered, when a text may have several classes."""

import numpy as np

from alkit import Features, Marginals, Pool
from alkit_plugins._numeric import ridge
from alkit_plugins._numeric.arrays import Array, squared_lengths

_LEAST = 1e-9
_STAND_IN_PENALTY = 0.5
_STAND_IN_FLOOR = 0.01  # The stand-in knows nothing of a class that has no label.


def weights_of(pool: Pool) -> Array:
    if not pool.offers(Marginals):
        return np.ones(len(pool))
    return _doubt(pool.marginals(), _present(pool))


def rough_weights_of(pool: Pool) -> Array:
    """From ridge regression on the features, to make a shortlist of a large pool."""
    present = _present(pool)
    if not (len(present) and pool.offers(Features)):
        return np.ones(len(pool))
    center, shares = pool.labeled.features().mean(axis=0), present.mean(axis=0, dtype=np.float32)
    known = pool.labeled.features() - center
    penalties = np.full(len(center), _STAND_IN_PENALTY * squared_lengths(known).mean())
    slopes = ridge.solve(known.T @ known, known.T @ (present - shares), penalties)
    scores = pool.features() @ slopes - center @ slopes + shares
    return _doubt(scores.clip(_STAND_IN_FLOOR, 1 - _STAND_IN_FLOOR), present)


def _doubt(marginals: Array, present: Array) -> Array:
    """The variance of the answer, in which a class counts for more the fewer labels it has."""
    scarcity = (1 + present.sum(axis=0)) ** -0.5
    return np.asarray(np.maximum((marginals * (1 - marginals)) @ scarcity, _LEAST))


def _present(pool: Pool) -> Array:
    return np.asarray(pool.labeled.targets == 1)
