"""Statistics for comparing runs. The unit is the seed."""

from collections.abc import Sequence

import numpy as np
from scipy import special, stats

from alkit._contracts.capabilities import Array


def half_interval(values: Array) -> Array:
    """Half the width of the mean's 95% Student interval, over axis 0. NaN for a single value."""
    if len(values) < 2:
        return np.full(values.shape[1:], np.nan)
    half: Array = stats.t.ppf(0.975, len(values) - 1) * values.std(0, ddof=1) / np.sqrt(len(values))
    return half


def least_lead(differences: Array, risk: float) -> Array:
    """Student's lower bound on each column's mean, which is too high with at most this risk."""
    error = differences.std(0, ddof=1) / np.sqrt(len(differences))
    return np.asarray(
        differences.mean(0) + special.stdtrit(len(differences) - 1, risk) * error
    ).round(12)


def curve_mean(labels: Sequence[int], scores: Array) -> Array:
    """The area under each row's curve over its span of labels, so on the scale of the score."""
    if len(labels) == 1:
        return scores[:, 0]
    return np.asarray(np.trapezoid(scores, labels, axis=1) / (labels[-1] - labels[0]))


def signed_rank_p(differences: Array) -> float:
    """The two-sided p of Wilcoxon's signed-rank test."""
    differences = np.round(differences, 12)
    differences = differences[differences != 0]
    return float(stats.wilcoxon(differences).pvalue) if len(differences) > 1 else 1.0


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted, largest = [0.0] * len(p_values), 0.0
    for rank, index in enumerate(np.argsort(p_values)):
        largest = max(largest, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = largest
    return adjusted


def ranks(scores: Array) -> Array:
    """1 for the highest score in each column. Ties share their mean rank."""
    return np.asarray(stats.rankdata(-scores, axis=0))
