"""How good a round's classifier is on the test texts."""

import numpy as np
from sklearn.metrics import f1_score, roc_auc_score

from alkit import Probabilities
from alkit.bench import Round


class F1:
    """Macro-F1 over the classes that the test texts have."""

    version = 1
    needs = (Probabilities,)

    def measure(self, round: Round) -> float:
        y, predicted = round.test.y, round.test.probabilities().argmax(axis=1)
        return float(f1_score(y, predicted, labels=np.unique(y), average="macro"))


class Accuracy:
    """The share of test texts that get the right class."""

    version = 1
    needs = (Probabilities,)

    def measure(self, round: Round) -> float:
        return float(np.mean(round.test.probabilities().argmax(axis=1) == round.test.y))


class AUC:
    """The area under the ROC curve: the mean of each class against the rest."""

    version = 1
    needs = (Probabilities,)

    def measure(self, round: Round) -> float | None:
        y, probabilities = round.test.y, round.test.probabilities()
        if len(present := np.unique(y)) < 2:
            return None
        return float(np.mean([roc_auc_score(y == c, probabilities[:, c]) for c in present]))
