"""Multinomial naive Bayes on words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.naive_bayes import MultinomialNB

import alkit

_WORDS = HashingVectorizer(n_features=2**14, alternate_sign=False, norm=None)


@dataclass
class NaiveBayes:
    smoothing: float = 0.1

    version = 1  # Raise it when results change, so that benchmarks run its cells again.

    def fit(self, data: alkit.TrainingData) -> None:
        self.class_count = len(data.classes)
        self.bayes = MultinomialNB(alpha=self.smoothing).fit(_WORDS.transform(data.texts), data.y)

    def probabilities(self, texts: Sequence[str]) -> np.ndarray:
        # scikit-learn gives columns only to the classes that have labels.
        probabilities = np.zeros((len(texts), self.class_count))
        probabilities[:, self.bayes.classes_] = self.bayes.predict_proba(_WORDS.transform(texts))
        return probabilities
