"""Any model as a scikit-learn estimator on raw text."""

import inspect
import warnings
from collections.abc import Iterable, Sequence
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from alkit._contracts import inputs
from alkit._contracts.capabilities import (
    Array,
    GivenClasses,
    Label,
    Probabilities,
    TrainingData,
    offers,
)
from alkit._contracts.errors import AlkitError, AlkitWarning, InputError
from alkit._contracts.kinds import Explainer, GivenModel, Model
from alkit._contracts.task import ONE_OF, Task
from alkit._learning import class_names, saved
from alkit._learning.defaults import DEFAULT_MODEL
from alkit._learning.explanation import Highlights, explain
from alkit._learning.outputs import ModelAccess, Outputs
from alkit._learning.pipelines import PipelineModel
from alkit._learning.seeds import checked_seed, derived_seed
from alkit._learning.training import trained, unlabeled_sample
from alkit._plugins.registry import describe, resolve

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
            A dict maps each name to a description or None. The default model learns from these
            names and descriptions too, and so can be fitted with no labels.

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
        classes: GivenClasses | None = None,
    ) -> None:
        self.model = model
        self.seed = seed
        self.classes = classes

    def fit(
        self,
        texts: Iterable[str] | None = None,
        y: Iterable[Label] | None = None,
        *,
        unlabeled: Iterable[str] = (),
        sample_weight: Iterable[float] | None = None,
        X: Iterable[str] | None = None,
    ) -> Self:
        """Returns this classifier, trained from scratch.

        Args:
            texts: The labelled texts. Leave them out to learn from `classes` alone.
            y: A string or an integer for each.
            unlabeled: More texts, which some models also learn from. The model gets a seeded
                sample of at most 1,000.
            sample_weight: How much each text counts, from 0. By default, each counts once.
            X: scikit-learn's name for `texts`.

        Raises:
            AlkitError: The model has too few labels to learn from, or an argument cannot be used.
        """
        if texts is None and X is None and y is None:
            texts, y = [], []
        words = _texts_or_x(texts, X)
        weights = inputs.as_weights(sample_weight, len(words))
        sample = unlabeled_sample(inputs.as_texts(unlabeled), checked_seed(self.seed))
        fit(self, ONE_OF, words, y, sample, weights)
        classes = self.classes_.tolist()
        if len(classes) == 2 and classes != (ordered := self.task_.classes_in(classes)):
            warnings.warn(
                f"classes={classes} puts predict_proba's columns in that order, but scikit-learn's "
                "scorers assume sorted classes, so roc_auc comes out inverted. "
                f"To use them, give classes={ordered}.",
                AlkitWarning,
                stacklevel=2,
            )
        return self

    def predict(
        self, texts: Iterable[str] | None = None, *, X: Iterable[str] | None = None
    ) -> Array:
        """Returns the likeliest class of each text.

        Args:
            texts: Any strings.
            X: scikit-learn's name for `texts`.

        Raises:
            AlkitError: The classifier is not trained, or a text is not a string.
        """
        probabilities = self.predict_proba(texts, X=X)
        decided = self.task_.decide(probabilities, self.classes_.tolist())
        return np.array(decided, dtype=self.classes_.dtype)

    def predict_proba(
        self, texts: Iterable[str] | None = None, *, X: Iterable[str] | None = None
    ) -> Array:
        """Returns shape (texts, classes), with columns in the order of `classes_`.

        Args:
            texts: Any strings.
            X: scikit-learn's name for `texts`.

        Raises:
            AlkitError: The classifier is not trained, or a text is not a string.
        """
        access, texts = self._access(), _texts_or_x(texts, X)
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
    classifier: Classifier,
    task: Task,
    texts: list[str],
    y: object,
    unlabeled: Sequence[str],
    weights: Array | None = None,
) -> None:
    """Train a classifier for any task."""
    declared = None if classifier.classes is None else inputs.as_classes(classifier.classes)
    answers = task.parse(y, declared)
    inputs.check_paired(texts, answers, "texts")
    seen = task.classes_in(answers)
    model = resolve_model(classifier.model, task)
    described = inputs.as_descriptions(classifier.classes)
    can_train = task.can_train(answers if weights is None else compress(answers, weights))
    descriptions = class_names.for_model(model, declared, described, can_train=can_train)
    if descriptions is None and not task.can_train(answers):
        raise InputError(
            f"training needs labels from at least two classes, and has {len(seen)}. "
            "Label more texts first."
        )
    if descriptions is None and not can_train:
        raise InputError("sample_weight leaves fewer than two classes. Give more texts a weight.")
    if declared and not can_train and not class_names.have_words(declared, described):
        warnings.warn(
            "the class names say nothing, and fewer than two classes have labels, so predictions "
            "are guesses. Describe the classes, or label more texts.",
            AlkitWarning,
            stacklevel=3,
        )
    classes, seed = (
        declared or seen,
        derived_seed(checked_seed(classifier.seed), "model", len(answers)),
    )
    targets = task.targets(answers, classes)
    data = TrainingData(texts, targets, tuple(classes), seed, unlabeled, weights, descriptions)
    classifier.model_, classifier.task_ = trained(model, data), task
    classifier.classes_ = inputs.class_array(classes)


def _texts_or_x(texts: object, x: object) -> list[str]:
    if texts is not None and x is not None:
        raise InputError("texts and X are two names for one argument. Give one of them.")
    return inputs.as_texts(x if texts is None else texts)
