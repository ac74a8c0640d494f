"""The default strategy: cover the pool first, and its uncertain part more and more."""

import numpy as np

from alkit import Embeddings, Features, Pool, Probabilities
from alkit_plugins._numeric.arrays import Array, margin_uncertainty, squared_lengths
from alkit_plugins._vectors.neighbors import nearest
from alkit_plugins.strategies.geometry import cover, unit_points

_MOST_TEXTS = 3000  # The kernel is quadratic, so a larger pool is sampled by weight.
_NEAR_COPY = 0.95  # A cosine.
_FOCUS = 2  # Any more leaves only borderline texts, on which other models train badly.
_SCARCE_SHARE = 0.5  # Of an even share of the labels.


class Auto:
    """Herding whose weight on uncertainty grows with the labels per class.

    A text near a labelled or picked one adds little, which keeps near-copies out of a batch and
    leads to regions, and so classes, that have no label yet. A class that has few draws more.
    """

    version = 2
    needs = (Probabilities,)
    cold_needs = (Features,)
    needs_labels = False

    def query(self, pool: Pool, n: int) -> list[int]:
        log_weights = np.zeros(len(pool))
        if not (pool.offers(Features) or pool.offers(Embeddings)):
            return pool.top(margin_uncertainty(pool.probabilities()), n)
        if pool.offers(Probabilities) and len(np.unique(pool.labeled.y)) > 1:
            log_weights = np.log(_doubt(pool, n) * _scarcity(pool))
        elif len(pool.labeled) and pool.offers(Features):
            log_weights = np.log(_novelty(pool))
        rows = np.array(
            pool.top(log_weights + pool.rng.gumbel(size=len(pool)), max(n, _MOST_TEXTS))
        )

        points, known = unit_points(pool, rows)
        covered = np.zeros(len(rows))
        if len(known):
            covered = np.maximum(1 - np.square(nearest(points, known)[0][:, 0]) / 2, 0) ** 2
        kernel = np.square(np.maximum(points @ points.T, 0))
        picks = cover(kernel, np.exp(log_weights[rows]), covered, n, copy=_NEAR_COPY**2)
        return [int(rows[pick]) for pick in picks]


def _doubt(pool: Pool, n: int) -> Array:
    labels_per_class = len(pool.labeled) / len(np.unique(pool.labeled.y))
    power = min(labels_per_class / 2, len(pool) / (5 * n), _FOCUS)
    return _by_rank(margin_uncertainty(pool.probabilities()), power)


def _novelty(pool: Pool) -> Array:
    """While all labels are of one class, a second is likeliest far from their centre."""
    points, center = pool.features(), pool.labeled.features().mean(axis=0)
    return _by_rank(squared_lengths(points) - 2 * points @ center, _FOCUS)


def _by_rank(scores: Array, power: float) -> Array:
    weights: Array = ((scores.argsort(kind="stable").argsort() + 1) / len(scores)) ** power
    return weights


def _scarcity(pool: Pool) -> Array:
    """1 for a text of a well-labelled class, and more as its likely class has fewer labels."""
    counts = np.bincount(pool.labeled.y, minlength=len(pool.classes))
    enough = _SCARCE_SHARE * counts.mean()
    weights: Array = pool.probabilities() @ ((enough + 1) / (np.minimum(counts, enough) + 1))
    return weights
