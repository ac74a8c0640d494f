"""What a classifier was trained from, as far as exporting it needs to know."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

MOST_UNLABELED = 30_000  # More than a student reads.
Figures = dict[str, Any]


@dataclass(frozen=True)
class Origin:
    """It is never saved, but for the counts.

    Attributes:
        label_count: None if an older alkit saved the classifier.
        machine_count: How many more texts it learnt from, which only a machine had labelled.
        unlabeled: Gives the pool's other texts, and none of the audit's.
        audit: Scores any classifier of these classes.
    """

    label_count: int | None
    machine_count: int = 0
    labeled: Sequence[str] = ()
    unlabeled: Callable[[], Sequence[str]] = tuple
    audit: Callable[[Any], Figures | None] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """A pool has no place in a user's pickle of a classifier."""
        return Origin, (self.label_count, self.machine_count)

    def __deepcopy__(self, memo: object) -> Self:
        return self
