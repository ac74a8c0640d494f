"""How good a round's classifier is on the test texts."""

from typing import NamedTuple

import numpy as np
from sklearn.metrics import roc_auc_score

from alkit import Marginals, Probabilities
from alkit.bench import Round
from alkit_plugins._numeric.arrays import Array


class F1:
    """Macro-F1 over the classes that the test texts have. Several labels add micro-F1."""

    version = 1
    needs = (Probabilities,)
    multi_label_needs = (Marginals,)

    def measure(self, round: Round) -> float | dict[str, float] | None:
        truth, given, _, several = _by_class(round)
        if not (occurs := truth.any(axis=0)).any():
            return None
        hits, sizes = 2 * (truth & given).sum(axis=0), truth.sum(axis=0) + given.sum(axis=0)
        macro = float(np.mean(hits[occurs] / sizes[occurs]))
        return {"": macro, "micro": hits.sum() / sizes.sum()} if several else macro


class Accuracy:
    """The share of test texts that get the right class, or exactly the right classes."""

    version = 1
    needs = (Probabilities,)
    multi_label_needs = (Marginals,)

    def measure(self, round: Round) -> float:
        truth, given, _, _ = _by_class(round)
        return float((truth == given).all(axis=1).mean())


class AUC:
    """The area under the ROC curve: the mean of each class against the rest."""

    version = 1
    needs = (Probabilities,)
    multi_label_needs = (Marginals,)

    def measure(self, round: Round) -> float | None:
        truth, _, scores, _ = _by_class(round)
        if not len(varied := np.flatnonzero(truth.any(axis=0) & ~truth.all(axis=0))):
            return None
        return float(np.mean([roc_auc_score(truth[:, c], scores[:, c]) for c in varied]))


class _ByClass(NamedTuple):
    """Whether each test text has each class, whether the model says so, and its probability."""

    truth: Array
    given: Array
    scores: Array
    several: bool


def _by_class(round: Round) -> _ByClass:
    test = round.test
    if (targets := getattr(test, "targets", None)) is not None:
        scores = test.marginals()
        return _ByClass(targets == 1, scores > test.thresholds(), scores, several=True)
    scores = test.probabilities()
    one_hot = np.eye(scores.shape[1], dtype=bool)
    return _ByClass(one_hot[test.y], one_hot[scores.argmax(axis=1)], scores, several=False)
