"""Stopping at a micro-F1 that the audit supports."""

from collections.abc import Sequence
from dataclasses import dataclass

from alkit import Snapshot, Verdict
from alkit_plugins.options import Share
from alkit_plugins.stopping.target import is_shown


@dataclass
class TargetF1:
    """Stop when the audit shows that the micro-F1 meets a target, however often it is asked.

    This is `target`'s test, on as many hits and misses as would be equally precise.

    Attributes:
        micro: The micro-F1 that is good enough.
    """

    micro: Share = 0.8

    def check(self, history: Sequence[Snapshot]) -> Verdict:
        if not history or not history[-1].audit_f1_worth:
            return Verdict(False, "There are no audit labels to measure the micro-F1 with.")
        sizes, f1 = [each.audit_f1_worth for each in history], history[-1].audit_f1
        goal = f"the target of {self.micro:.1%}"
        if not self.micro or is_shown(self.micro, f1 * sizes[-1], sizes):
            return Verdict(True, f"The audit shows that the micro-F1 meets {goal}.")
        if f1 < self.micro and not history[-1].audit_unknown:
            return Verdict(False, f"The micro-F1 is about {f1:.1%}, short of {goal}.")
        return Verdict(False, f"It takes more audit labels to tell if the micro-F1 meets {goal}.")
