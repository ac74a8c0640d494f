"""Stopping at an accuracy that the audit supports."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from alkit import Snapshot, Verdict
from alkit_plugins._numeric.arrays import Array
from alkit_plugins.options import Share

RISK = 0.05


@dataclass
class Target:
    """Stop when the audit shows that the accuracy meets a target, however often it is asked.

    A rule that looks after every round has many chances to be lucky: as the audit grows, and as the
    model changes. So it must pass a test for each, and an unanswered audit text counts as wrong.

    Attributes:
        accuracy: The accuracy that is good enough.
    """

    accuracy: Share = 0.9

    version = 2

    def check(self, history: Sequence[Snapshot]) -> Verdict:
        if not history or not history[-1].audit_size:
            return Verdict(False, "There are no audit labels to measure the accuracy with.")
        goal, high = f"the target of {self.accuracy:.1%}", history[-1].interval()[1]
        if high < self.accuracy:
            return Verdict(False, f"The accuracy is at most {high:.1%}, short of {goal}.")
        if not self.accuracy:
            return Verdict(True, f"Any accuracy meets {goal}.")
        if is_shown(self.accuracy, history[-1].audit_correct, list(map(_size, history))):
            return Verdict(True, f"The audit shows that the accuracy meets {goal}.")
        return Verdict(False, f"It takes more audit labels to tell if the accuracy meets {goal}.")


def is_shown(target: float, right: float, sizes: Sequence[float]) -> bool:
    """Whether so many right, at the last of these looks, show that a share meets the target."""
    if not _holds_as_the_audit_grows(target, right, sizes[-1]):
        return False
    # A look counts from when even a flawless audit could have passed.
    looks = max(1, int(_holds_as_the_audit_grows(target, np.array(sizes), np.array(sizes)).sum()))
    allowance = RISK * (looks**-0.5 - (looks + 1) ** -0.5)  # These add up to the risk.
    return bool(special.betainc(right, sizes[-1] - right + 1, target) <= allowance)


def _holds_as_the_audit_grows(target: float, right: Array | float, size: Array | float) -> Array:
    """The likelihood ratio, averaged over shares above the target, reaches 1 / risk.

    By Ville's inequality, a model below the target ever gets there with at most that risk.
    """
    wrong = size - right
    with np.errstate(divide="ignore", invalid="ignore"):
        above = special.betaln(right + 1, wrong + 1) - np.log1p(-target)
        above += np.log(special.betainc(wrong + 1, right + 1, 1 - target))
        at_target = special.xlogy(right, target) + special.xlog1py(wrong, -target)
        return np.asarray(above - at_target >= -np.log(RISK))


def _size(snapshot: Snapshot) -> int:
    return snapshot.audit_size + snapshot.audit_unknown
