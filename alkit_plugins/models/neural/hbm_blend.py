"""How much `hbm`'s network and its word view each count, judged by cross-validation.

To train the network once a fold would take too long. Ridge classification on each document's mean
sentence vector stands in for it.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse, special

from alkit_plugins._numeric.arrays import Array, unit_rows
from alkit_plugins.models.neural import hbm_words
from alkit_plugins.models.neural.hbm_words import WordView

_FOLDS = 10
_NEVER = -30.0  # The bias of a class that has no label.
# A trained network's logits spread about ten times as far as its stand-in's scores. It is also the
# better of the two, so it is shrunk by less than that.
_NETWORK_SPREAD = 8
_FACTORS = np.linspace(0, 24, 49)
_USUAL_FACTORS = (8, 4)  # The spreads of their half-normal priors, for vectors and for words.


def blend(
    texts: Sequence[str], means: Array, y: Array, weights: Array, classes: int, seed: int
) -> tuple[float, WordView]:
    """What to multiply the network's logits by, and the word view to add to them.

    `means` is (documents, encoder layers, width).
    """
    columns, counts = hbm_words.count(texts)
    sizes = np.bincount(y, minlength=classes)
    bias = np.where(sizes > 0, 0, _NEVER)
    judged = sizes[y] > 1  # Nothing can predict the only label of its class.
    scores = np.zeros((2, len(y), classes))
    for held in _folds(y, judged, seed):
        scores[:, held] = _held_out(means, counts, y, weights, classes, held)
    of_vectors, of_words = factors(scores[:, judged], bias, y[judged], weights[judged])
    importance, slopes = hbm_words.learn(counts, y, weights, classes)
    sway = np.square([of_vectors, of_words]) * (np.square(scores).sum((1, 2)) + 1e-9)
    view = WordView(columns, importance, of_words * slopes, bias, float(sway[1] / sway.sum()))
    return of_vectors / _NETWORK_SPREAD, view


def factors(scores: Array, bias: Array, y: Array, weights: Array) -> tuple[float, float]:
    """The posterior mean of the factors that turn two models' held-out scores into logits.

    On few labels that is steadier than the best pair, and it is never zero.
    """
    second = _FACTORS[:, None, None] * scores[1] + bias
    likelihood = [
        special.log_softmax(factor * scores[0] + second, axis=2)[:, np.arange(len(y)), y] @ weights
        for factor in _FACTORS
    ]
    first_prior, second_prior = (-np.square(_FACTORS / usual) / 2 for usual in _USUAL_FACTORS)
    posterior = special.softmax(np.array(likelihood) + first_prior[:, None] + second_prior)
    return float(posterior.sum(1) @ _FACTORS), float(posterior.sum(0) @ _FACTORS)


def _folds(y: Array, judged: Array, seed: int) -> list[Array]:
    """Each class is dealt out over the folds, so the rest always hold every class."""
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(judged))
    rows = rows[np.argsort(y[rows], kind="stable")]
    return [rows[fold::_FOLDS] for fold in range(min(_FOLDS, len(rows)))]


def _held_out(
    means: Array, counts: sparse.csr_array, y: Array, weights: Array, classes: int, held: Array
) -> tuple[Array, Array]:
    rest = np.setdiff1d(np.arange(len(y)), held)
    labels = y[rest], weights[rest], classes
    standard = (means - means[rest].mean(0)) / (means[rest].std(0) + 1e-6)
    vectors = unit_rows(standard.mean(1, np.float64))
    importance, slopes = hbm_words.learn(counts[rest], *labels)
    return (
        vectors[held] @ hbm_words.slopes_for(vectors[rest], *labels),
        hbm_words.weighted_rows(counts[held], importance) @ slopes,
    )
