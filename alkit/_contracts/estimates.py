"""Accuracy intervals and agreement, from counts."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from statistics import NormalDist
from typing import Any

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


def share(correct: int, size: int, unknown: int) -> dict[str, Any]:
    """With no answer at all, the estimate is only the middle of an interval from 0 to 1."""
    low, high = wilson_with_unknown(correct, size, unknown)
    estimate = correct / size if size else 0.5
    # People leave the hard texts unanswered, so an estimate from the others would flatter.
    counts = {"correct": correct, "size": size, "answered_enough": unknown <= size / 10}
    return {"estimate": estimate, "low": low, "high": high} | counts


def sign_test(wins: int, losses: int) -> float:
    """The chance of a split at least this uneven, either way, if both sides are equally likely."""
    size = wins + losses
    tail = sum(math.comb(size, count) for count in range(min(wins, losses) + 1))
    return min(1.0, 2 * tail / (1 << size))


def worth(size: int, population: int) -> float:
    """What each text of a sample counts for, in predicting a share among `population` other texts.

    That share varies too, so the error's variance goes with 1/size + 1/population. A population of
    0 stands for an endless one.
    """
    return population / (population + size) if population else 1.0


def kappa(first: Sequence[Hashable], second: Sequence[Hashable]) -> float | None:
    """Cohen's kappa, or None where both use one class only and so must agree.

    An entry may hold several classes. The disagreements on each class, and those that chance would
    give, are then added up. With one class each, that comes to the same.
    """
    counts: tuple[Counter[Hashable], ...] = (Counter(), Counter())
    differences, size = 0, len(first)
    for pair, times in Counter(zip(first, second, strict=True)).items():
        one, other = sets = [_classes(entry) for entry in pair]
        differences += times * len(one ^ other)
        for count, names in zip(counts, sets, strict=True):
            count.update(dict.fromkeys(names, times))
    both = sum(count * counts[1][name] for name, count in counts[0].items())
    by_chance = size * (counts[0].total() + counts[1].total()) - 2 * both
    return (by_chance - differences * size) / by_chance if by_chance else None


def _classes(entry: Hashable) -> set[Hashable]:
    return set(entry) if isinstance(entry, Iterable) and not isinstance(entry, str) else {entry}
