"""What a metric must do. Every round here is one that a benchmark can really hand to it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from alkit._contracts.capabilities import Array
from alkit._learning.outputs import Labeled
from alkit._plugins.needs import needs_in
from alkit.bench import Round
from alkit.testing._pools import CANDIDATES, pool_for
from alkit.testing._stand_in import StandIn
from alkit.testing._subject import ORDINARY_Y, Subject
from alkit.testing._tasks import targets_in
from alkit.testing._texts import TEXTS

_TEST_Y = (0, 1, 2) * 6
_NONE = "Return None where the metric is undefined."

_Scores = dict[str, float | None]


def valid_scores(subject: Subject) -> None:
    _ordinary_scores(subject)


def edge_sizes(subject: Subject) -> None:
    with subject.facing("with one test text", _NONE):
        _scores(subject, StandIn(), test_y=(0,))
    with subject.facing("with two classes", "Allow for any number of classes."):
        _scores(subject, StandIn(class_count=2), y=(0, 1) * 2, test_y=(0, 1) * 4, n=2)
    if _of_batch(subject):
        for size, n in [(1, 1), (2, 1), (4, 4)]:
            with subject.facing(f"with a batch of {n} from a pool of {size}", _NONE):
                _scores(subject, StandIn(), pool_size=size, n=n)
    else:
        with subject.facing("in round 0, which has no batch", _NONE):
            _scores(subject, StandIn(), n=0)


def ties(subject: Subject) -> None:
    with subject.facing("when every text has the same outputs", _NONE):
        _scores(subject, StandIn(tied=True))


def unseen_classes(subject: Subject) -> None:
    situation = "when some classes have no label, no test text or a probability of zero"
    with subject.facing(situation, "Allow for classes that y lacks."):
        model = StandIn(class_count=5, unseen=(0, 2, 4))
        _scores(subject, model, y=(1, 3) * 3, test_y=(0, 1, 3) * 3)


def truthful_needs(subject: Subject) -> None:
    needs = needs_in(subject.task, "metric", subject.unused)
    with subject.facing("on a model that gives only what needs lists"):
        _scores(subject, StandIn(only=needs))


def same_result(subject: Subject) -> None:
    subject.repeats(lambda: _ordinary_scores(subject), "scores")


def no_state(subject: Subject) -> None:
    expected, used = _ordinary_scores(subject), subject.fresh()
    with subject.facing("when one instance measures several rounds", "Keep no state."):
        _scores(subject, StandIn(seed=1), metric=used, y=ORDINARY_Y[:6])
        later = [_scores(subject, StandIn(), metric=used) for _ in range(2)]
    if later != [expected, expected]:
        raise subject.fault(
            "gave other scores once it had measured other rounds",
            "Keep no state between calls: each round of a benchmark builds a new instance.",
        )


def global_generators(subject: Subject) -> None:
    fix = "Use a generator of your own, with a fixed seed."
    subject.leaves_generators_alone(lambda: _ordinary_scores(subject), fix)


CHECKS = (
    valid_scores,
    edge_sizes,
    ties,
    unseen_classes,
    truthful_needs,
    same_result,
    no_state,
    global_generators,
)


def _of_batch(subject: Subject) -> bool:
    return bool(getattr(subject.unused, "of_batch", False))


def _ordinary_scores(subject: Subject) -> _Scores:
    with subject.facing("in an ordinary round"):
        return _scores(subject, StandIn())


def _scores(
    subject: Subject,
    model: StandIn,
    *,
    metric: Any = None,
    y: Sequence[int] = ORDINARY_Y,
    test_y: Sequence[int] = _TEST_Y,
    pool_size: int = len(CANDIDATES),
    n: int = 4,
) -> _Scores:
    access, texts = subject.access(model, y), TEXTS[12 : 12 + len(test_y)]
    task, batch = subject.task, y[len(y) - n :]

    def truth(of: Sequence[int]) -> Array:
        return targets_in(task, of, model.class_count, unknown=False)

    rows = truth(test_y) if task.several else task.indicators(test_y, range(model.class_count))
    labels = [task.shown(task.answer(compress(model.classes, row))) for row in rows]
    labeled_y, labeled_targets = task.for_plugins(truth([*y, *batch] if _of_batch(subject) else y))
    batch_y, batch_targets = task.for_plugins(truth(batch))
    seen = Round(
        test=Labeled(texts, truth(test_y), access),
        test_rows=[subject.fields.row(text=a, label=b) for a, b in zip(texts, labels, strict=True)],
        prior=np.full(model.class_count, 1 / model.class_count),
        labeled_y=labeled_y,
        batch_y=batch_y,
        labeled_targets=labeled_targets,
        batch_targets=batch_targets,
        pool_size=10 * len(y),
        _access=access,
    )
    if _of_batch(subject):
        pool = pool_for(subject, model, CANDIDATES[:pool_size], y)
        seen = replace(seen, pool=pool, picks=list(range(n)))
    result = (subject.fresh() if metric is None else metric).measure(seen)
    parts = result if isinstance(result, Mapping) else {"": result}
    try:
        return {
            k: None if v is None or not math.isfinite(v) else float(v) for k, v in parts.items()
        }
    except TypeError:
        fix = "Return one number, None, or a dict of them."
        raise subject.fault(f"returned {result!r:.60}", fix) from None
