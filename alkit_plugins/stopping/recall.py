"""Stopping a review at a recall (Callaghan and Müller-Hansen, 2020), however often it is asked."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, NamedTuple

import numpy as np
from annotated_types import Ge, Le
from scipy.stats import hypergeom

from alkit import Snapshot, Verdict
from alkit_plugins._numeric.arrays import Array
from alkit_plugins.options import RELEVANT

_WINDOWS_FOR_FORECAST = 10


class _Windows(NamedTuple):
    """For each count of finds from 0, the longest run of latest picks that holds that many."""

    sizes: Array
    escapes: Array  # A record's chance of being missed by each, in random order.
    unread: int
    too_many: int  # The fewest unread relevant records that would miss the target.

    def p_values(self) -> Array:
        """The chance of so few finds in each window, had it been read in random order."""
        if self.too_many > self.unread:
            return np.zeros(len(self.sizes))
        finds = np.arange(len(self.sizes))
        # The pool of which the window is that share. It is the unread records and the window,
        # unless some were ruled out meanwhile.
        pool = self.sizes / np.maximum(1 - self.escapes, 1e-12)
        left = np.maximum(np.ceil(pool - 1e-3), self.unread + self.sizes)
        relevant = self.too_many + finds
        return np.asarray(hypergeom.cdf(finds, left, relevant, self.sizes))

    def after_irrelevant(self, count: int) -> "_Windows":
        sizes, unread = self.sizes[:_WINDOWS_FOR_FORECAST] + count, self.unread - count
        escapes = self.escapes[:_WINDOWS_FOR_FORECAST] * unread / self.unread
        return _Windows(sizes, escapes, unread, self.too_many)


@dataclass
class Recall:
    """Stop screening when a test shows that nearly all the relevant records are found.

    The test assumes that the strategy finds them no later than a random order would.

    Attributes:
        target: The share of the relevant records to find.
        confidence: The share of reviews, at least, that meet the target when told to stop.
    """

    target: Annotated[float, Ge(0.5), Le(1)] = 0.95
    confidence: Annotated[float, Ge(0.5), Le(0.999)] = 0.95

    version = 1

    def check(self, history: Sequence[Snapshot]) -> Verdict:
        if not history or history[-1].unlabeled is None:
            return Verdict(False, "No record has been read yet.")
        now = history[-1]
        if now.skipped:
            which = f"{now.skipped:,} skipped or disputed record{'s' * (now.skipped > 1)}"
            return Verdict(False, f"Decide the {which} first: these are often relevant.")
        if now.answers and not now.unlabeled:
            return Verdict(True, "Every record has been read.")
        if RELEVANT not in now.answers:
            return Verdict(
                False,
                f'No record is "{RELEVANT}" yet. Find one that you know of and label it, '
                "describe the review in a sentence, or read on.",
            )
        goal = f"at least {self.target * 100:g}% of the relevant records"
        windows, p = self._windows(now), f"p = {self.p_value(now):.2g}"
        # So few left are sooner read than argued about, and may have just been added.
        if windows.unread >= windows.too_many and self._passes(windows):
            sure = f"With {self.confidence * 100:g}% confidence"
            return Verdict(True, f"{sure}, {goal} are found ({p}).")
        more = range(1, windows.unread - windows.too_many + 1)
        at = bisect_left(more, True, key=lambda n: self._passes(windows.after_irrelevant(n)))
        if at == len(more):
            return Verdict(False, f"Read the last {windows.unread:,}: they are too few to test.")
        return Verdict(
            False,
            f"The test cannot yet show that {goal} are found ({p}); "
            f"it will if the next {more[at]:,} are all irrelevant.",
        )

    def p_value(self, snapshot: Snapshot) -> float:
        """The paper's: the least over all windows. It is too small to compare with 0.05."""
        return float(self._windows(snapshot).p_values().min())

    def _windows(self, snapshot: Snapshot) -> _Windows:
        relevant = np.array([answer == RELEVANT for answer in snapshot.answers], bool)
        picked, unread = np.array(snapshot.picked, bool), snapshot.unlabeled or 0
        latest_first, found = relevant[picked][::-1], int(relevant.sum())
        too_many = math.floor(found / Fraction(str(self.target))) + 1 - found
        sizes = np.append(np.flatnonzero(latest_first), len(latest_first))
        # Ruling out irrelevant records by hand shrinks the pool, but was no chance of a find.
        picked_from = unread + np.cumsum((picked | ~relevant)[::-1])[picked[::-1]]
        escapes = np.cumprod(np.r_[1, 1 - 1 / picked_from])
        return _Windows(sizes, escapes[sizes], unread, too_many)

    def _passes(self, windows: _Windows) -> bool:
        """Each window and each look is a chance to be lucky, so the cut-off is below the risk.

        There are more such chances when more records may be missed. Most of the risk is spent on
        windows with few finds, which is what a good ranking ends in. The constants come from
        simulating random order, the worst that the test allows; benchmarks/recall_stop checks them.
        """
        risk = 1 - self.confidence
        cut_off = risk / (1.5 + 0.3 * windows.too_many) * min(1, risk / 0.05) ** 0.15
        p_values = windows.p_values()
        return bool((p_values * np.arange(1, len(p_values) + 1) < cut_off).any())
