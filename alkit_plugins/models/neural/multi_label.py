"""A network's head for several classes a text.

A network fits its training texts too well for them to calibrate it. So it trains without a fifth of
them, and its head is then fitted again on all, and calibrated on that fifth.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy.special import expit
from torch import nn

from alkit_plugins._numeric import marginals, one_vs_rest
from alkit_plugins._numeric.arrays import Array, squared_lengths
from alkit_plugins._torch.network import Network

UNLABELED_FOR_THRESHOLDS = 200
_ONE_IN, _MOST_HELD_OUT = 5, 1000


class Head(NamedTuple):
    """`others` holds the slopes on each further view, whose logits add to the network's."""

    slopes: Array
    bias: Array
    others: list[Array]
    thresholds: Array


def held_out(size: int, seed: int) -> tuple[Array, Array]:
    """The rows that the network trains on, and the others."""
    order, count = (
        np.random.default_rng(seed).permutation(size),
        min(size // _ONE_IN, _MOST_HELD_OUT),
    )
    return np.sort(order[count:]), np.sort(order[:count])


def fit_head(
    vectors: Array, targets: Array, trust: Array, judged: Array, others: Sequence[Any] = ()
) -> Head:
    """The views hold the labelled texts, and then any unlabelled ones. `others` have unit rows."""
    size, center = len(targets), vectors.mean(axis=0)
    scale = np.sqrt(squared_lengths(vectors - center).mean()) + np.float32(1e-6)
    views, share = [(vectors - center) / scale, *others], np.float32(1 / (1 + len(others)))
    mix = np.full(len(views), share)
    known = [view[:size] for view in views]
    fitted = one_vs_rest.fit(known, mix, targets, trust / trust.mean(), judged=judged)
    slopes = [share * (view.T @ fitted.coefficients) for view in known]
    logits = sum(view[size:] @ slope for view, slope in zip(views, slopes, strict=True))
    thresholds = marginals.thresholds(expit(logits + fitted.bias), fitted.left_out)
    return Head(slopes[0] / scale, fitted.bias - center @ slopes[0] / scale, slopes[1:], thresholds)


def set_head(network: Network, slopes: Array, bias: Array) -> None:
    """Make the network's logits `head's input @ slopes + bias`."""
    for name, values in (("weight", slopes.T), ("bias", bias)):
        scaled = torch.tensor(np.ascontiguousarray(values / network.head_scale))
        setattr(network.head, name, nn.Parameter(scaled.to(network.head.weight)))
