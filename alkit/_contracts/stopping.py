"""The contract of a stopping rule: `check(history)` takes snapshots and gives a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from alkit._contracts.capabilities import Label
from alkit._contracts.estimates import kappa, wilson_with_unknown, worth


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    """One round, as a stopping rule sees it. A history is a sequence of these, oldest first.

    Attributes:
        labels: How many texts have a label, those of the audit included.
        predictions: The model's classes for a fixed sample of the pool. Empty without a model.
            With several classes a text, each entry is hashable and iterates over its classes.
        audit_size: How many audit texts the model was tested on.
        audit_correct: How many of those it got right.
        population: How many unlabelled texts the audit speaks of, or 0 for no limit.
        audit_unknown: How many more audit texts have no answer, and could be right or wrong.
        untrained: How many of `labels` the model was not trained on, such as the audit's.
        answers: The label of each distinct text, in the order that they were first read. In a
            project, only the newest snapshot has these and the next three.
        picked: For each of `answers`, whether the strategy chose the text from all that are in the
            pool now. Not so if it was imported, found by hand, or read before texts were added.
        unlabeled: How many distinct texts have no label, or None if that is not known.
        skipped: How many of those a person passed over, or people disagree on.
        audit_f1: The audit's micro-F1, with all that is unanswered counted as wrong.
        audit_f1_worth: From how many texts an accuracy would be as precise as that.
    """

    labels: int
    predictions: Sequence[Any] = ()
    audit_size: int = 0
    audit_correct: int = 0
    population: int = 0
    audit_unknown: int = 0
    untrained: int = 0
    answers: Sequence[Label] = ()
    picked: Sequence[bool] = ()
    unlabeled: int | None = None
    skipped: int = 0
    audit_f1: float = 0.0
    audit_f1_worth: float = 0.0

    def interval(self) -> tuple[float, float]:
        """Returns the 95% Wilson interval of the accuracy; 0 to 1 without an audit."""
        each = worth(self.audit_size, self.population)
        counts = (self.audit_correct, self.audit_size, self.audit_unknown)
        return wilson_with_unknown(*(count * each for count in counts))

    def agreement(self, other: "Snapshot") -> float | None:
        """Returns Cohen's kappa between two rounds' predictions, or None where it is undefined.

        With several classes a text, it is pooled over the classes.

        Args:
            other: The round to compare with.
        """
        if len(self.predictions) != len(other.predictions):
            return None
        return kappa(self.predictions, other.predictions)


@dataclass(frozen=True)
class Verdict:
    """A stopping rule's answer, which is true when it says to stop.

    Attributes:
        stop: Whether to stop labelling.
        reason: One plain sentence for the person who decides.
    """

    stop: bool
    reason: str

    def __bool__(self) -> bool:
        return bool(self.stop)
