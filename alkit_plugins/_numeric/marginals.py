"""From each class's scores to its probabilities, and from those to a threshold.

A class with two labels cannot be calibrated alone, so one logistic regression serves all classes.
Its priors, and the other constants, were chosen on training rows of the three benchmark sets.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from alkit_plugins._numeric.arrays import Array

# The prior's mean and spread for the weight of each of `_terms`.
_MEANS, _SPREADS = (8.0, 0.0, 1.0, 0.3, -1.0), (3.0, 3.0, 0.5, 0.3, 1.0)
_CLASS_SPREAD = 0.5
_LEAST_SLOPE = 4.0  # Left out, a class's only label scores below the rest, and seems to mislead.
_MOST_STEPS, _SMALL_GAIN = 30, 0.05
_OWN_SHARE = 0.55
_LOWERING = 0.8  # Picked texts are harder than the pool's, so probabilities run a little low.
_FEWEST_FOR_THRESHOLDS = 100
_LEAST_THRESHOLD, _USUAL_THRESHOLD = 0.02, 0.3


class Link(NamedTuple):
    """A class's logit is `slopes * score + on_likeness * likeness + bias`."""

    slopes: Array
    on_likeness: Array
    bias: Array
    left_out: Array


def calibrate(scores: Array, likeness: Array, targets: Array, trust: Array, judged: Array) -> Link:
    """Each judged row's scores must come from a fit without it."""
    class_count = targets.shape[1]
    # Heavy rows are no more evidence of how well the scores foresee a label.
    trust = trust / max(1, trust.sum() / max(len(trust), 1))
    weights = (trust[:, None] * ~np.isnan(targets)).astype(np.float32)
    y = np.nan_to_num(targets)
    counts, known = (weights * y).sum(axis=0), weights.sum(axis=0)
    y, weights = y[judged], weights[judged]
    terms = _terms(scores[judged], likeness[judged], np.maximum(counts - weights * y, 0), known)
    means, spreads = np.array(_MEANS), np.array(_SPREADS)
    means[-1] -= np.log(class_count) + 4 / class_count
    shared, own = regress(terms, y, weights, means, spreads)
    if min(shared[0], shared[0] + shared[1]) < _LEAST_SLOPE:
        means[:2], spreads[:2] = (max(shared[0], _LEAST_SLOPE), 0), 1e-3
        shared, own = regress(terms, y, weights, means, spreads)
    zero, one = np.zeros(class_count), np.ones(class_count)
    base, with_score, with_likeness = (
        shared @ _terms(*at, counts, known) for at in [(zero, zero), (one, zero), (zero, one)]
    )
    left_out = expit(np.tensordot(shared, terms, 1) + own)
    return Link(with_score - base, np.maximum(with_likeness - base, 0), base + own, left_out)


def _terms(scores: Array, likeness: Array, counts: Array, known: Array) -> Array:
    """Ridge shrinks a rare class's scores most, and that is also where its name helps most."""
    rarity, class_count = (1 + counts) ** -0.5, len(known)
    commonness = np.log((counts + 0.5) / (known / class_count + 0.5))
    parts = [scores, scores * rarity, likeness * rarity, commonness, np.ones_like(scores)]
    return np.array(parts, np.float32)


def regress(
    terms: Array, y: Array, weights: Array, means: Array, spreads: Array
) -> tuple[Array, Array]:
    """The likeliest weights of the terms and offsets of the classes, by Newton's method.

    `terms` is (terms, texts, classes). Each weight and offset has a normal prior.
    """
    size, class_count = len(terms), y.shape[1]
    flat, prior = terms.reshape(size, -1), np.r_[means, np.zeros(class_count)]
    precision = np.r_[spreads, np.full(class_count, _CLASS_SPREAD)] ** -2.0

    def loss_at(point: Array) -> tuple[float, Array]:
        single = point.astype(np.float32)
        logits = np.tensordot(single[:size], terms, 1) + single[size:]
        soft = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
        misfit = (weights * (soft - y * logits)).sum(dtype=np.float64)
        return float(misfit + precision @ np.square(point - prior) / 2), logits

    point = prior
    loss, logits = loss_at(point)
    for _ in range(_MOST_STEPS):
        p = expit(logits)
        errors, curvature = weights * (p - y), weights * p * (1 - p)
        gradient = np.r_[flat @ errors.ravel(), errors.sum(axis=0)] + precision * (point - prior)
        curved = terms * curvature
        across, own = curved.sum(axis=1), np.diag(curvature.sum(axis=0))
        hessian = np.block([[curved.reshape(size, -1) @ flat.T, across], [across.T, own]])
        step, before = np.linalg.solve(hessian + np.diag(precision), gradient), loss
        for length in 0.5 ** np.arange(12):
            loss, logits = loss_at(point - length * step)
            if loss <= before:
                break
        point = point - length * step
        if before - loss < _SMALL_GAIN:
            break
    return point[:size], point[size:]


def thresholds(unlabeled: Array, left_out: Array) -> Array:
    """Between the threshold that suits each class's own F1, and the one that suits micro-F1.

    Both arguments are probabilities. Unlabelled texts are the fairer sample, if there are enough.
    """
    enough = len(unlabeled) >= _FEWEST_FOR_THRESHOLDS
    sample = unlabeled if enough else np.vstack([unlabeled, left_out])
    if not len(sample):
        return np.full(sample.shape[1], _USUAL_THRESHOLD)
    own, pooled = best_threshold(sample), best_threshold(sample.reshape(-1, 1))
    blended = _OWN_SHARE * own + (1 - _OWN_SHARE) * pooled
    return np.asarray(np.maximum(_LOWERING * blended, _LEAST_THRESHOLD))


def best_threshold(probabilities: Array) -> Array:
    """For each column, half the highest F1 that can be expected, which is where to cut for it."""
    ranked = -np.sort(-probabilities.astype(np.float64), axis=0)
    taken = np.arange(1, len(ranked) + 1)[:, None]
    return np.asarray((ranked.cumsum(axis=0) / (taken + ranked.sum(axis=0))).max(axis=0))
