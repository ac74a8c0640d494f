"""Stopping after a number of labels."""

from collections.abc import Sequence
from dataclasses import dataclass

from alkit import Snapshot, Verdict
from alkit_plugins.options import Count


@dataclass
class Budget:
    """Stop when the labels are spent.

    Attributes:
        labels: How many texts to label, those of the audit included.
    """

    labels: Count = 1000

    version = 1
    is_budget = True  # It makes no claim about the model, so nothing holds its verdict back.

    def check(self, history: Sequence[Snapshot]) -> Verdict:
        spent = history[-1].labels if history else 0
        return Verdict(spent >= self.labels, f"{spent:,} of {self.labels:,} labels are spent.")
