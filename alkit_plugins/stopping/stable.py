"""Stopping when the predictions have settled."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from alkit import Snapshot, Verdict
from alkit_plugins.options import Count, Share


@dataclass
class Stable:
    """Stop when more labels no longer change the predictions. Stable does not mean accurate.

    Attributes:
        kappa: The mean agreement between consecutive models that counts as stable.
        window: How many pairs of models that mean is taken over.
        step: The fewest training labels between a pair's models. Closer ones agree trivially.
    """

    kappa: Share = 0.99
    window: Count = 3
    step: Count = 20

    version = 2

    def check(self, history: Sequence[Snapshot]) -> Verdict:
        compared: list[Snapshot] = []
        for snapshot in reversed(history):
            if not snapshot.predictions or len(compared) > self.window:
                break
            if not compared or _trained(compared[-1]) - _trained(snapshot) >= self.step:
                compared.append(snapshot)
        if len(compared) <= self.window:
            return Verdict(False, "There are too few rounds to tell if the predictions settle.")
        if any(len(set(snapshot.predictions)) < 2 for snapshot in compared):
            return Verdict(False, "A recent model gave every text the same class.")
        mean = fmean(newer.agreement(older) or 0.0 for newer, older in pairwise(compared))
        if mean >= self.kappa:
            return Verdict(True, f"New labels hardly change the predictions (kappa {mean:.3f}).")
        return Verdict(
            False,
            f"New labels still change the predictions "
            f"(agreement {mean:.3f}, where {self.kappa} is needed).",
        )


def _trained(snapshot: Snapshot) -> int:
    return snapshot.labels - snapshot.untrained
