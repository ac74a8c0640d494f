"""What the audit says of one model, with 95% intervals for new texts like the pool's.

An audit text with no answer might be either. A lower end counts it as wrong, an upper as right.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np

from alkit._contracts.capabilities import Label
from alkit._contracts.estimates import wilson_with_unknown
from alkit._contracts.task import Task
from alkit._project.store.classes import NO_CLASS
from alkit._project.store.texts import Row

Figures = dict[str, Any]

ENOUGH_PER_CLASS = 10
_CONFUSIONS = 5
_EXAMPLE_CHARS = 200
_DRAWS = 1_000


def scores(
    task: Task, rows: Sequence[Row], predicted: Mapping[int, Label], names: Mapping[int, Label]
) -> Figures:
    """`predicted` is by text id, and `names` by class id."""
    answered = [row for row in rows if row.class_id]
    unknown = sum(row.class_id is None for row in rows)
    truth = [names[row.class_id] for row in rows if row.class_id]
    guesses = [predicted[row.id] for row in answered]
    hits = task.hits(truth, guesses)
    right, given, said = Counter(compress(truth, hits)), Counter(truth), Counter(guesses)

    def if_enough(name: Label, counts: Counter[Label]) -> Figures | None:
        enough = counts[name] >= ENOUGH_PER_CLASS
        return share(right[name], counts[name], unknown) if enough else None

    pairs = list(zip(truth, guesses, strict=True))
    wrong = Counter(pair for pair, hit in zip(pairs, hits, strict=True) if not hit)
    example = dict(zip(pairs, answered, strict=True))
    return share(right.total(), len(truth), unknown) | {
        "scope": "new",
        "population": 0,
        "unanswered": unknown,
        "no_class": sum(row.class_id == NO_CLASS for row in rows),
        "macro_f1": macro_f1(Counter(pairs), list(names.values()), unknown),
        "classes": [
            {"name": name, "recall": if_enough(name, given), "precision": if_enough(name, said)}
            for name, count in (given | said).most_common()
            if count >= ENOUGH_PER_CLASS
        ],
        "confusions": [
            {"label": pair[0], "prediction": pair[1], "count": count}
            | {"id": example[pair].item_id, "text": example[pair].text[:_EXAMPLE_CHARS]}
            for pair, count in wrong.most_common(_CONFUSIONS)
        ],
    }


def share(correct: int, size: int, unknown: int) -> Figures:
    """With no answer at all, the estimate is only the middle of an interval from 0 to 1."""
    low, high = wilson_with_unknown(correct, size, unknown)
    estimate = correct / size if size else 0.5
    # People leave the hard texts unanswered, so an estimate from the others would flatter.
    counts = {"correct": correct, "size": size, "answered_enough": unknown <= size / 10}
    return {"estimate": estimate, "low": low, "high": high} | counts


def macro_f1(
    confusion: Counter[tuple[Label, Label]], classes: Sequence[Label], unknown: int
) -> Figures:
    """The estimate is over the classes that occur, and the interval over all of them.

    The interval is a Bayesian bootstrap of the confusion matrix. Each class gets half an error
    more for the lower end, and half a hit for the upper, so one that does not occur spans 0 to 1.
    """
    rng, column = np.random.default_rng(0), {name: at for at, name in enumerate(classes)}
    # Row 0 holds the counts themselves.
    hits, errors = np.zeros((2, 1 + _DRAWS, len(classes)))
    for (label, guess), count in confusion.items():
        weights = np.append(count, rng.gamma(count, size=_DRAWS))
        for name in {label, guess}:
            (hits if label == guess else errors)[:, column[name]] += weights
    occurs, each = hits[0] + errors[0] > 0, unknown / len(classes)

    def mean_f1(hits: Any, errors: Any) -> Any:
        return (2 * hits / (2 * hits + errors)).mean(axis=-1)

    extra = rng.gamma(0.5, size=(_DRAWS, len(classes))) + 1e-12
    # An unknown text that is wrong counts against two classes.
    low = np.quantile(mean_f1(hits[1:], errors[1:] + extra + 2 * each), 0.025)
    high = np.quantile(mean_f1(hits[1:] + extra + each, errors[1:]), 0.975)
    estimate = float(mean_f1(hits[0, occurs], errors[0, occurs])) if occurs.any() else 0.5
    ends = {"low": min(float(low), estimate), "high": max(float(high), estimate)}
    return {"estimate": estimate, **ends, "unseen_classes": int((~occurs).sum())}
