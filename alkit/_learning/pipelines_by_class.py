"""A user's scikit-learn pipeline as a multi-label model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from alkit._contracts.capabilities import Array
from alkit._contracts.errors import InputError
from alkit._contracts.task import Task


class ByClass:
    """One copy of the last step for each class, on what the earlier steps give.

    A last step that only takes a matrix, such as `ClassifierChain`, is given the matrix.
    """

    def __init__(self, estimator: Any, task: Task) -> None:
        split = isinstance(estimator, Pipeline) and len(estimator) > 1
        self.front: Any = estimator[:-1] if split else None
        self.last = estimator[-1] if split else estimator
        self._task = task

    def fit(self, texts: list[str], targets: Array, weights: Array | None) -> None:
        inputs = texts if self.front is None else self.front.fit_transform(texts, targets == 1)
        self._shares = self._task.shares(targets, targets.shape[1])
        varied = np.flatnonzero((self._shares > 0) & (self._shares < 1))
        whole = not get_tags(self.last).target_tags.single_output
        if whole and np.isnan(targets[:, varied]).any():
            raise InputError(
                f"{type(self.last).__name__} cannot learn from texts for which a class is unknown. "
                "End the pipeline with a plain classifier, which is then trained for each class."
            )
        self._fitted = []
        for classes in [varied] if whole else varied[:, None]:
            rows = np.flatnonzero(~np.isnan(targets[:, classes[0]]))
            y = targets[rows][:, classes if whole else classes[0]].astype(np.int64)
            part = [inputs[row] for row in rows] if isinstance(inputs, list) else inputs[rows]
            options = {} if weights is None else {"sample_weight": weights[rows]}
            self._fitted.append((classes, clone(self.last).fit(part, y, **options)))

    def marginals(self, texts: Sequence[str]) -> Array:
        inputs = texts if self.front is None else self.front.transform(texts)
        marginals = np.tile(self._shares, (len(texts), 1)).astype(np.float64)
        for classes, fitted in self._fitted:
            marginals[:, classes] = self._of(fitted, inputs)[:, -len(classes) :]
        return marginals

    def _of(self, fitted: Any, inputs: Any) -> Array:
        """The last columns are the chances of a yes."""
        if hasattr(fitted, "predict_proba"):
            given = fitted.predict_proba(inputs)
            return np.column_stack(
                [p[:, -1] for p in given] if isinstance(given, list) else [given]
            )
        if hasattr(fitted, "decision_function"):
            return self._task.activate(np.column_stack([fitted.decision_function(inputs)]))
        return np.column_stack([fitted.predict(inputs)])
