"""The multi-label task. `Task` says what each method is for."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, NoReturn, Self, cast

import numpy as np

from alkit._contracts import inputs
from alkit._contracts.capabilities import (
    Array,
    DropoutSamples,
    GradientLengths,
    Label,
    Logits,
    Marginals,
    Probabilities,
)
from alkit._contracts.class_sets import ClassSet, as_class_sets, as_indicators
from alkit._contracts.errors import InputError, PluginError, WrongTaskError


@dataclass(frozen=True)
class AnyOf:
    """Each text has any number of classes, or none."""

    thresholds: tuple[float, ...] | None = None

    name = "multi_label"
    model, strategy, stopping = "fusion", "auto", ("stable",)
    classes = None
    has_audit = True
    scores_all = False
    sought = None
    needs_consensus = False
    several = True
    headline = "micro_f1"
    output = Marginals
    withheld = (Probabilities, Logits, DropoutSamples, GradientLengths)
    needs_attribute = "multi_label_needs"
    to_train = "a class that one labelled text has and another lacks"
    when_trainable = "two labels differ"
    while_untrainable = "no two labels differ"

    def declare(self, given: object) -> list[Label] | None:
        return None if given is None else inputs.as_classes(given)

    def parse(self, given: object, classes: list[Label] | None = None) -> list[ClassSet]:
        answers = as_class_sets(given, classes)
        if classes:
            inputs.check_known((name for answer in answers for name in answer), classes)
        return answers

    def columns(self, given: object, classes: list[Label] | None) -> list[Label] | None:
        table = as_indicators(given, classes)
        return None if table is None else classes or table[1]

    def parse_truth(self, given: object, classes: list[Label] | None) -> list[ClassSet]:
        return self.parse(given, classes if self.columns(given, None) else None)

    def allows(self, count: int) -> bool:
        return True

    def answer(self, present: Iterable[Label], unknown: Iterable[Label] = ()) -> ClassSet:
        return ClassSet(present, unknown)

    def present_in(self, answer: ClassSet) -> tuple[Label, ...]:
        return tuple(answer)

    def unknown_in(self, answer: ClassSet) -> frozenset[Label]:
        return answer.unknown

    def renamed(self, answer: ClassSet, names: Mapping[Any, Label]) -> ClassSet:
        present, unknown = ([names.get(n, n) for n in part] for part in (answer, answer.unknown))
        return ClassSet(present, unknown)

    def corrected(self, answer: ClassSet, name: Label) -> ClassSet:
        others = [each for each in answer if each != name]
        return ClassSet(others if name in answer.present else [*others, name], answer.unknown)

    def shown(self, answer: ClassSet) -> list[Label]:
        return list(answer)

    def predictions(
        self, answers: Sequence[ClassSet], classes: Array, *, as_matrix: bool
    ) -> Array | list[list[Label]]:
        if as_matrix:
            return self.targets(answers, classes.tolist()).astype(np.int64)
        return list(map(self.shown, answers))

    def classes_in(self, answers: Iterable[ClassSet]) -> list[Label]:
        return inputs.in_order({name for answer in answers for name in answer})

    def can_train(self, answers: Iterable[ClassSet]) -> bool:
        distinct = set(answers)
        seen = {name for answer in distinct for name in answer}
        return any(seen - answer.present - answer.unknown for answer in distinct)

    def targets(self, answers: Iterable[ClassSet], classes: Sequence[Label]) -> Array:
        index_of, rows = {name: index for index, name in enumerate(classes)}, list(answers)
        matrix = np.zeros((len(rows), len(classes)), np.float32)
        for row, answer in zip(matrix, rows, strict=True):
            row[[index_of[name] for name in answer]] = 1
            row[[index_of[name] for name in answer.unknown if name in index_of]] = np.nan
        return matrix

    def indicators(self, answers: Iterable[ClassSet], classes: Sequence[Label]) -> Array:
        return self.targets(answers, classes)

    def by_question(self, by_class: Array) -> Array:
        return np.stack([1 - by_class, by_class], axis=2)

    def by_class(self, by_question: Array) -> Array:
        return by_question[:, :, 1]

    def checked_targets(self, given: Any, class_count: int) -> Array:
        if np.ndim(given) != 2:
            raise WrongTaskError("gave refit one class for each text")
        table = as_indicators(np.asarray(given), list(range(class_count)))
        if table is None:
            raise InputError("y must be a matrix of 1, 0 and NaN, as pool.labeled.targets is.")
        return table[0]

    def varied(self, targets: Array) -> bool:
        return bool(((targets == 1).any(axis=0) & (targets == 0).any(axis=0)).any())

    def shares(self, targets: Array, class_count: int) -> Array:
        known = (~np.isnan(targets)).sum(axis=0)
        return np.asarray(np.nansum(targets, axis=0) / np.maximum(known, 1))

    def for_plugins(self, targets: Array) -> tuple[Array, Array | None]:
        return cast(Array, _NoSingleClass()), targets

    def activate(self, scores: Array) -> Array:
        return np.asarray(np.exp(-np.logaddexp(0, -scores)))

    def normalize(self, probabilities: Array) -> Array:
        return np.asarray(probabilities.clip(0, 1))

    def fitted_to(self, model: object, class_count: int, who: str) -> Self:
        given = getattr(model, "thresholds", None)
        try:
            cuts = np.broadcast_to(np.asarray(0.5 if given is None else given, float), class_count)
        except (TypeError, ValueError):
            cuts = np.array([np.nan])
        if not ((cuts >= 0) & (cuts <= 1)).all():
            raise PluginError(
                f"the thresholds of {who} are not one number from 0 to 1 for each of the "
                f"{class_count} classes. Fix the model."
            )
        return replace(self, thresholds=tuple(cuts.tolist()))

    def decide(self, probabilities: Array, classes: Sequence[Label]) -> list[ClassSet]:
        chosen = self._chosen(probabilities)
        return [ClassSet(compress(classes, row)) for row in chosen]

    def confidence(self, probabilities: Array) -> Array:
        """That every class is decided rightly, if the classes are independent given the text."""
        right = np.where(self._chosen(probabilities), probabilities, 1 - probabilities)
        return np.asarray(right.prod(axis=1))

    def vote(self, answers: Sequence[ClassSet]) -> ClassSet:
        """By class, among those who were asked about it. The latest of them breaks a tie."""
        present = []
        for name in dict.fromkeys(name for answer in answers for name in answer):
            said = [name in each.present for each in reversed(answers) if name not in each.unknown]
            if max(said, key=Counter(said).__getitem__):
                present.append(name)
        return ClassSet(present, frozenset.intersection(*(each.unknown for each in answers)))

    def hits(self, truth: Iterable[ClassSet], predicted: Iterable[Iterable[Label]]) -> list[bool]:
        """Those that are right about every class that is known for the text."""
        pairs = zip(truth, predicted, strict=True)
        return [set(guess) - known.unknown == known.present for known, guess in pairs]

    def _chosen(self, probabilities: Array) -> Array:
        return np.asarray(probabilities > np.array(self.thresholds or 0.5))


class _NoSingleClass:
    """Stands where `y` would, so that a plugin that uses it is stopped with the reason."""

    def _refuse(self, *arguments: object, **options: object) -> NoReturn:
        raise WrongTaskError("read y, which holds one class for each text")

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):  # Copying and NumPy look for optional hooks.
            raise AttributeError(name)
        self._refuse()

    __array__ = __iter__ = __len__ = __getitem__ = __eq__ = __ne__ = __lt__ = __gt__ = _refuse
    __hash__ = object.__hash__
