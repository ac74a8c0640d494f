"""The Hierarchical BERT paper's two baselines: a linear SVM on a text's mean word vector."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize_scalar
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

from alkit import TrainingData
from alkit_plugins._numeric.arrays import Array, class_balanced, softmax
from alkit_plugins._text.ngrams import words
from alkit_plugins._vectors.frozen import EncodingJob, FrozenEncoder
from alkit_plugins._vectors.pinning import PinnedEncoder
from alkit_plugins._vectors.word_vectors import open_vectors
from alkit_plugins.models.activation import LogitModel
from alkit_plugins.models.weighting import weighted

_COSTS = (0.01, 0.1, 1.0, 10.0)
_FOLDS = 5
_NEVER = -1e4  # The score of a class that has no label.


class LinearSvm(LogitModel):
    """One class against the rest, on standardised features, with balanced class weights.

    Cross-validation chooses the cost, and then one temperature that turns margins into
    probabilities. Unlike a sigmoid per class, that never reverses a ranking on few labels.
    """

    version = 1

    def features(self, texts: Sequence[str]) -> Array:
        raise NotImplementedError

    def fit(self, data: TrainingData) -> None:
        data, trust = weighted(data)
        points = self.features(data.texts).astype(np.float64)
        self._mean = np.average(points, axis=0, weights=trust)
        self._scale = np.sqrt(np.average((points - self._mean) ** 2, axis=0, weights=trust))
        self._scale[self._scale < 1e-6] = 1
        points = (points - self._mean) / self._scale
        cost, sharpness = _tune(points, data.y, trust, len(data.classes), data.seed)
        self._weights = sharpness * _solve(points, data.y, trust, len(data.classes), cost)

    def embeddings(self, texts: Sequence[str]) -> Array:
        standardized: Array = (self.features(texts) - self._mean) / self._scale
        return standardized.astype(np.float32)

    def logits(self, texts: Sequence[str]) -> Array:
        return _margins(self.embeddings(texts), self._weights)

    def save(self, folder: Path) -> None:
        np.savez(folder / "svm.npz", mean=self._mean, scale=self._scale, weights=self._weights)

    def load(self, folder: Path) -> None:
        with np.load(folder / "svm.npz") as saved:
            self._mean, self._scale, self._weights = saved["mean"], saved["scale"], saved["weights"]


@dataclass
class RobertaSvm(PinnedEncoder, LinearSvm):
    """An SVM on frozen RoBERTa's mean token vector, over chunks of 512 tokens, markers included."""

    encoder: str = "FacebookAI/roberta-base"

    def features(self, texts: Sequence[str]) -> Array:
        return self._frozen().encode([text.lower() for text in texts])[:, 0].astype(np.float32)

    def encoding_jobs(self, texts: Sequence[str]) -> list[EncodingJob]:
        return self._frozen().jobs([text.lower() for text in texts])

    def save(self, folder: Path) -> None:
        super().save(folder)
        self.save_encoder(folder)

    def load(self, folder: Path) -> None:
        super().load(folder)
        self.load_encoder(folder)

    def _frozen(self) -> FrozenEncoder:
        return self.frozen((-1,))


@dataclass
class FastTextSvm(LinearSvm):
    """An SVM on the mean word vector, without punctuation and stop words.

    Attributes:
        vectors: The path of a fastText `.vec` or GloVe text file.
    """

    vectors: str | None = None

    def features(self, texts: Sequence[str]) -> Array:
        vectors = open_vectors(self.vectors)
        documents = [
            [word for word in words(text) if word[0].isalnum() and word not in ENGLISH_STOP_WORDS]
            for text in texts
        ]
        known = vectors.lookup(word for document in documents for word in document)
        means = np.zeros((len(texts), vectors.width), np.float32)
        for row, document in enumerate(documents):
            if found := [known[word] for word in document if word in known]:
                means[row] = np.mean(found, axis=0)
        return means

    def save(self, folder: Path) -> None:
        super().save(folder)
        open_vectors(self.vectors).save_place(folder)

    def load(self, folder: Path) -> None:
        super().load(folder)
        self.vectors = str(open_vectors(self.vectors, saved_in=folder).path)


def _solve(points: Array, y: Array, trust: Array, class_count: int, cost: float) -> Array:
    """A row per class: its weights, then its bias."""
    weights = np.zeros((class_count, points.shape[1] + 1))
    weights[:, -1] = _NEVER
    seen = np.unique(y)
    for label in seen[:1] if len(seen) == 2 else seen:
        # SVC's own balancing counts texts, whatever they weigh.
        svm = SVC(kernel="linear", C=cost, random_state=0)
        svm.fit(points, y == label, sample_weight=class_balanced((y == label).astype(int), trust))
        weights[label] = [*svm.coef_[0], svm.intercept_[0]]
    if len(seen) == 2:
        weights[seen[1]] = -weights[seen[0]]
    return weights


def _margins(points: Array, weights: Array) -> Array:
    margins: Array = points @ weights[:, :-1].T + weights[:, -1]
    return margins


def _tune(
    points: Array, y: Array, trust: Array, class_count: int, seed: int
) -> tuple[float, float]:
    """The cost with the best held-out accuracy, and the sharpness that calibrates it."""
    sizes = np.bincount(y)
    kept = sizes[y] > 1  # A lone label cannot be held out.
    points, y, trust = points[kept], y[kept], trust[kept]
    if len(np.unique(y)) < 2:
        return _COSTS[0], 1.0
    folds = StratifiedKFold(min(_FOLDS, sizes[y].min()), shuffle=True, random_state=seed)
    held_out = np.empty((len(_COSTS), len(y), class_count))
    for train, test in folds.split(points, y):
        for index, cost in enumerate(_COSTS):
            weights = _solve(points[train], y[train], trust[train], class_count, cost)
            held_out[index, test] = _margins(points[test], weights)
    best = int(((held_out.argmax(axis=2) == y) @ trust).argmax())

    def loss(sharpness: float) -> float:
        right = softmax(sharpness * held_out[best])[np.arange(len(y)), y]
        return float(-np.average(np.log(right + 1e-12), weights=trust))

    return _COSTS[best], float(minimize_scalar(loss, bounds=(0.2, 5)).x)
