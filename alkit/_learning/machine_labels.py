"""What a round makes of machine labels: rows to train on, and texts for people to check."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from alkit._contracts.capabilities import Array, Label
from alkit._contracts.task import Answer, Task
from alkit._learning import confusions
from alkit._learning.confusions import Evidence

MOST_TEXTS = 2_000  # The default model's time grows with the square of its rows.
_WEIGHT = 0.5  # Of a machine label that is surely right, beside a person's.
_LEAST_CHANCE = 0.05
_DISAGREEMENT = 0.25  # Adds to a text's doubt.
_PICKS_PER_CHECK, _PICKS_PER_CHECK_IN_A_SEARCH = 3, 2

Answers = Mapping[int, Answer | None]


@dataclass(frozen=True)
class MachineLabels:
    """By position.

    Attributes:
        said: Each labeler's answers. None is for a text that it gave no label.
        checked: Texts that were picked for those answers, and so would overstate the errors.
    """

    said: Mapping[str, Answers] = field(default_factory=dict)
    checked: frozenset[int] = frozenset()


class Row(NamedTuple):
    position: int
    answer: Answer
    weight: float


@dataclass
class Corrected:
    """Empty if no labeler is of use.

    Attributes:
        rows: To train on. A text has two where the labeler's answer is possible but not likeliest.
        interest: How much a person's look at each text is worth.
        labelers: Those that are of use.
        set_aside: Those that are not. The rest have labelled no text that could train.
    """

    rows: list[Row] = field(default_factory=list)
    interest: dict[int, float] = field(default_factory=dict)
    labelers: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)


def corrected(
    machine: MachineLabels,
    labels: Mapping[int, Answer],
    available: Sequence[int],
    predict: Callable[[list[int]], Array] | None,
    task: Task,
    classes: Sequence[Label],
) -> Corrected:
    """`predict` is the model of people's labels alone. A text's most skilled labeler speaks."""
    result, most = Corrected(), None if task.scores_all else MOST_TEXTS
    asked = (_Labeler(name, machine, labels, task, classes) for name in machine.said)
    samples = [(each, each.sample(available, most)) for each in asked]
    ranked = sorted((pair for pair in samples if pair[1]), key=lambda pair: -pair[0].skill(pair[1]))
    for labeler, sample in ranked:
        if len(result.interest) == most:
            break
        model = task.by_question(predict(sample).astype(np.float64)) if predict else None
        evidence, said, outcomes = labeler.evidence, labeler.outcomes_of(sample), labeler.outcomes
        # A model that seeks a rare class is no judge before it has found some.
        if confusions.is_useful(evidence, said, None if task.sought else model, outcomes):
            chances = confusions.posterior(evidence, said, model, outcomes)
            result.labelers.append(labeler.name)
            _add(result, labeler, sample, chances, model, most)
        else:
            result.set_aside.append(labeler.name)
    return result


def with_checks(
    picks: list[int],
    interest: Mapping[int, float],
    taken: Iterable[int],
    task: Task,
    label_count: int,
    rng: np.random.Generator,
) -> tuple[list[int], list[int]]:
    """As many picks, of which some go to the texts of most interest, and which ones those are."""
    excluded = set(taken)
    positions = np.array([at for at in interest if at not in excluded], np.int64)
    scores, every = np.array([interest[at] for at in positions]), _PICKS_PER_CHECK_IN_A_SEARCH
    if task.sought is None:  # The most doubtful texts are much alike, so draw among them.
        scores = 2 * np.log(scores + 1e-12) + rng.gumbel(size=len(scores))
        every = _PICKS_PER_CHECK
    blind, checks = iter(picks), iter(positions[np.argsort(-scores, kind="stable")].tolist())
    chosen: dict[int, None] = {}
    unseeing: set[int] = set()
    for place in range(label_count + 1, label_count + 1 + len(picks)):
        pick = None if place % every else next((at for at in checks if at not in chosen), None)
        while pick is None or pick in chosen:
            unseeing.add(pick := next(blind))
        chosen[pick] = None
    return list(chosen), [at for at in chosen if at not in unseeing]


class _Labeler:
    def __init__(
        self,
        name: str,
        machine: MachineLabels,
        labels: Mapping[int, Answer],
        task: Task,
        classes: Sequence[Label],
    ) -> None:
        self.name, self.said, self.task, self.classes = name, machine.said[name], task, classes
        _, self.questions, self.outcomes = task.by_question(np.zeros((1, len(classes)))).shape
        blind = [at for at in labels if at in self.said and at not in machine.checked]
        self.evidence = Evidence(
            self._numbered(labels[at] for at in blind), self.outcomes_of(blind)
        )

    def sample(self, available: Sequence[int], most: int | None) -> list[int]:
        return list(islice(filter(self.said.__contains__, available), most))

    def skill(self, sample: list[int]) -> float:
        return confusions.skill(self.evidence, self.outcomes_of(sample), self.outcomes)

    def outcomes_of(self, positions: list[int]) -> Array:
        answers = [self.said[at] for at in positions]
        numbers = np.full((len(answers), self.questions), self.outcomes)
        given = np.array([answer is not None for answer in answers], bool)
        numbers[given] = self._numbered(answer for answer in answers if answer is not None)
        return np.where(numbers == confusions.UNKNOWN, self.outcomes, numbers)

    def _numbered(self, answers: Iterable[Answer]) -> Array:
        marks = self.task.by_question(self.task.indicators(answers, self.classes))
        return np.where(np.isnan(marks).any(axis=2), confusions.UNKNOWN, marks.argmax(axis=2))


def _add(
    result: Corrected,
    labeler: _Labeler,
    sample: list[int],
    chances: Array,
    model: Array | None,
    most: int | None,
) -> None:
    task, classes, said = labeler.task, labeler.classes, labeler.outcomes_of(sample)
    silent = said == labeler.outcomes
    # A class that came after its answer stays unknown. The model's guess would drown people's word.
    unasked = silent & ~silent.all(axis=1, keepdims=True)
    likeliest = task.decide(task.by_class(chances), classes)
    for row in np.flatnonzero(unasked.any(axis=1)).tolist():
        unknown = task.unknown_in(labeler.said[sample[row]])
        present = (name for name in task.present_in(likeliest[row]) if name not in unknown)
        likeliest[row] = task.answer(present, unknown)
    padded = np.pad(chances, ((0, 0), (0, 0), (0, 1)))
    of_each = np.take_along_axis(padded, said[:, :, None], axis=2)[:, :, 0]
    sure, of_said = (np.where(unasked, 1, p).min(axis=1) for p in (chances.max(axis=2), of_each))
    interest = 1 - sure
    if task.sought is not None:
        interest = task.by_class(chances)[:, list(classes).index(task.sought)]
    elif model is not None:
        interest += _DISAGREEMENT * ((model.argmax(axis=2) != said) & ~unasked).any(axis=1)
    for row, at in enumerate(sample):
        answer = labeler.said[at]
        if at in result.interest or len(result.interest) == most:
            continue
        # Texts with no label train too, or rules for a few classes would crowd out the others.
        if answer is None and model is None:
            continue
        result.interest[at] = float(interest[row])
        result.rows.append(Row(at, likeliest[row], _WEIGHT * float(sure[row])))
        if answer != likeliest[row] and of_said[row] > _LEAST_CHANCE:
            result.rows.append(Row(at, answer, _WEIGHT * float(of_said[row])))
