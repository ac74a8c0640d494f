"""What a strategy sees."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from alkit._contracts.errors import PluginError
from alkit._contracts.inputs import is_whole
from alkit._learning.outputs import Labeled, ModelAccess, Outputs


class Pool(Outputs):
    """One round's candidates: distinct, unlabelled and shuffled. Picks are indices into it.

    Attributes:
        labeled: The labelled texts, with their `y` and the same accessors.
        rng: The only source of randomness that a strategy may use.
    """

    def __init__(
        self,
        texts: Sequence[str],
        access: ModelAccess,
        labeled: Labeled,
        rng: np.random.Generator,
        strategy_name: str,
    ) -> None:
        super().__init__(texts, access)
        self.labeled = labeled
        self.rng = rng
        self._strategy_name = strategy_name

    def top(self, scores: ArrayLike, n: int) -> list[int]:
        """Returns the indices of the highest scores, best first.

        Args:
            scores: A number for each candidate.
            n: How many to pick.

        Raises:
            AlkitError: There is not one score for each candidate, or one is NaN.
        """
        scores = np.asarray(scores, dtype=np.float64)
        if scores.shape != (len(self),):
            raise PluginError(
                f"{self._strategy_name} gave shape {scores.shape} to top. "
                f"Give one number for each of the {len(self)} candidates."
            )
        if np.isnan(scores).any():
            raise PluginError(
                f"{self._strategy_name} gave NaN scores to top. "
                "Look for a division by zero, or the logarithm of a zero probability."
            )
        return [int(index) for index in np.argsort(-scores, kind="stable")[:n]]


def checked_picks(picks: Any, n: int, size: int, who: str) -> list[int]:
    def fault(problem: str) -> PluginError:
        return PluginError(
            f"{who} {problem}. It must return {n} distinct indices from 0 to {size - 1}."
        )

    try:
        indices = list(picks)
    except TypeError:
        raise fault(f"returned {type(picks).__name__}") from None
    for index in indices:
        if not is_whole(index) or not 0 <= index < size:
            raise fault(f"picked {index}")
    if len(set(indices)) < len(indices):
        raise fault("picked a text more than once")
    if len(indices) != n:
        raise fault(f"made {len(indices)} picks")
    return [int(index) for index in indices]
