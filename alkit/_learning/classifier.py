"""Any model as a scikit-learn estimator on raw text."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from alkit._contracts import inputs
from alkit._contracts.capabilities import Array, GivenClasses, Label, TrainingData
from alkit._contracts.errors import AlkitError, AlkitWarning, InputError
from alkit._contracts.kinds import Explainer, Exporter, GivenModel, Model
from alkit._contracts.task import ONE_OF, Task, task_named
from alkit._learning import class_names, export, saved, sklearn_traps
from alkit._learning.access import ModelAccess
from alkit._learning.decisions import decided, decided_from
from alkit._learning.defaults import DEFAULT_MODEL
from alkit._learning.explanation import Highlights, explain
from alkit._learning.familiarity import Familiarity
from alkit._learning.given_model import resolve_model
from alkit._learning.origin import Origin
from alkit._learning.outputs import Outputs
from alkit._learning.seeds import checked_seed, derived_seed
from alkit._learning.training import most_unlabeled, trained, unlabeled_sample
from alkit._plugins.registry import describe

_TEXTS_PER_PASS = 20_000  # Bounds the memory of a prediction on any number of texts.


class NotTrainedError(AlkitError, NotFittedError):  # type: ignore[misc]
    pass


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
        task: "single_label", "multi_label" or "screening". Each has its own default model.

    Attributes:
        classes_: The classes, in the order of `predict_proba`'s columns.
        model_: The trained model.
    """

    classes_: Array
    model_: Model
    task_: Task
    as_matrix_: bool
    familiarity_: Familiarity
    origin_: Origin

    def __init__(
        self,
        *,
        model: GivenModel = DEFAULT_MODEL,
        seed: int = 0,
        classes: GivenClasses | None = None,
        task: str = ONE_OF.name,
    ) -> None:
        self.model = model
        self.seed = seed
        self.classes = classes
        self.task = task

    @property
    def thresholds_(self) -> Array | None:
        """In a multi-label task, the probability above which `predict` gives each class."""
        cuts = self.task_.thresholds
        return None if cuts is None else np.array(cuts)

    def fit(
        self,
        texts: Iterable[str] | None = None,
        y: Iterable[Any] | None = None,
        *,
        unlabeled: Iterable[str] = (),
        sample_weight: Iterable[float] | None = None,
        X: Iterable[str] | None = None,
    ) -> Self:
        """Returns this classifier, trained from scratch.

        Args:
            texts: The labelled texts. Leave them out to learn from `classes` alone.
            y: A string or an integer for each. In a multi-label task, a list of them for each, or
                a matrix with a column for each class: 1, 0, or NaN where it is unknown. A data
                frame's columns are matched by name, and `classes_` then has their order.
            unlabeled: More texts, which some models also learn from. Most get a seeded sample of
                at most 1,000.
            sample_weight: How much each text counts, from 0. By default, each counts once.
            X: scikit-learn's name for `texts`.

        Raises:
            AlkitError: The model has too few labels to learn from, or an argument cannot be used.
        """
        if texts is None and X is None and y is None:
            texts, y = [], []
        words = _texts_or_x(texts, X)
        if y is None:
            raise InputError(
                "fit got texts but no labels. Give a label for each text, or, to learn from "
                "the names in classes alone, call fit(unlabeled=texts)."
            )
        weights = inputs.as_weights(sample_weight, len(words))
        task = task_named(self.task)
        most = most_unlabeled(resolve_model(self.model, task))
        others = inputs.as_texts(unlabeled)
        sample = unlabeled_sample(others, checked_seed(self.seed), most)
        fit(self, task, words, y, sample, weights)
        self.origin_ = replace(self.origin_, unlabeled=lambda: others)
        return self

    def predict(self, texts: Iterable[str] | None = None, *, X: Iterable[str] | None = None) -> Any:
        """Returns an array with the likeliest class of each text.

        In a multi-label task it returns a list of classes for each text, or a matrix if `fit` was
        given one. A text has each class whose probability is above its entry in `thresholds_`.

        Args:
            texts: Any strings.
            X: scikit-learn's name for `texts`.

        Raises:
            AlkitError: The classifier is not trained, or a text is not a string.
        """
        answers = decided_from(self, self._probabilities(_texts_or_x(texts, X)))
        return self.task_.predictions(answers, self.classes_, as_matrix=self.as_matrix_)

    def predict_proba(
        self, texts: Iterable[str] | None = None, *, X: Iterable[str] | None = None
    ) -> Array:
        """Returns shape (texts, classes), with columns in the order of `classes_`.

        In a multi-label task each class has its own probability, so a row need not sum to one.

        Args:
            texts: Any strings.
            X: scikit-learn's name for `texts`.

        Raises:
            AlkitError: The classifier is not trained, or a text is not a string.
        """
        probabilities = self._probabilities(_texts_or_x(texts, X))
        if not self.task_.several:
            sklearn_traps.warn_if_columns_are_misread(self.classes_.tolist())
        return probabilities

    def _probabilities(self, texts: list[str]) -> Array:
        access = self._access()
        if blanks := sum(not text.strip() for text in texts):
            warnings.warn(
                f"{blanks:,} of {len(texts):,} texts are blank or missing, so their predictions "
                'mean nothing. If you joined columns, fill their missing cells with "" first.',
                AlkitWarning,
                stacklevel=3,
            )
        probabilities = np.empty((len(texts), len(access.classes)))
        for start in range(0, len(texts), _TEXTS_PER_PASS):
            part = slice(start, start + _TEXTS_PER_PASS)
            given = Outputs(texts[part], access).output(self.task_.output).astype(np.float64)
            if calibrated := getattr(self.model_, "calibrated", None):
                given = calibrated(given)
            probabilities[part] = self.task_.normalize(given)
        return probabilities

    def unfamiliar(self, texts: Iterable[str]) -> Array:
        """Returns True for each text that is unlike any labelled one.

        Up to one in twenty texts like the labelled ones gets the flag too.

        Args:
            texts: Any strings.

        Raises:
            AlkitError: The model is untrained, gives no vectors, or had under 20 training texts.
        """
        access = self._access()
        return self.familiarity_.unfamiliar(inputs.as_texts(texts), access)

    def score(
        self,
        X: Iterable[str],
        y: Iterable[Any],
        sample_weight: Iterable[float] | None = None,
    ) -> float:
        """Returns the share of texts that are predicted rightly, with all their classes.

        Args:
            X: Any strings.
            y: Their true labels, as `fit` takes them.
            sample_weight: How much each text counts.

        Raises:
            AlkitError: The classifier is not trained, or an argument cannot be used.
        """
        if not task_named(self.task).several:
            return float(super().score(X, y, sample_weight))
        answers = decided(self, inputs.as_texts(X))
        truth = self.task_.parse_truth(y, self.classes_.tolist())
        inputs.check_paired(answers, truth, "texts")
        weights = inputs.as_weights(sample_weight, len(truth))
        return float(np.average(self.task_.hits(truth, answers), weights=weights))

    def explain(
        self,
        texts: Iterable[str],
        *,
        explainer: str | Explainer | None = None,
        label: Label | None = None,
    ) -> Highlights:
        """Returns a list for each text, with a `Span` for each sentence.

        Args:
            texts: Any strings.
            explainer: A spec or an instance. By default, the model's own.
            label: The class to highlight the evidence for. By default, each text's likeliest.

        Raises:
            AlkitError: The model is not trained, or has no explainer that suits it.
        """
        access = self._access()
        if label is not None:
            inputs.check_known(inputs.as_labels([label], "label"), list(access.classes))
            access.explained = access.classes.index(label)
        return explain(inputs.as_texts(texts), access, explainer)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the classifier to a folder, with no pickle.

        Args:
            folder: A new or empty folder, or an earlier save to replace.

        Raises:
            AlkitError: The model is untrained or cannot be saved, or the folder cannot be used.
        """
        access, seed = self._access(), checked_seed(self.seed)
        classes, origin = list(access.classes), self.origin_
        parts = saved.Saved(self.model_, classes, seed, self.task_, self.as_matrix_, origin)
        saved.write(Path(folder), parts, self.familiarity_.kept(access))

    def export(
        self,
        folder: str | PathLike[str],
        format: str | Exporter = "transformers",
        *,
        unlabeled: Iterable[str] = (),
        audit_texts: Iterable[str] = (),
        audit_labels: Iterable[Any] = (),
        student: str | None = None,
    ) -> dict[str, Any]:
        """Write a folder that runs without alkit, and check that it does.

        The default model is first distilled into a small network, which takes minutes. A warning
        says if that student may be much worse than its teacher.

        Args:
            folder: A new or empty folder, or an earlier export to replace.
            format: "transformers", "onnx", or another exporter's spec or instance.
            unlabeled: Texts for a student to learn from, beside those that `fit`, the learner or
                the project had. A loaded classifier has none, and so needs these.
            audit_texts: A uniform sample that was never trained on, for the card's figure. No
                student learns from them. A project's classifier has the project's audit.
            audit_labels: Their true labels.
            student: The hub name or folder of a BERT or RoBERTa encoder to start the student
                from. By default, a small one that suits the texts' language.

        Returns:
            The card: `classes`, the count of `labels`, `accuracy`, `student` and `warnings`.

        Raises:
            AlkitError: The model is untrained or cannot be exported, the folder cannot be used,
                or the export differs from the classifier. The folder is then left as it was.
        """
        self._access()
        return export.export(
            self,
            Path(folder),
            format,
            unlabeled=unlabeled,
            audit_texts=audit_texts,
            audit_labels=audit_labels,
            student=student,
        )

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Self:
        """Returns a saved classifier.

        Args:
            folder: What `save` wrote.

        Raises:
            AlkitError: The folder holds no classifier, a damaged one, or one from a newer alkit.
        """
        spec, (model, classes, seed, task, as_matrix, origin) = saved.read(Path(folder))
        classifier = cls(model=spec, seed=seed, task=task.name)
        classifier.model_, classifier.classes_ = model, inputs.class_array(classes)
        classifier.task_, classifier.as_matrix_ = task, as_matrix
        classifier.origin_ = origin
        classifier.familiarity_ = Familiarity(kept=saved.labeled_vectors(Path(folder)))
        return classifier

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.classifier_tags.multi_label = task_named(self.task).several
        tags.target_tags.single_output = not tags.classifier_tags.multi_label
        if tags.classifier_tags.multi_label and len(getattr(self, "classes_", ())) == 2:
            # Scorers take any classifier of two classes for a binary one, and drop a column.
            tags.estimator_type = None
        return tags

    def _access(self) -> ModelAccess:
        if not hasattr(self, "model_"):
            raise NotTrainedError("this classifier is not trained yet. Call fit first.")
        return ModelAccess(
            self.model_, lambda: self.model_, self.classes_.tolist(), task=self.task_
        )


def fit(
    classifier: Classifier,
    task: Task,
    texts: list[str],
    y: object,
    unlabeled: Sequence[str],
    weights: Array | None = None,
) -> None:
    """Train a classifier for any task."""
    declared = task.declare(classifier.classes)
    if declared and classifier.classes is None:  # A task's own, in the order that scorers assume.
        declared = inputs.in_order(declared)
    if declared and not task.several:
        sklearn_traps.refuse_encoded_labels(y, declared)
    answers, columns = task.parse(y, declared), task.columns(y, declared)
    if columns and declared:
        declared = _in_order_of_header(y, declared)
    inputs.check_paired(texts, answers, "texts")
    seen = columns or task.classes_in(answers)
    model = resolve_model(classifier.model, task)
    described = inputs.as_descriptions(classifier.classes)
    can_train = task.can_train(answers if weights is None else compress(answers, weights))
    descriptions = class_names.for_model(model, declared, described, can_train=can_train)
    if descriptions is None and not task.can_train(answers):
        has = "none" if task.several else len(seen)
        fix = "Label more texts first."
        if not answers:
            fix += f" {class_names.why_no_start(model, describe('model', model))}"
        raise InputError(f"training needs {task.to_train}, and has {has}. {fix}")
    if descriptions is None and not can_train:
        left = (
            "no class that one text has and another lacks"
            if task.several
            else "fewer than two classes"
        )
        raise InputError(f"sample_weight leaves {left}. Give more texts a weight.")
    if declared and not can_train and not class_names.have_words(declared, described):
        warnings.warn(
            f"the class names say nothing, and {task.while_untrainable}, so predictions "
            "are guesses. Describe the classes, or label more texts.",
            AlkitWarning,
            stacklevel=3,
        )
    classes = declared or seen
    seed = derived_seed(checked_seed(classifier.seed), "model", len(answers))
    y, targets = task.for_plugins(task.targets(answers, classes))
    data = TrainingData(texts, y, tuple(classes), seed, unlabeled, weights, descriptions, targets)
    model = trained(model, data)
    classifier.task_ = task.fitted_to(model, len(classes), describe("model", model))
    classifier.model_, classifier.classes_ = model, inputs.class_array(classes)
    classifier.as_matrix_ = columns is not None
    classifier.familiarity_ = Familiarity(texts)
    classifier.origin_ = Origin(len(texts), labeled=texts)


def _in_order_of_header(matrix: object, classes: list[Label]) -> list[Label]:
    """Whoever compares a prediction with a data frame does so by position."""
    header = list(getattr(matrix, "columns", ()))
    named = header and all(isinstance(name, str) for name in header)
    return sorted(classes, key=header.index) if named else classes


def _texts_or_x(texts: object, x: object) -> list[str]:
    if texts is not None and x is not None:
        raise InputError("texts and X are two names for one argument. Give one of them.")
    return inputs.as_texts(x if texts is None else texts)
