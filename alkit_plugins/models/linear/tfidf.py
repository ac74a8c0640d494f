"""Logistic regression on word and character n-grams, or ridge for several classes a text."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from alkit import TrainingData
from alkit_plugins._numeric import large_logistic
from alkit_plugins._numeric.arrays import Array, class_balanced
from alkit_plugins._text import ngrams
from alkit_plugins.models.activation import MultiLabel
from alkit_plugins.models.linear.base import NEVER, Inputs, LinearModel, Weights, in_blocks
from alkit_plugins.models.linear.multi_label import fit_linear
from alkit_plugins.models.weighting import weighted
from alkit_plugins.options import Positive

_WIDTH = 512
_RIDGE_PENALTY = 3  # At a cost of 1.
_MOST_WEIGHTS_FOR_SCIKIT_LEARN = 5_000_000  # It takes over 200 bytes for each.


@dataclass
class Tfidf(LinearModel, MultiLabel):
    """Needs no download, and works in any script.

    Attributes:
        cost: The inverse of the penalty on the weights: scikit-learn's `C`.
    """

    cost: Positive = 30.0

    version = 2

    def fit(self, data: TrainingData) -> None:
        data, trust = weighted(data)
        counted = ngrams.counts(data.texts)
        self.weighting, self.thresholds = ngrams.Weighting.learn(counted, trust), None
        if data.targets is not None:
            grams = self.inputs([*data.texts, *data.unlabeled]).grams
            self.weights, self.thresholds = fit_linear(
                [], grams, np.ones(1), data.targets, trust, penalty=_RIDGE_PENALTY / self.cost
            )
            return
        grams = self.weighting.apply(counted)
        columns = np.unique(grams.indices)
        seen, y = np.unique(data.y, return_inverse=True)
        # The solver's vectors are too short for threads, which slow it several times.
        with threadpool_limits(1):
            slopes = self._slopes(grams[:, columns], y, class_balanced(y, trust))
        weights = np.zeros((len(columns), len(data.classes)), np.float32)
        bias = np.full(len(data.classes), NEVER, np.float32)
        weights[:, seen], bias[seen] = slopes, 0
        self.weights = Weights(columns, weights, weights[:0], bias)

    def _slopes(self, grams: sparse.csr_array, y: Array, row_weights: Array) -> Array:
        """A column for each class, and no intercept.

        A new text shares few n-grams with a small training set. An intercept would outweigh them,
        and give most texts one class.
        """
        if grams.shape[1] * (y.max() + 1) > _MOST_WEIGHTS_FOR_SCIKIT_LEARN:
            return large_logistic.solve(grams, y, row_weights, self.cost)
        regression = LogisticRegression(C=self.cost, fit_intercept=False, max_iter=1000)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The number of unique classes")
            slopes: Array = regression.fit(grams, y, sample_weight=row_weights).coef_.T
        return np.hstack([-slopes, slopes]) / 2 if slopes.shape[1] == 1 else slopes

    def features(self, texts: Sequence[str]) -> Array:
        return in_blocks(texts, lambda block: ngrams.sketch(ngrams.counts(block).sqrt(), _WIDTH))

    def inputs(self, texts: Sequence[str]) -> Inputs:
        grams = self.weighting.apply(ngrams.counts(texts))
        return Inputs(grams, np.empty((len(texts), 0), np.float32))

    def embed(self, inputs: Inputs) -> Array:
        return ngrams.sketch(inputs.grams, _WIDTH)
