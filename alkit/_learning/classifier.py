"""Any model as a scikit-learn estimator on raw text."""

import copy
import inspect
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from alkit._contracts import inputs
from alkit._contracts.capabilities import Array, Label, Probabilities, TrainingData, offers
from alkit._contracts.errors import AlkitError, InputError
from alkit._contracts.kinds import Explainer, GivenModel, Model
from alkit._contracts.task import ONE_OF, Task
from alkit._learning import saved
from alkit._learning.explanation import Highlights, explain
from alkit._learning.outputs import ModelAccess, Outputs
from alkit._learning.pipelines import PipelineModel
from alkit._learning.seeds import checked_seed, derived_seed
from alkit._plugins.registry import describe, resolve

DEFAULT_MODEL = "fusion"
_TEXTS_PER_PASS = 20_000  # Bounds the memory of a prediction on any number of texts.


class NotTrainedError(AlkitError, NotFittedError):  # type: ignore[misc]
    pass


def resolve_model(model: GivenModel, task: Task = ONE_OF) -> Model:
    if hasattr(model, "get_params") and hasattr(model, "predict") and not isinstance(model, type):
        return PipelineModel(model, task)
    resolved: Model = resolve("model", model)
    if not offers(resolved, Probabilities):
        raise InputError(f"{describe('model', resolved)} has no probabilities method. Add one.")
    try:
        inspect.signature(resolved.fit).bind("data")
    except TypeError:
        raise InputError(
            f"the fit method of {describe('model', resolved)} must take one alkit.TrainingData. "
            "Write fit(self, data), and read data.texts and data.y."
        ) from None
    return resolved


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A text classifier that works in `clone`, `Pipeline` and `cross_val_score`.

    ```python
    alkit.Classifier(model="tfidf").fit(texts, labels).save("saved")
    alkit.Classifier.load("saved").predict(["Where is my parcel?"])
    ```

    Args:
        model: A spec, an instance, or a scikit-learn pipeline that takes raw text.
        seed: The source of all randomness.
        classes: Every class, in the order of the columns. By default, the labels seen, sorted.

    Attributes:
        classes_: The classes, in the order of `predict_proba`'s columns.
        model_: The trained model.
    """

    classes_: Array
    model_: Model
    task_: Task

    def __init__(
        self,
        *,
        model: GivenModel = DEFAULT_MODEL,
        seed: int = 0,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.model = model
        self.seed = seed
        self.classes = classes

    def fit(
        self, texts: Iterable[str], y: Iterable[Label], *, unlabeled: Iterable[str] = ()
    ) -> Self:
        """Returns this classifier, trained from scratch.

        Args:
            texts: The labelled texts.
            y: A string or an integer for each.
            unlabeled: More texts, which some models also learn from.

        Raises:
            AlkitError: Fewer than two classes have labels, or an argument cannot be used.
        """
        fit(self, ONE_OF, inputs.as_texts(texts), y, inputs.as_texts(unlabeled))
        return self

    def predict(self, texts: Iterable[str]) -> Array:
        """Returns the likeliest class of each text.

        Args:
            texts: Any strings.

        Raises:
            AlkitError: The classifier is not trained, or a text is not a string.
        """
        probabilities = self.predict_proba(texts)
        decided = self.task_.decide(probabilities, self.classes_.tolist())
        return np.array(decided, dtype=self.classes_.dtype)

    def predict_proba(self, texts: Iterable[str]) -> Array:
        """Returns shape (texts, classes), with columns in the order of `classes_`.

        Args:
            texts: Any strings.

        Raises:
            AlkitError: The classifier is not trained, or a text is not a string.
        """
        access, texts = self._access(), inputs.as_texts(texts)
        probabilities = np.empty((len(texts), len(access.classes)))
        for start in range(0, len(texts), _TEXTS_PER_PASS):
            part = slice(start, start + _TEXTS_PER_PASS)
            given = Outputs(texts[part], access).probabilities()
            probabilities[part] = self.task_.normalize(given.astype(np.float64))
        return probabilities

    def explain(
        self, texts: Iterable[str], *, explainer: str | Explainer | None = None
    ) -> Highlights:
        """Returns a list for each text, with a `Span` for each sentence.

        Args:
            texts: Any strings.
            explainer: A spec or an instance. By default, the model's own.

        Raises:
            AlkitError: The model is not trained, or has no explainer that suits it.
        """
        return explain(inputs.as_texts(texts), self._access(), explainer)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the classifier to a folder, with no pickle.

        Args:
            folder: A new or empty folder, or an earlier save to replace.

        Raises:
            AlkitError: The model is untrained or cannot be saved, or the folder cannot be used.
        """
        access = self._access()
        saved.write(Path(folder), self.model_, access.classes, checked_seed(self.seed))

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Self:
        """Returns a saved classifier.

        Args:
            folder: What `save` wrote.

        Raises:
            AlkitError: The folder holds no classifier, a damaged one, or one from a newer alkit.
        """
        model, spec, classes, seed = saved.read(Path(folder))
        classifier = cls(model=spec, seed=seed)
        classifier.model_, classifier.classes_ = model, inputs.class_array(classes)
        classifier.task_ = ONE_OF
        return classifier

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _access(self) -> ModelAccess:
        if not hasattr(self, "model_"):
            raise NotTrainedError("this classifier is not trained yet. Call fit first.")
        return ModelAccess(self.model_, lambda: self.model_, self.classes_.tolist())


def fit(
    classifier: Classifier, task: Task, texts: list[str], y: Iterable[Label], unlabeled: list[str]
) -> None:
    """Train a classifier for any task."""
    declared = None if classifier.classes is None else inputs.as_classes(classifier.classes)
    answers = task.parse(y, declared)
    inputs.check_paired(texts, answers, "texts")
    seen = task.classes_in(answers)
    if not task.can_train(answers):
        raise InputError(
            f"training needs labels from at least two classes, and has {len(seen)}. "
            "Label more texts first."
        )
    classes, model = declared or seen, copy.deepcopy(resolve_model(classifier.model, task))
    seed = derived_seed(checked_seed(classifier.seed), "model", len(answers))
    model.fit(TrainingData(texts, task.targets(answers, classes), tuple(classes), seed, unlabeled))
    classifier.model_, classifier.task_ = model, task
    classifier.classes_ = inputs.class_array(classes)
