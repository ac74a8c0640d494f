"""The paper's filters and tests. The unit is the participant."""

from collections.abc import Sequence
from dataclasses import dataclass

from scipy import stats

from alkit._study.file import Study


@dataclass(frozen=True)
class Filters:
    min_accuracy: float
    min_seconds: float
    max_seconds: float

    @property
    def reasons(self) -> list[str]:
        """Why someone is left out, in the order that it is checked."""
        return [
            "did not finish",
            f"accuracy under {self.min_accuracy:g}",
            f"under {self.min_seconds:g} s in all",
            f"over {self.max_seconds:g} s on one document",
        ]


@dataclass(frozen=True)
class Outcome:
    """One participant. `seconds` is by document, and `left_out` is the first reason that holds."""

    highlights: bool
    seconds: dict[int, float]
    accuracy: float
    left_out: str | None

    @property
    def total_seconds(self) -> float:
        return sum(self.seconds.values())


def outcomes(study: Study, filters: Filters) -> list[Outcome]:
    documents, found = study.design.documents, []
    for participant in study.participants.values():
        seconds = {answer.document: answer.seconds for answer in participant.answers}
        right = sum(a.label == documents[a.document].label for a in participant.answers)
        accuracy = right / len(documents)
        failed = [
            participant.next_document is not None,
            accuracy < filters.min_accuracy,
            sum(seconds.values()) < filters.min_seconds,
            max(seconds.values(), default=0) > filters.max_seconds,
        ]
        reason = filters.reasons[failed.index(True)] if any(failed) else None
        found.append(Outcome(participant.joined.highlights, seconds, accuracy, reason))
    return found


def mann_whitney(first: Sequence[float], second: Sequence[float]) -> tuple[float, float]:
    """The first sample's U, and the two-sided p."""
    if len({*first, *second}) == 1:
        return len(first) * len(second) / 2, 1.0
    # Accuracies tie often, and in small groups the normal approximation is then poor.
    small = min(len(first), len(second)) > 1 and len(first) + len(second) <= 14
    test = stats.mannwhitneyu(first, second, method=stats.PermutationMethod() if small else "auto")
    return float(test.statistic), float(test.pvalue)
