"""A `Classifier` that is given as a learner's model."""

from collections.abc import Sequence
from copy import copy

from alkit._contracts import inputs
from alkit._contracts.capabilities import Label, lacking
from alkit._contracts.kinds import GivenModel
from alkit._contracts.task import Task
from alkit._learning import class_names
from alkit._learning.classifier import Classifier
from alkit._learning.given_model import resolve_model
from alkit._learning.pipelines import pipeline_model


class GivenClassifier:
    """It lends its classes and its kind of model. If it is trained, it also stands in at first.

    Attributes:
        unusable: Why it cannot stand in though it is trained, as advice, or None.
        stands_in: Whether it predicts until two classes have labels.
    """

    def __init__(
        self, classifier: Classifier, task: Task, declared: Sequence[Label] | None
    ) -> None:
        if getattr(classifier, "as_matrix_", False):  # A learner's classifiers all predict lists.
            classifier = copy(classifier)
            classifier.as_matrix_ = False
        self.classifier, self._task = classifier, task
        self.descriptions = inputs.as_descriptions(classifier.classes)
        trained = hasattr(classifier, "model_")
        self._classes: list[Label] = (
            classifier.classes_.tolist() if trained else task.declare(classifier.classes) or []
        )
        self._named = declared or self._classes
        self.unusable = self._mismatch(declared) if trained else None
        self.stands_in = trained and self.unusable is None

    def classes_with(self, seen: Sequence[Label]) -> list[Label] | None:
        """Its classes and any new ones. None if the labels are of another set of classes."""
        if not self._classes or (len(seen) > 1 and set(seen).isdisjoint(self._classes)):
            return None
        return inputs.in_order({*self._classes, *seen})

    def gives(self, needs: Sequence[type]) -> bool:
        """As a scikit-learn estimator, it has probabilities and no other output."""
        return not lacking(pipeline_model(self.classifier, self._task), [self._task.output, *needs])

    def to_train(self, needs: Sequence[type]) -> GivenModel:
        """The model inside, where the estimator would hide outputs, thresholds or use of names."""
        inner = self.classifier.model
        named = self._named and class_names.reads_names(resolve_model(inner, self._task))
        return inner if named or self._task.several or not self.gives(needs) else self.classifier

    def _mismatch(self, declared: Sequence[Label] | None) -> str | None:
        if (own := self.classifier.task_.name) != self._task.name:
            return f'it was trained for the task "{own}". Give the learner that task.'
        if missing := [name for name in self._classes if declared and name not in declared]:
            return (
                f"classes lacks {len(missing)} of its classes, such as {missing[0]!r}. "
                "Add them, or leave classes out."
            )
        return None
