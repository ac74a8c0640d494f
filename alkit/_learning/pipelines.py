"""A user's scikit-learn pipeline as an alkit model."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.random_projection import SparseRandomProjection
from sklearn.utils.validation import has_fit_parameter

from alkit._contracts.capabilities import Array, Label, TrainingData
from alkit._contracts.errors import AlkitError, InputError
from alkit._contracts.task import Task
from alkit._learning.pipelines_by_class import ByClass
from alkit._plugins.spec import Spec

_EMBEDDING_WIDTH = 512


class NoWeightsError(InputError):
    """The pipeline's last step takes no weights."""


class PipelineModel:
    """Gives probabilities, and as embeddings whatever the pipeline hands to its last step."""

    def __init__(self, estimator: Any, task: Task) -> None:
        self.estimator, self._task = estimator, task
        self.alkit_spec = Spec(type(estimator).__name__)
        if isinstance(estimator, Pipeline) and len(estimator) > 1:
            self.embeddings = self._last_step_input

    def fit(self, data: TrainingData) -> None:
        estimator = clone(self.estimator)
        for name, value in estimator.get_params().items():
            if name.rpartition("__")[2] == "random_state" and value is None:
                estimator.set_params(**{name: data.seed})
        self._class_count, self._seed = len(data.classes), data.seed
        weights = {} if data.sample_weight is None else {_weights_of(estimator): data.sample_weight}
        with _training(weighted=bool(weights)):
            self._fitted = self._fit(estimator, data, weights)

    def _fit(self, estimator: Any, data: TrainingData, weights: dict[str, Array]) -> Any:
        self._seen, y = np.unique(data.y, return_inverse=True)
        names = np.array([data.classes[index] for index in self._seen])
        # The real labels, as an option such as class_weight may name them.
        distinct = len({type(name) for name in data.classes}) == 1
        self._targets = names if distinct else np.arange(len(names))
        return estimator.fit(list(data.texts), self._targets[y], **weights)

    def as_trained(self, classes: Sequence[Label]) -> Self:
        """In place of `fit`: keep what the estimator has learnt. `classes` include all of its."""
        self._fitted, self._targets = self.estimator, self.estimator.classes_
        self._seen = np.array([classes.index(name) for name in self._targets.tolist()])
        self._class_count = len(classes)
        return self

    def probabilities(self, texts: Sequence[str]) -> Array:
        fitted = self._fitted
        order = fitted.classes_ if hasattr(fitted, "classes_") else np.sort(self._targets)
        if hasattr(fitted, "predict_proba"):
            seen = fitted.predict_proba(texts)
        elif hasattr(fitted, "decision_function"):
            scores = fitted.decision_function(texts)
            two_sided = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
            seen = self._task.activate(two_sided)
        else:
            seen = np.asarray(fitted.predict(texts))[:, None] == order
        column_of = dict(zip(self._targets.tolist(), self._seen, strict=True))
        probabilities = np.zeros((len(texts), self._class_count))
        probabilities[:, [column_of[name] for name in order.tolist()]] = seen
        return probabilities

    def _last_step_input(self, texts: Sequence[str]) -> Array:
        features = self._fitted[:-1].transform(texts)
        if features.shape[1] > 2 * _EMBEDDING_WIDTH:
            projection = SparseRandomProjection(
                _EMBEDDING_WIDTH, density=1 / 64, dense_output=True, random_state=self._seed
            )
            features = projection.fit_transform(features)
        return np.asarray(features.toarray() if sparse.issparse(features) else features)


class _ByClassModel(PipelineModel):
    """Gives marginals, for several classes a text."""

    _by_class: ByClass | None = None

    def _fit(self, estimator: Any, data: TrainingData, weights: dict[str, Array]) -> Any:
        self._by_class = ByClass(estimator, self._task)
        self._by_class.fit(list(data.texts), np.asarray(data.targets), data.sample_weight)
        return estimator

    def as_trained(self, classes: Sequence[Label]) -> Self:
        super().as_trained(classes)
        self.thresholds = np.ones(len(classes))
        self.thresholds[self._seen] = self.estimator.thresholds_
        return self

    def marginals(self, texts: Sequence[str]) -> Array:
        if self._by_class:
            return self._by_class.marginals(texts)
        return self.probabilities(texts)  # Of a trained classifier, in this model's columns.


def pipeline_model(estimator: Any, task: Task) -> PipelineModel:
    return (_ByClassModel if task.several else PipelineModel)(estimator, task)


@contextmanager
def _training(*, weighted: bool) -> Iterator[None]:
    try:
        # With routing on, a step takes weights only if it has asked for them.
        with config_context(enable_metadata_routing=False if weighted else None):
            yield
    except AlkitError:
        raise
    except (ValueError, TypeError) as error:
        cause = str(error).strip().partition("\n")[0][:200]
        raise InputError(
            f"the scikit-learn model could not be trained ({cause}). "
            "It must take raw text: start its pipeline with a vectorizer."
        ) from error


def _weights_of(estimator: Any) -> str:
    """The argument of `fit` that takes weights to the last step."""
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        return f"{name}__{_weights_of(last)}"
    if not has_fit_parameter(estimator, "sample_weight"):
        raise NoWeightsError(
            f"{type(estimator).__name__} takes no sample_weight. "
            "End the pipeline with a classifier that does, or leave the weights out."
        )
    return "sample_weight"
