"""All that differs between kinds of labelling. An answer is what a person says of one text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, Self

from alkit._contracts.any_of import AnyOf
from alkit._contracts.capabilities import Array, Label
from alkit._contracts.errors import InputError, suggest
from alkit._contracts.one_of import OneOf

Answer = Any  # A `Label` or a `ClassSet`. It is hashable, and only its task looks inside.


class Task(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def model(self) -> str:
        """The default spec, as are `strategy` and `stopping`."""

    @property
    def strategy(self) -> str: ...

    @property
    def stopping(self) -> tuple[str, ...]: ...

    @property
    def classes(self) -> tuple[Label, ...] | None:
        """The classes, if the task fixes them."""

    @property
    def has_audit(self) -> bool:
        """Whether a model is measured, on an audit or on test texts."""

    @property
    def scores_all(self) -> bool:
        """Whether a round scores every unlabelled text, unless the user sets a cap."""

    @property
    def sought(self) -> Label | None:
        """The class whose texts are to be found, where that is the aim and a model is not."""

    @property
    def needs_consensus(self) -> bool:
        """Whether a text that is drawn for two must get both answers, and a conflict is no label.

        Otherwise a second answer only measures agreement, and the vote's winner stands.
        """

    @property
    def several(self) -> bool:
        """Whether an answer is a list. For whatever must spell, store or pass on one."""

    @property
    def headline(self) -> str:
        """The measure to give first: "accuracy" or "micro_f1"."""

    @property
    def output(self) -> type:
        """The capability that a model predicts with."""

    @property
    def withheld(self) -> tuple[type, ...]:
        """The capabilities that have no meaning here, whatever a model offers."""

    @property
    def needs_attribute(self) -> str:
        """Where a plugin may list its needs for this task, in place of `needs`."""

    @property
    def to_train(self) -> str:
        """What `can_train` asks for, to follow "training needs"."""

    @property
    def when_trainable(self) -> str:
        """The same as a clause, to follow "until"."""

    @property
    def while_untrainable(self) -> str:
        """Its opposite, as a clause."""

    @property
    def thresholds(self) -> tuple[float, ...] | None:
        """After `fitted_to`, the probability above which `decide` gives each class, if any."""

    def declare(self, given: object) -> list[Label] | None:
        """The classes from a user's `classes`, or None if they are open."""

    def parse(self, given: object, classes: list[Label] | None = None) -> list[Answer]:
        """A user's answers, checked. With `classes`, any other class is refused."""

    def columns(self, given: object, classes: list[Label] | None) -> list[Label] | None:
        """The classes, if a user's answers are an indicator matrix."""

    def parse_truth(self, given: object, classes: list[Label] | None) -> list[Answer]:
        """Answers to score against, which may have any class. `classes` name a matrix's columns."""

    def allows(self, count: int) -> bool:
        """Whether an answer may have that many classes."""

    def answer(self, present: Iterable[Label], unknown: Iterable[Label] = ()) -> Answer:
        """The inverse of `present_in` and `unknown_in`."""

    def present_in(self, answer: Answer) -> tuple[Label, ...]: ...

    def unknown_in(self, answer: Answer) -> frozenset[Label]:
        """The classes that nobody was asked about."""

    def renamed(self, answer: Answer, names: Mapping[Any, Label]) -> Answer:
        """With each class that `names` has replaced. Classes may merge."""

    def corrected(self, answer: Answer, name: Label) -> Answer:
        """What the answer would be if it were wrong about this class."""

    def shown(self, answer: Answer) -> Any:
        """As users see it: a class, or a list of them."""

    def predictions(self, answers: Sequence[Answer], classes: Array, *, as_matrix: bool) -> Any:
        """What `Classifier.predict` returns."""

    def classes_in(self, answers: Iterable[Answer]) -> list[Label]:
        """The classes that occur, sorted."""

    def can_train(self, answers: Iterable[Answer]) -> bool:
        """Whether a model can learn from these."""

    def targets(self, answers: Iterable[Answer], classes: Sequence[Label]) -> Array:
        """The answers as a model learns them, a row for each."""

    def indicators(self, answers: Iterable[Answer], classes: Sequence[Label]) -> Array:
        """Shape (answers, classes): 1, 0, or NaN for unknown. For anything counted by class."""

    def by_question(self, by_class: Array) -> Array:
        """Probabilities or indicators as (texts, questions, outcomes). Outcomes sum to one."""

    def by_class(self, by_question: Array) -> Array:
        """The inverse of `by_question`."""

    def checked_targets(self, given: Any, class_count: int) -> Array:
        """A plugin's own targets."""

    def varied(self, targets: Array) -> bool:
        """`can_train`, of targets."""

    def shares(self, targets: Array, class_count: int) -> Array:
        """The probabilities to give when no model can be trained."""

    def for_plugins(self, targets: Array) -> tuple[Array, Array | None]:
        """What a plugin sees as `y` and as `targets`."""

    def activate(self, scores: Array) -> Array:
        """Probabilities from raw scores of shape (texts, classes)."""

    def normalize(self, probabilities: Array) -> Array:
        """A model's probabilities without its rounding errors."""

    def fitted_to(self, model: object, class_count: int, who: str) -> Self:
        """This task, deciding with a trained model's thresholds. `Classifier.task_` is one."""

    def decide(self, probabilities: Array, classes: Sequence[Label]) -> list[Answer]:
        """The model's answer for each text."""

    def confidence(self, probabilities: Array) -> Array:
        """The probability of each answer that `decide` gives."""

    def vote(self, answers: Sequence[Answer]) -> Answer:
        """The one that stands, of several people's answers, oldest first."""

    def hits(self, truth: Iterable[Answer], predicted: Iterable[Answer]) -> list[bool]:
        """Which predictions count as right."""


ONE_OF: Task = OneOf()
ANY_OF: Task = AnyOf()
SCREENING: Task = OneOf(
    name="screening",
    model="screener",
    strategy="relevance",
    stopping=("recall",),
    classes=("relevant", "irrelevant"),
    has_audit=False,
    scores_all=True,
    sought="relevant",
    needs_consensus=True,
)
TASKS = {task.name: task for task in (ONE_OF, ANY_OF, SCREENING)}


def task_named(name: object) -> Task:
    if not (isinstance(name, str) and name in TASKS):
        raise InputError(f"there is no task {name!r}. {suggest(name, TASKS)}")
    return TASKS[name]
