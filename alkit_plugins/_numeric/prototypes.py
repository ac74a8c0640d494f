"""Class centres that start at the vectors of the class names. All vectors have unit length."""

from typing import NamedTuple

import numpy as np
from scipy import special

from alkit_plugins._numeric.arrays import Array, softmax, unit_rows

_CLAIM_SHARPNESS = 30
_EVENING_STEPS = 10
_LABEL_PULL = 0.7
_FADING_LABELS = 5  # For each class.
_JUDGING_SHARPNESS = 10
_MISSES = 0.3  # The share of a class's labels that even a right name does not foresee.
_RIGHT_SHARES = np.linspace(0.005, 0.995, 100)


class Prototypes(NamedTuple):
    """A linear score for each class, which counts for `weight`, from 0 to 1."""

    centers: Array
    offsets: Array
    weight: float

    def scores(self, points: Array) -> Array:
        return np.asarray(self.weight * (points @ self.centers.T + self.offsets))


def credence(names: Array, labeled: Array, y: Array, trust: Array) -> Array:
    """The probability that each name describes its class, given the labels.

    A right name favours its class's texts over the other labelled ones, and a wrong name does not.
    The share of right names is unknown, so that the names with labels also speak for the rest.
    """
    claims = softmax(_JUDGING_SHARPNESS * labeled @ names.T)
    lift = claims[np.arange(len(y)), y] / np.average(claims, axis=0, weights=trust)[y]
    evidence = np.minimum(trust, 1) * np.log(_MISSES + (1 - _MISSES) * lift)
    if_right = np.log(_RIGHT_SHARES)[:, None] + np.bincount(y, evidence, len(names))
    either = np.logaddexp(if_right, np.log1p(-_RIGHT_SHARES)[:, None])
    posterior = special.softmax(either.sum(axis=1) + 3 * np.log(_RIGHT_SHARES))
    return np.asarray(posterior @ np.exp(if_right - either))


def learn(names: Array, credences: Array, labeled: Array, y: Array, unlabeled: Array) -> Prototypes:
    """Each name, moved towards its labelled texts and then towards the other texts that it claims.

    The weight shrinks as labels come, and as names are doubted.
    """
    members = (y == np.arange(len(names))[:, None]).astype(np.float32)
    start = unit_rows(credences[:, None] * names + _LABEL_PULL * unit_rows(members @ labeled))
    near = unlabeled @ start.T
    claims = softmax(_CLAIM_SHARPNESS * (near + _evening(near)))
    moved = unit_rows(start + unit_rows(claims.T @ unlabeled))
    weight = float(credences.mean() * np.exp(-len(y) / len(names) / _FADING_LABELS))
    offsets = _evening(unlabeled @ moved.T)
    return Prototypes(moved.astype(np.float32), offsets.astype(np.float32), weight)


def _evening(similarities: Array) -> Array:
    """Half of what would give the classes equal shares. Some names are near every text."""
    offsets = np.zeros(similarities.shape[1])
    for _ in range(_EVENING_STEPS):
        shares = softmax(_CLAIM_SHARPNESS * similarities + offsets).mean(axis=0)
        offsets -= np.log(shares * len(shares) + 1e-9)
    return np.asarray(offsets / _CLAIM_SHARPNESS / 2)
