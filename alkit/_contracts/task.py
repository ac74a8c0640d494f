"""All that differs between kinds of labelling. An answer is what a person says of one text."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Protocol, TypeVar

import numpy as np

from alkit._contracts import inputs
from alkit._contracts.capabilities import Array, Label

_Answer = TypeVar("_Answer", bound=Hashable)


class Task(Protocol):
    def parse(self, given: object, classes: list[Label] | None = None) -> list[Label]:
        """A user's answers as plain values. With `classes`, any other class is refused."""

    def classes_in(self, answers: Iterable[Label]) -> list[Label]:
        """The classes that occur, sorted."""

    def can_train(self, answers: Iterable[Label]) -> bool:
        """Whether a model can learn from these."""

    def targets(self, answers: Iterable[Label], classes: Sequence[Label]) -> Array:
        """The answers as a model learns them, a row for each."""

    def activate(self, scores: Array) -> Array:
        """Probabilities from raw scores of shape (texts, classes)."""

    def normalize(self, probabilities: Array) -> Array:
        """A model's probabilities without its rounding errors."""

    def decide(self, probabilities: Array, classes: Sequence[Label]) -> list[Label]:
        """The model's answer for each text."""

    def confidence(self, probabilities: Array) -> Array:
        """The probability of each answer that `decide` gives."""

    def vote(self, answers: Sequence[_Answer]) -> _Answer:
        """The one that stands, of several people's answers, oldest first."""

    def hits(self, truth: Iterable[Label], predicted: Iterable[Label]) -> list[bool]:
        """Which predictions count as right."""


class OneOf:
    """Each text has exactly one class."""

    def parse(self, given: object, classes: list[Label] | None = None) -> list[Label]:
        labels = inputs.as_labels(given)
        if classes:
            inputs.check_known(labels, classes)
        return labels

    def classes_in(self, answers: Iterable[Label]) -> list[Label]:
        return sorted(set(answers), key=lambda label: (isinstance(label, str), label))

    def can_train(self, answers: Iterable[Label]) -> bool:
        return len(set(answers)) > 1

    def targets(self, answers: Iterable[Label], classes: Sequence[Label]) -> Array:
        index_of = {name: index for index, name in enumerate(classes)}
        return np.array([index_of[label] for label in answers], dtype=np.int64)

    def activate(self, scores: Array) -> Array:
        return self.normalize(np.exp(scores - scores.max(axis=1, keepdims=True)))

    def normalize(self, probabilities: Array) -> Array:
        return np.asarray(probabilities / probabilities.sum(axis=1, keepdims=True))

    def decide(self, probabilities: Array, classes: Sequence[Label]) -> list[Label]:
        return [classes[index] for index in probabilities.argmax(axis=1).tolist()]

    def confidence(self, probabilities: Array) -> Array:
        return np.asarray(probabilities.max(axis=1))

    def vote(self, answers: Sequence[_Answer]) -> _Answer:
        """The majority's, and the latest breaks a tie."""
        return max(reversed(answers), key=Counter(answers).__getitem__)

    def hits(self, truth: Iterable[Label], predicted: Iterable[Label]) -> list[bool]:
        return [bool(a == b) for a, b in zip(truth, predicted, strict=True)]


ONE_OF: Task = OneOf()
