"""Stopping at an accuracy that the audit supports."""

from collections.abc import Sequence
from dataclasses import dataclass

from alkit import Snapshot, Verdict
from alkit_plugins.options import Share


@dataclass
class Target:
    """Stop when the whole 95% interval of the accuracy reaches a target.

    Attributes:
        accuracy: The accuracy that is good enough.
    """

    accuracy: Share = 0.9

    version = 1

    def check(self, history: Sequence[Snapshot]) -> Verdict:
        if not history or not history[-1].audit_size:
            return Verdict(False, "There are no audit labels to measure the accuracy with.")
        low, high = history[-1].interval()
        goal = f"the target of {self.accuracy:.1%}"
        if low >= self.accuracy:
            return Verdict(True, f"The accuracy is at least {low:.1%}, which meets {goal}.")
        if high < self.accuracy:
            return Verdict(False, f"The accuracy is at most {high:.1%}, short of {goal}.")
        return Verdict(False, f"The audit cannot tell yet whether the accuracy meets {goal}.")
