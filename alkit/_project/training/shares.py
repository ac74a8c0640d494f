"""Each class's share of a pool, by prediction-powered inference (Angelopoulos et al., 2023).

The share is that of the predictions, plus the mean error that the audit finds in them. Columns are
classes, rows are distinct texts in the audit's random order, and an unknown label is NaN.
"""

from typing import NamedTuple

import numpy as np

from alkit._contracts.capabilities import Array
from alkit._project.training.bootstrap import DRAWS, resampled

_USUAL_ERROR = 0.3  # The standard deviation of a prediction's error, for choosing the cap alone.
# In texts. With this, an audit that meets no error allows for three, as the rule of three does.
_UNMET = 0.7


class Pool(NamedTuple):
    """What is known without a model, in copies.

    Attributes:
        copies: Of each text.
        counted: For each class, those that are labelled with it.
        open: For each class, those that could have it or not.
        counted_over: The part of `counted` that is beyond `cap` copies of a text.
        open_over: The same of `open`.
    """

    copies: Array
    cap: int
    counted: Array
    open: Array
    counted_over: Array
    open_over: Array


def pool_of(copies: Array, kinds: Array, marks: Array, audit_size: int) -> Pool:
    """Text i has the labels `marks[kinds[i]]`, so that no table has a row for every text."""
    cap = _cap(copies, np.isnan(marks.sum(axis=1))[kinds], audit_size)
    each, over = (np.bincount(kinds, w, len(marks)) for w in (copies, np.maximum(copies - cap, 0)))
    has, may = marks == 1, np.isnan(marks)
    return Pool(copies, cap, each @ has, each @ may, over @ has, over @ may)


def _cap(copies: Array, is_open: Array, audit_size: int) -> int:
    """The most copies of a text that the audit speaks for. Any more are counted, or left open.

    An audit seldom meets a much-copied text, so a high cap widens the interval as surely as a low
    one does by leaving copies open. This is the cap for which it should be narrowest.
    """
    caps = np.unique(np.geomspace(1, copies.max(initial=1), 40).round()).astype(int)
    size = max(1, audit_size)

    def width(cap: int) -> float:
        spread = _USUAL_ERROR * np.sqrt(np.sum(np.minimum(copies, cap) ** 2.0) * len(copies) / size)
        left_open = np.maximum(copies[is_open] - cap, 0).sum()
        return float(4 * spread + 3 * cap * len(copies) / size + left_open)

    return int(min(caps, key=width))


def shares(pool: Pool, predicted: Array, audited: Array) -> tuple[Array, Array, Array]:
    """The estimate, and the ends of a 95% interval, in copies.

    `predicted` is for the pool's first texts, from 0 to 1, and none may rest on its own text's
    label. `audited` has the labels of the first of those.
    """
    least, most = pool.counted, pool.counted + pool.open
    if not len(audited):
        return (least + most) / 2, least, most
    rng, capped = np.random.default_rng(0), np.minimum(pool.copies, pool.cap)
    size, weights, total = len(capped), capped[: len(predicted), None], capped.sum()
    mean = (weights * predicted).sum(axis=0) / weights.sum()
    # Only a sample of a large pool has predictions.
    spread = (weights * (predicted - mean)).std(axis=0) * np.sqrt(1 / len(predicted) - 1 / size)
    noise = spread * rng.normal(size=(DRAWS, 1))

    said, weights = predicted[: len(audited)], weights[: len(audited)]
    # An unknown label goes against the class for the lower end, and for it for the upper.
    errors = [weights * (np.where(np.isnan(audited), y, audited) - said) for y in (said, 0, 1)]
    count, *sums = resampled(rng, np.ones((len(audited), 1)), *errors[1:])
    # Each end adds part of a text that is as wrong as can be, for errors that the audit missed.
    extra, unaudited = rng.gamma(_UNMET, size=(DRAWS, 1)), np.sqrt(1 - len(audited) / size)
    found = [errors[0].mean(axis=0)]
    for sign, table, summed in zip((-1, 1), errors[1:], sums, strict=True):
        draws, center = (summed + sign * pool.cap * extra) / (count + extra), table.mean(axis=0)
        found.append(
            np.quantile(center + unaudited * (draws - center) + noise, 0.5 + sign * 0.475, 0)
        )
    estimate, low, high = (total * mean + size * error for error in found)

    estimate += pool.counted_over + pool.open_over * (estimate / total).clip(0, 1)
    low, high = low + pool.counted_over, high + pool.counted_over + pool.open_over
    # What the labels rule out is cut off. If that is all of it, the audit was unlucky.
    unlucky = (high < least) | (low > most)
    low, high = np.where(unlucky, least, low), np.where(unlucky, most, high)
    return estimate.clip(least, most), low.clip(least, most), high.clip(least, most)
