"""A model's predictions in one form for every task, so that each strategy is written once.

An answer is a number of choices: one among all the classes, or in a multi-label task, a yes or a no
for each class. The model takes the choices to be independent.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from alkit import Marginals, Outputs, Pool, Probabilities
from alkit_plugins._numeric.arrays import Array, margin_uncertainty


class MarginalSamples(Protocol):
    """What `alkit.DropoutSamples` is to one label a text."""

    def marginal_samples(self, texts: Sequence[str], *, passes: int, seed: int) -> Array:
        """Marginals with dropout on, shaped (texts, passes, classes)."""


def has_model(outputs: Outputs) -> bool:
    return outputs.offers(Probabilities) or outputs.offers(Marginals)


def choices(outputs: Outputs) -> Array:
    """Probabilities, shaped (texts, choices, options)."""
    if outputs.offers(Marginals):
        return _no_and_yes(outputs.marginals())
    return outputs.probabilities()[:, None]


def sampled_choices(pool: Pool, passes: int = 10) -> Array:
    """`choices` with dropout on, shaped (passes, texts, choices, options)."""
    if pool.offers(Marginals):
        seed = int(pool.rng.integers(2**31))
        return _no_and_yes(pool.output(MarginalSamples, passes=passes, seed=seed).swapaxes(0, 1))
    return pool.dropout_samples(passes)[:, :, None]


def closest_call(outputs: Outputs) -> Array:
    """From 0 to 1, how near each text is to another answer: 1 is a tie, or a class's threshold."""
    if not outputs.offers(Marginals):
        return margin_uncertainty(outputs.probabilities())
    p, thresholds = outputs.marginals(), outputs.thresholds()
    yes, no = p * (1 - thresholds), (1 - p) * thresholds
    return np.asarray((2 * np.minimum(yes, no) / np.maximum(yes + no, 1e-30)).max(axis=1))


def residuals(outputs: Outputs) -> Array:
    """The model's own answers less its probabilities, shaped (texts, classes)."""
    if outputs.offers(Marginals):
        p = outputs.marginals().astype(np.float64)
        return np.asarray((p > outputs.thresholds()) - p)
    p = outputs.probabilities().astype(np.float64)
    return np.asarray((np.arange(p.shape[1]) == p.argmax(axis=1)[:, None]) - p)


def labeled_answers(pool: Pool) -> Array:
    """As `Pool.refit` takes them."""
    return pool.labeled.y if pool.labeled.targets is None else pool.labeled.targets


def labeled_groups(pool: Pool) -> list[Array]:
    """The labelled rows by class: the rarest, if a text has several. "None" is a class too."""
    if pool.labeled.targets is None:
        y = pool.labeled.y
    else:
        present = pool.labeled.targets == 1
        rarest = np.where(present, present.sum(axis=0), np.inf).argmin(axis=1)
        y = np.where(present.any(axis=1), rarest, -1)
    return [np.flatnonzero(y == label) for label in np.unique(y)]


def _no_and_yes(marginals: Array) -> Array:
    return np.stack([1 - marginals, marginals], axis=-1).clip(0, 1)
