"""Models that are trained without some of the labels."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.base import clone

from alkit._contracts.capabilities import Array
from alkit._contracts.task import Answer, task_named
from alkit._learning.classifier import Classifier, fit
from alkit._learning.seeds import stream

FOLDS = 5
MOST_LABELS = 20_000


def dealt(kinds: Array, seed: int) -> Array:
    """Each text's fold. Kind by kind, so that each fold trains on any kind with two texts."""
    return np.asarray(
        np.lexsort((stream(seed, "folds").random(len(kinds)), kinds)).argsort() % FOLDS
    )


def trained_without(
    untrained: Classifier,
    words: Sequence[str],
    answers: Sequence[Answer],
    fold_of: Array,
    unlabeled: Sequence[str] = (),
) -> Iterator[Classifier | None]:
    """For each fold, a model that knows the others' labels. None if those cannot train one."""
    task = task_named(untrained.task)
    for fold in range(FOLDS):
        kept = np.flatnonzero(fold_of != fold).tolist()
        if task.can_train(labels := [answers[at] for at in kept]):
            fit(classifier := clone(untrained), task, [words[at] for at in kept], labels, unlabeled)
            yield classifier
        else:
            yield None
