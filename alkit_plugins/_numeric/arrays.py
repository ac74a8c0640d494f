"""The array type, and small operations on rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def squared_lengths(points: Array) -> Array:
    lengths: Array = np.einsum("...d,...d->...", points, points)
    return lengths


def unit_rows(points: Array) -> Array:
    """Rows scaled to length one. A row of zeros stays as it is."""
    scaled: Array = points / np.maximum(np.sqrt(squared_lengths(points))[..., None], 1e-12)
    return scaled


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True), dtype=np.float64)
    probabilities: Array = odds / odds.sum(axis=-1, keepdims=True)
    return probabilities


def entropy(probabilities: Array) -> Array:
    """Entropy over the last axis, in nats."""
    logs = np.log(np.maximum(probabilities, np.finfo(np.float32).tiny))
    nats: Array = -(probabilities * logs).sum(axis=-1)
    return nats


def disagreement(samples: Array) -> Array:
    """The mean divergence of samples of probabilities, on the first axis, from their mean."""
    nats: Array = entropy(samples.mean(axis=0)) - entropy(samples).mean(axis=0)
    return nats


def margin_uncertainty(probabilities: Array) -> Array:
    """One less the gap between the two likeliest classes."""
    ranked = np.partition(probabilities, -2, axis=1)
    uncertainty: Array = 1 - (ranked[:, -1] - ranked[:, -2])
    return uncertainty


def class_balanced(y: Array, trust: Array) -> Array:
    """The rows' weights, rescaled so that all classes weigh the same. Their sum is kept."""
    totals = np.bincount(y, trust)
    weights: Array = trust.sum() * trust / (np.count_nonzero(totals) * totals[y])
    return weights


def head_gradient_lengths(probabilities: Array, input_squares: Array, *, squared: bool) -> Array:
    """The expected gradient length of a softmax layer, given its input's squared length."""
    p = probabilities
    # |p - onehot(y)|² for each y, written so that a sure prediction does not cancel to noise.
    others = np.maximum((p * p).sum(axis=1, keepdims=True) - p * p, 0)
    squares = (others + (1 - p) ** 2) * input_squares[:, None]
    lengths: Array = (p * (squares if squared else np.sqrt(squares))).sum(axis=1)
    return lengths
