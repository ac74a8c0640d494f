"""The single-label task, of which screening is a case. `Task` says what each method is for."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from alkit._contracts import inputs
from alkit._contracts.capabilities import Array, Label, Marginals, Probabilities
from alkit._contracts.errors import InputError


@dataclass(frozen=True)
class OneOf:
    """Each text has exactly one class."""

    name: str = "single_label"
    model: str = "fusion"
    strategy: str = "auto"
    stopping: tuple[str, ...] = ("stable",)
    classes: tuple[Label, ...] | None = None
    has_audit: bool = True
    scores_all: bool = False
    sought: Label | None = None
    needs_consensus: bool = False

    several = False
    headline = "accuracy"
    output = Probabilities
    withheld = (Marginals,)
    needs_attribute = "needs"
    to_train = "labels from at least two classes"
    when_trainable = "two classes have labels"
    while_untrainable = "fewer than two classes have labels"
    thresholds = None

    def declare(self, given: object) -> list[Label] | None:
        if self.classes is None:
            return None if given is None else inputs.as_classes(given)
        names = list(given) if isinstance(given, Mapping) else given
        named = [] if names is None else inputs.as_labels(names, "classes")
        if not set(named) <= set(self.classes):
            raise InputError(
                f'the classes of the task "{self.name}" are '
                f"{' and '.join(map(repr, self.classes))}. Use those names, or leave classes out."
            )
        return named if inputs.in_order(named) == inputs.in_order(self.classes) else [*self.classes]

    def parse(self, given: object, classes: list[Label] | None = None) -> list[Label]:
        labels = inputs.as_labels(given)
        if known := classes or self.classes:
            inputs.check_known(labels, list(known))
        return labels

    def columns(self, given: object, classes: list[Label] | None) -> None:
        return None

    def parse_truth(self, given: object, classes: list[Label] | None) -> list[Label]:
        return self.parse(given)

    def allows(self, count: int) -> bool:
        return count == 1

    def answer(self, present: Iterable[Label], unknown: Iterable[Label] = ()) -> Label:
        [label] = present
        return label

    def present_in(self, answer: Label) -> tuple[Label, ...]:
        return (answer,)

    def unknown_in(self, answer: Label) -> frozenset[Label]:
        return frozenset()

    def renamed(self, answer: Label, names: Mapping[Any, Label]) -> Label:
        return names.get(answer, answer)

    def corrected(self, answer: Label, name: Label) -> Label:
        return name

    def shown(self, answer: Label) -> Label:
        return answer

    def predictions(self, answers: Sequence[Label], classes: Array, *, as_matrix: bool) -> Array:
        return np.array(answers, dtype=classes.dtype)

    def classes_in(self, answers: Iterable[Label]) -> list[Label]:
        return inputs.in_order(set(answers))

    def can_train(self, answers: Iterable[Label]) -> bool:
        return len(set(answers)) > 1

    def targets(self, answers: Iterable[Label], classes: Sequence[Label]) -> Array:
        index_of = {name: index for index, name in enumerate(classes)}
        return np.array([index_of[label] for label in answers], dtype=np.int64)

    def indicators(self, answers: Iterable[Label], classes: Sequence[Label]) -> Array:
        y = self.targets(answers, classes)
        return np.asarray(y[:, None] == np.arange(len(classes)), np.float32)

    def by_question(self, by_class: Array) -> Array:
        return by_class[:, None, :]

    def by_class(self, by_question: Array) -> Array:
        return by_question[:, 0]

    def checked_targets(self, given: Any, class_count: int) -> Array:
        y = np.asarray(given)
        if not (y.ndim == 1 and y.dtype.kind in "iuf" and np.isin(y, range(class_count)).all()):
            raise InputError(
                f"y must be a list of indices into the {class_count} classes, as pool.labeled.y is."
            )
        return y.astype(np.int64)

    def varied(self, targets: Array) -> bool:
        return len(np.unique(targets)) > 1

    def shares(self, targets: Array, class_count: int) -> Array:
        counts = np.bincount(targets, minlength=class_count) + (not len(targets))
        return np.asarray(counts / counts.sum())

    def for_plugins(self, targets: Array) -> tuple[Array, Array | None]:
        return targets, None

    def activate(self, scores: Array) -> Array:
        return self.normalize(np.exp(scores - scores.max(axis=1, keepdims=True)))

    def normalize(self, probabilities: Array) -> Array:
        return np.asarray(probabilities / probabilities.sum(axis=1, keepdims=True))

    def fitted_to(self, model: object, class_count: int, who: str) -> Self:
        return self

    def decide(self, probabilities: Array, classes: Sequence[Label]) -> list[Label]:
        return [classes[index] for index in probabilities.argmax(axis=1).tolist()]

    def confidence(self, probabilities: Array) -> Array:
        return np.asarray(probabilities.max(axis=1))

    def vote(self, answers: Sequence[Label]) -> Label:
        """The majority's, and the latest breaks a tie."""
        return max(reversed(answers), key=Counter(answers).__getitem__)

    def hits(self, truth: Iterable[Label], predicted: Iterable[Label]) -> list[bool]:
        return [bool(a == b) for a, b in zip(truth, predicted, strict=True)]
