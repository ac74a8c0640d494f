"""Accuracy intervals and agreement, from counts."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def wilson(correct: float, size: float) -> tuple[float, float]:
    """The 95% Wilson interval of a share. With nothing counted, it runs from 0 to 1."""
    if not size:
        return 0.0, 1.0
    center = (correct + _Z**2 / 2) / (size + _Z**2)
    reach = _Z * math.sqrt(correct * (size - correct) / size + _Z**2 / 4) / (size + _Z**2)
    return center - reach if correct else 0.0, center + reach if correct < size else 1.0


def wilson_with_unknown(correct: float, size: float, unknown: float) -> tuple[float, float]:
    """The lower end counts the unknown as wrong, and the upper end as right."""
    return wilson(correct, size + unknown)[0], wilson(correct + unknown, size + unknown)[1]


def worth(size: int, population: int) -> float:
    """What each text of a sample counts for, in predicting a share among `population` other texts.

    That share varies too, so the error's variance goes with 1/size + 1/population. A population of
    0 stands for an endless one.
    """
    return population / (population + size) if population else 1.0


def kappa(first: Sequence[Hashable], second: Sequence[Hashable]) -> float | None:
    """Cohen's kappa, or None where both use one class only and so must agree."""
    size, counts = len(first), Counter(second)
    agreed = sum(a == b for a, b in zip(first, second, strict=True))
    by_chance = sum(count * counts[name] for name, count in Counter(first).items())
    if by_chance == size * size:
        return None
    return (agreed * size - by_chance) / (size * size - by_chance)
