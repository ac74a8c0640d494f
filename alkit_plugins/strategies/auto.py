"""The default strategy: cover the pool first, and its uncertain part more and more."""

import re
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import Ge

from alkit import Embeddings, Features, Marginals, Pool, Probabilities
from alkit_plugins._numeric import ridge
from alkit_plugins._numeric.arrays import Array, margin_uncertainty, softmax, squared_lengths
from alkit_plugins._vectors.neighbors import nearest
from alkit_plugins.strategies import auto_multi_label
from alkit_plugins.strategies.beliefs import closest_call
from alkit_plugins.strategies.geometry import cover, unit_points

_MOST_TEXTS = 3000  # The kernel is quadratic, so a larger pool is sampled by weight.
_NEAR_COPY = 0.95  # A cosine.
_FOCUS = 2  # Any more leaves only borderline texts, on which other models train badly.
_EARLY_LABELS_PER_CLASS = 4
_SCARCE_SHARE = 0.5  # Of an even share of the labels.
_POOL_PER_SHORTLIST = 3  # In a smaller pool, a shortlist saves too little time.
_SHORTLIST_PER_PICK = 10
_STAND_IN_PENALTY, _STAND_IN_SHARPNESS = 0.5, 12
_NUMBER = re.compile(r"\d+(?:[.,:/-]\d+)*")


@dataclass
class Auto:
    """Herding whose weight on uncertainty grows with the labels per class.

    A text near a labelled or picked one adds little, which keeps near-copies out of a batch and
    leads to regions, and so classes, that have no label yet. A class that has few draws more.

    Attributes:
        templates: Whether texts that differ only in their numbers are near-copies within a batch.
        shortlist: In a pool of over three times this many, a quick linear stand-in chooses this
            many texts for the model to score. With 0 the model scores them all.
        many_classes: From this many classes on, while the model knows some by their names alone,
            the picks go where it is least sure. With 0 they never do.
    """

    templates: bool = True
    shortlist: Annotated[int, Ge(0)] = _MOST_TEXTS
    many_classes: Annotated[int, Ge(0)] = 20

    version = 2
    former_options: ClassVar = {"templates": False, "shortlist": 0, "many_classes": 0}
    needs = (Probabilities,)
    multi_label_needs = (Marginals,)
    cold_needs = (Features,)
    needs_labels = False

    def query(self, pool: Pool, n: int) -> list[int]:
        if not (pool.offers(Features) or pool.offers(Embeddings)):
            return pool.top(closest_call(pool), n)
        trained = pool.offers(Probabilities) and len(np.unique(pool.labeled.y)) > 1
        size = max(self.shortlist, _SHORTLIST_PER_PICK * n)
        large = self.shortlist and len(pool) > _POOL_PER_SHORTLIST * size
        mending = pool.offers(Probabilities) and self._has_many_names_to_mend(pool)
        if pool.labeled.targets is not None:
            rows, weights = _for_several(pool, n, size if large else 0)
        elif mending:
            weights = _unexplained(pool, _FOCUS if trained else 1)
            rows = _sample(pool, weights if trained else np.ones(len(pool)), max(n, _MOST_TEXTS))
            weights = weights[rows]
        elif trained and large and pool.offers(Features):
            rows, weights = _shortlisted(pool, n, size)
        else:
            weights = _weights(pool, n) if trained else _novelty(pool)
            rows = _sample(pool, weights, max(n, _MOST_TEXTS))
            weights = weights[rows]

        points, known = unit_points(pool, rows)
        covered = np.zeros(len(rows))
        if len(known):
            covered = np.maximum(1 - np.square(nearest(points, known)[0][:, 0]) / 2, 0) ** 2
        kernel = points @ points.T
        np.square(np.maximum(kernel, 0, out=kernel), out=kernel)
        first: list[int] = []
        if pool.offers(Probabilities) and not trained:
            probabilities = pool.subset(rows).probabilities()
            worth = weights if mending else None
            first = _one_of_each(kernel, probabilities, pool.labeled.y, worth)[:n]
        # Centring on a pool that one template fills makes its texts look far apart.
        groups = [_NUMBER.sub("0", pool.texts[row]) for row in rows] if self.templates else None
        picks = cover(kernel, weights, covered, n, _NEAR_COPY**2, groups=groups, first=first)
        return [int(rows[pick]) for pick in picks]

    def _has_many_names_to_mend(self, pool: Pool) -> bool:
        """With few classes, typical texts teach more: each class soon has several labels."""
        count, y = len(pool.classes), pool.labeled.y
        early = len(y) < _EARLY_LABELS_PER_CLASS * count and len(np.unique(y)) < count
        if not (0 < self.many_classes <= count and early):
            return False
        return not np.isin(pool.probabilities().argmax(axis=1), y).all()


def _sample(pool: Pool, weights: Array, size: int) -> Array:
    return np.array(pool.top(np.log(weights) + pool.rng.gumbel(size=len(pool)), size))


def _for_several(pool: Pool, n: int, shortlist: int) -> tuple[Array, Array]:
    if shortlist and pool.offers(Features):
        rows = _sample(pool, auto_multi_label.rough_weights_of(pool), shortlist)
        return rows, auto_multi_label.weights_of(pool.subset(rows))
    weights = auto_multi_label.weights_of(pool)
    rows = _sample(pool, weights, max(n, _MOST_TEXTS))
    return rows, weights[rows]


def _weights(pool: Pool, n: int) -> Array:
    probabilities = pool.probabilities()
    return np.asarray(_doubt(pool, probabilities, n) * (probabilities @ _scarcity(pool)))


def _unexplained(pool: Pool, power: float) -> Array:
    """Most for the texts that no name or label claims."""
    probabilities = pool.probabilities()
    scarcity = probabilities @ _scarcity(pool)
    return np.asarray(_by_rank(-probabilities.max(axis=1), power) * scarcity)


def _shortlisted(pool: Pool, n: int, size: int) -> tuple[Array, Array]:
    """Rows that are drawn by the stand-in's weights, and their weights under the model."""
    rough, scarcity = _stand_in(pool), _scarcity(pool)
    doubt = _doubt(pool, rough, n)
    rows = _sample(pool, doubt * (rough @ scarcity), size)
    exact = pool.subset(rows).probabilities()
    # Ranks among texts that are all doubtful would focus too hard, so the pool's are dealt anew.
    places = margin_uncertainty(exact).argsort(kind="stable").argsort()
    return rows, np.sort(doubt[rows])[places] * (exact @ scarcity)


def _doubt(pool: Pool, probabilities: Array, n: int) -> Array:
    labels_per_class = len(pool.labeled) / len(np.unique(pool.labeled.y))
    power = min(labels_per_class / 2, len(pool) / (5 * n), _FOCUS)
    return _by_rank(margin_uncertainty(probabilities), power)


def _novelty(pool: Pool) -> Array:
    """While all labels are of one class, a second is likeliest far from their centre."""
    if not (len(pool.labeled) and pool.offers(Features)):
        return np.ones(len(pool))
    points, center = pool.features(), pool.labeled.features().mean(axis=0)
    return _by_rank(squared_lengths(points) - 2 * points @ center, _FOCUS)


def _by_rank(scores: Array, power: float) -> Array:
    weights: Array = ((scores.argsort(kind="stable").argsort() + 1) / len(scores)) ** power
    return weights


def _scarcity(pool: Pool) -> Array:
    """1 for a well-labelled class, and more as it has fewer labels."""
    counts = np.bincount(pool.labeled.y, minlength=len(pool.classes))
    enough = _SCARCE_SHARE * counts.mean()
    return np.asarray((enough + 1) / (np.minimum(counts, enough) + 1))


def _stand_in(pool: Pool) -> Array:
    """Rough probabilities, from ridge regression on the features."""
    y, center = pool.labeled.y, pool.labeled.features().mean(axis=0)
    known = pool.labeled.features() - center
    weighted = known.T * ridge.balanced(y)
    penalties = np.full(len(center), _STAND_IN_PENALTY * squared_lengths(known).mean())
    slopes = ridge.solve(
        weighted @ known, weighted @ ridge.targets(y, len(pool.classes)), penalties
    )
    return softmax(_STAND_IN_SHARPNESS * (pool.features() @ slopes - center @ slopes))


def _one_of_each(kernel: Array, probabilities: Array, y: Array, worth: Array | None) -> list[int]:
    """The most typical text of each class that has no label, from the largest class down.

    Given each text's `worth`, it is the text that covers the most of that in its class, and the
    classes where it covers most come first.
    """
    likeliest = probabilities.argmax(axis=1)
    offers = []
    for label in np.setdiff1d(likeliest, y):
        rows = np.flatnonzero(likeliest == label)
        within, sure = kernel[np.ix_(rows, rows)], probabilities[rows, label]
        gains = sure * (within @ sure) if worth is None else within @ worth[rows]
        offers.append((len(rows) if worth is None else gains.max(), int(rows[gains.argmax()])))
    picks: list[int] = []
    for _, pick in sorted(offers, key=lambda offer: -offer[0]):
        if (kernel[pick, picks] < _NEAR_COPY**2).all():
            picks.append(pick)
    return picks
