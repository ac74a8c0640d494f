"""Micro- and macro-F1 of a random sample, with 95% intervals. Texts are drawn, not their classes.

What nobody answered counts as wrong for a lower end, and as right for an upper.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from alkit._contracts.capabilities import Label
from alkit._contracts.estimates import wilson
from alkit._contracts.task import Answer, Task

_DRAWS, _SWAPS = 1_000, 4_000

Score = tuple[int, int]  # How many of a text's classes were found, and how many errors were made.


class Outcome(NamedTuple):
    """One text's classes. Nobody was asked about the `unknown`; the model gave the `unchecked`."""

    found: tuple[Label, ...]
    missed: tuple[Label, ...]
    extra: tuple[Label, ...]
    unknown: frozenset[Label]
    unchecked: tuple[Label, ...]

    @property
    def score(self) -> Score:
        return len(self.found), len(self.missed + self.extra)


def outcome(task: Task, truth: Answer, guess: Answer | None) -> Outcome:
    """No guess misses every class."""
    has, unknown = task.present_in(truth), task.unknown_in(truth)
    said = () if guess is None else task.present_in(guess)
    return Outcome(
        tuple(name for name in said if name in has),
        tuple(name for name in has if name not in said),
        tuple(name for name in said if name not in has and name not in unknown),
        unknown,
        tuple(name for name in said if name in unknown),
    )


def mistakes(outcome: Outcome) -> Iterator[tuple[Label | None, Label | None]]:
    """One class taken for another, or else each that was missed and each that was given wrongly."""
    if len(outcome.missed) == len(outcome.extra) == 1:
        yield outcome.missed[0], outcome.extra[0]
    else:
        yield from ((name, None) for name in outcome.missed)
        yield from ((None, name) for name in outcome.extra)


def outcomes(task: Task, pairs: Iterable[tuple[Answer, Answer]]) -> Counter[Outcome]:
    """Of each true answer and its guess."""
    return Counter(outcome(task, *pair) for pair in pairs)


def micro(counted: Counter[Outcome], unanswered: Sequence[int] = ()) -> dict[str, float]:
    """`unanswered` has the number of classes that the model gave each text with no answer.

    At worst, such a text has none of them, and as many others as is usual. The F1 is then `worst`,
    which is as precise as an accuracy from `worth` texts.
    """
    rows = [
        (len(o.found), len(o.missed) + len(o.extra), len(o.unknown), len(o.unchecked))
        for o in counted.elements()
    ]
    found, errors, unknown, unchecked = np.array(rows, float).reshape(-1, 4).T
    said, usual = np.array(unanswered, float), _usual_count(counted)
    worst, worth = _as_share(np.r_[found, 0 * said], np.r_[errors + unknown, said + usual])
    best, best_worth = _as_share(np.r_[found + unchecked, said], np.r_[errors, 0 * said])
    estimate, low = _as_share(found, errors)[0], wilson(worst * worth, worth)[0]
    ends = {
        "low": min(low, estimate),
        "high": max(wilson(best * best_worth, best_worth)[1], estimate),
    }
    return {"estimate": estimate, **ends, "worst": worst, "worth": worth}


def lead(pairs: Sequence[tuple[Score, Score]], left_out: int) -> float:
    """The p of a paired permutation test that the first of each pair has the higher micro-F1.

    It is doubled, for a choice between the two. Each `left_out` text goes against the first.
    """
    usual = max(1.0, float(np.mean([found + errors / 2 for (found, errors), _ in pairs])))
    table = np.array([*pairs, *[((0, 2 * usual), (usual, 0))] * left_out], float)
    swapped = np.random.default_rng(0).random((_SWAPS, len(table))) < 0.5
    swapped[0] = False
    moved, totals = swapped @ (table[:, 1] - table[:, 0]), table.sum(axis=0)
    first, second = (
        2 * found / np.maximum(2 * found + errors, 1)
        for found, errors in ((totals[0] + moved).T, (totals[1] - moved).T)
    )
    return min(1.0, 2 * float(np.mean(first - second >= first[0] - second[0] - 1e-12)))


def _as_share(found: Any, errors: Any) -> tuple[float, float]:
    """The F1, and the size of a sample whose share of hits would vary as much.

    With one class a text, that is the number of texts, and the interval is the accuracy's.
    """
    sizes = 2 * found + errors
    if not (count := np.count_nonzero(sizes)):
        return 0.5, 0.0
    # A hit and a miss of the usual size keep a flawless sample from having no variance.
    usual = sizes.sum() / count
    right, total = np.r_[2 * found, usual, 0], np.r_[sizes, usual, usual]
    smoothed = right.sum() / total.sum()
    variance = np.square(right - smoothed * total).sum() / total.sum() ** 2
    worth = smoothed * (1 - smoothed) / variance * count / (count + 2)
    return float(2 * found.sum() / sizes.sum()), float(worth)


def macro(counted: Counter[Outcome], classes: Sequence[Label], unanswered: int) -> dict[str, Any]:
    """The estimate is over the classes that occur, and the interval over all of them.

    The interval is a Bayesian bootstrap. Each class gets half an error more for the lower end, and
    half a hit for the upper, so one that does not occur spans 0 to 1.
    """
    rng, column = np.random.default_rng(0), {name: at for at, name in enumerate(classes)}
    tables = np.zeros((4, len(classes), 1 + _DRAWS))  # Draw 0 holds the counts themselves.
    for each, count in counted.items():
        weights = np.append(count, rng.gamma(count, size=_DRAWS))
        parts = (each.found, each.missed + each.extra, each.unknown, each.unchecked)
        for table, names in zip(tables, parts, strict=True):
            for name in names:
                table[column[name]] += weights
    hits, errors, unknown, unchecked = tables.swapaxes(1, 2)
    occurs, spread = hits[0] + errors[0] > 0, unanswered * _usual_count(counted) / len(classes)

    def mean_f1(hits: Any, errors: Any) -> Any:
        return (2 * hits / (2 * hits + errors)).mean(axis=-1)

    extra = rng.gamma(0.5, size=(_DRAWS, len(classes))) + 1e-12
    # A class that is taken for another counts against both.
    low = np.quantile(mean_f1(hits[1:], errors[1:] + unknown[1:] + extra + 2 * spread), 0.025)
    high = np.quantile(mean_f1(hits[1:] + unchecked[1:] + extra + spread, errors[1:]), 0.975)
    estimate = float(mean_f1(hits[0, occurs], errors[0, occurs])) if occurs.any() else 0.5
    ends = {"low": min(float(low), estimate), "high": max(float(high), estimate)}
    return {"estimate": estimate, **ends, "unseen_classes": int((~occurs).sum())}


def _usual_count(counted: Counter[Outcome]) -> float:
    """How many classes a text has, and at least one."""
    total = sum(count * len(each.found + each.missed) for each, count in counted.items())
    return max(1.0, total / max(1, counted.total()))
