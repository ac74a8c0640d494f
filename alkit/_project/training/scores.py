"""What the audit says of one model, with 95% intervals for new texts like the pool's.

An audit text with no answer might be either. A lower end counts it as wrong, an upper as right.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from alkit._contracts.capabilities import Label
from alkit._contracts.estimates import share
from alkit._contracts.task import Answer, Task
from alkit._learning import f1
from alkit._learning.decisions import decided_with_confidence
from alkit._project.serving.audit import Sample
from alkit._project.store.classes import NO_CLASS
from alkit._project.store.texts import Row
from alkit._project.training.automation import automation

if TYPE_CHECKING:
    from alkit._learning.classifier import Classifier

Figures = dict[str, Any]

ENOUGH_PER_CLASS = 10
_CONFUSIONS = 5
_EXAMPLE_CHARS = 200


def audited(
    classifier: "Classifier",
    sample: Sample,
    answer_of: Callable[[int], Answer],
    classes: Sequence[Label],
) -> Figures | None:
    """None until an audit text has a label. `answer_of` reads a row's `class_id`."""
    task, counted, earlier = classifier.task_, sample.counted, sample.earlier or []
    rows = {row.id: row for row in counted + earlier}
    if not (truth := {row.id: answer_of(row.class_id) for row in rows.values() if row.class_id}):
        return None
    probabilities = classifier.predict_proba([row.text for row in rows.values()])
    said = decided_with_confidence(classifier, probabilities)
    guesses, confidence = (dict(zip(rows, each, strict=True)) for each in said)
    complete = {i: answer for i, answer in truth.items() if not task.unknown_in(answer)}
    hits = dict(
        zip(complete, task.hits(complete.values(), map(guesses.get, complete)), strict=True)
    )
    to_automate = automation(
        np.array([confidence[row.id] for row in counted]),
        np.array([hits.get(row.id, False) for row in counted], bool),
        # A text that fits no class would be given one all the same, which is wrong.
        np.array([row.id in hits or row.class_id == NO_CLASS for row in counted], bool),
    )
    has_earlier = any(row.class_id for row in earlier)
    return scores(task, counted, truth, guesses, classes) | {
        "automation": to_automate,
        "earlier": scores(task, earlier, truth, guesses, classes) if has_earlier else None,
    }


def scores(
    task: Task,
    rows: Sequence[Row],
    truth: Mapping[int, Answer],
    guesses: Mapping[int, Answer],
    classes: Sequence[Label],
) -> Figures:
    """`truth` and `guesses` are by text id."""
    answered = [(row, (truth[row.id], guesses[row.id])) for row in rows if row.class_id]
    unseen = [guesses[row.id] for row in rows if row.class_id is None]
    outcomes = f1.outcomes(task, (pair for _, pair in answered))
    hits = [not (o.missed or o.extra) for o in outcomes.elements() if not o.unknown]
    incomplete = len(answered) - len(hits)
    return share(sum(hits), len(hits), len(unseen) + incomplete) | {
        "scope": "new",
        "population": 0,
        "headline": task.headline,
        "unanswered": len(unseen) + incomplete,
        "incomplete": incomplete,
        "no_class": sum(row.class_id == NO_CLASS for row in rows),
        "micro_f1": f1.micro(outcomes, [len(task.present_in(guess)) for guess in unseen]),
        "macro_f1": f1.macro(outcomes, classes, len(unseen)),
        "classes": _by_class(outcomes, len(unseen)),
        "confusions": _confusions([(row, f1.outcome(task, *pair)) for row, pair in answered]),
    }


def _by_class(outcomes: Counter[f1.Outcome], unanswered: int) -> list[Figures]:
    def count(*parts: str) -> Counter[Label]:
        return Counter(c for o in outcomes.elements() for part in parts for c in getattr(o, part))

    right, unknown = count("found"), count("unknown")
    given, said = count("found", "missed"), count("found", "extra")

    def if_enough(name: Label, counts: Counter[Label]) -> Figures | None:
        enough = counts[name] >= ENOUGH_PER_CLASS
        return share(right[name], counts[name], unanswered + unknown[name]) if enough else None

    return [
        {"name": name, "recall": if_enough(name, given), "precision": if_enough(name, said)}
        for name, size in (given | said).most_common()
        if size >= ENOUGH_PER_CLASS
    ]


def _confusions(judged: Sequence[tuple[Row, f1.Outcome]]) -> list[Figures]:
    made = [(pair, row) for row, outcome in judged for pair in f1.mistakes(outcome)]
    example = dict(made)
    return [
        {"label": pair[0], "prediction": pair[1], "count": count}
        | {"id": example[pair].item_id, "text": example[pair].text[:_EXAMPLE_CHARS]}
        for pair, count in Counter(pair for pair, _ in made).most_common(_CONFUSIONS)
    ]
