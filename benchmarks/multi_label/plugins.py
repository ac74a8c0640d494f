"""The peers as alkit plugins, so that they run on our splits and seeds, and a split of NLU++.

The model is small-text's multi-label classifier, which is one-vs-rest logistic regression, on the
default encoder's vectors. Each class name is one more labelled text.
"""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
from scipy.sparse import csr_matrix
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from small_text import SklearnClassifier, SklearnDataset
from small_text.query_strategies import multi_label

import alkit

HELD_OUT = 600
VECTORS = {}


@alkit.register("dataset", "nlupp_banking_split")
class NluppBankingSplit:
    """The set has no test split. Settings were chosen without these rows."""

    task = "multi_label"

    def load(self):
        train, test = (
            alkit.make("dataset", f"nlupp_banking({option}={HELD_OUT})").load().train
            for option in ("skip", "train")
        )
        return alkit.Dataset(train, test)


@alkit.register("model", "one_vs_rest")
class OneVsRest:
    version = 1
    reads_class_names = True

    def features(self, texts):
        if new := [text for text in texts if text not in VECTORS]:
            VECTORS.update(zip(new, alkit.make("model", "fusion").features(new), strict=True))
        return np.array([VECTORS[text] for text in texts])

    def fit(self, data):
        count, names = len(data.classes), [name.replace("_", " ") for name in data.classes]
        y = csr_matrix(np.vstack([data.targets, np.eye(count)]).astype(int))
        regression = LogisticRegression(C=30, class_weight="balanced", max_iter=1000)
        self.fitted = SklearnClassifier(regression, count, multi_label=True)
        points = self.features([*data.texts, *names])
        with config_context(assume_finite=True, skip_parameter_validation=True):
            self.fitted.fit(SklearnDataset(points, y, target_labels=np.arange(count)))

    def marginals(self, texts):
        return self.fitted.model.predict_proba(self.features(texts))


@alkit.register("strategy", "small_text")
@dataclass
class SmallText:
    name: str

    version = 1
    needs = (alkit.Marginals,)

    def query(self, pool, n):
        # The data set holds the scores themselves, and labels that no strategy reads.
        marginals, rows = pool.marginals(), np.arange(len(pool))
        unread, classes = csr_matrix(np.ones(marginals.shape, int)), np.arange(marginals.shape[1])
        scores = SklearnDataset(marginals, unread, target_labels=classes)
        scorer = SimpleNamespace(
            multi_label=True, num_classes=len(classes), predict_proba=lambda part: part.x
        )
        labeled = len(pool) + np.arange(len(pool.labeled))
        y = csr_matrix(pool.labeled.targets.astype(int))
        return getattr(multi_label, self.name)().query(scorer, scores, rows, labeled, y, n=n)
