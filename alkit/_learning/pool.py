"""What a strategy sees."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from alkit._contracts.errors import InputError, PluginError
from alkit._contracts.inputs import as_texts, as_weights, check_paired, is_whole
from alkit._learning.access import ModelAccess
from alkit._learning.outputs import Labeled, Outputs, ReadFields, answers_of
from alkit._learning.seeds import checked_seed


class Pool(Outputs):
    """One round's candidates: distinct, unlabelled and shuffled. Picks are indices into it.

    Attributes:
        labeled: The labelled texts, with the same accessors. Its `y` has their classes (in a
            multi-label task, its `targets`), and its `batches` says which batch brought each.
        rng: The only source of randomness that a strategy may use.
    """

    def __init__(
        self,
        texts: Sequence[str],
        access: ModelAccess,
        labeled: Labeled,
        rng: np.random.Generator,
        strategy_name: str,
        fields: ReadFields | None = None,
    ) -> None:
        super().__init__(texts, access, fields)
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

    def refit(
        self,
        texts: Iterable[str],
        y: ArrayLike,
        seed: int | None = None,
        *,
        sample_weight: ArrayLike | None = None,
    ) -> "Pool":
        """Returns this pool, and its `labeled`, under a fresh model that is trained on other data.

        The round's own model is left alone. With one class in `y` nothing is trained: that class
        is certain, and outputs that need training, such as embeddings, are not offered.

        Args:
            texts: Any texts. They may repeat.
            y: Each text's class, as an index into `classes`. In a multi-label task, a matrix
                like `labeled.targets`.
            seed: The new model's. By default, the one that the round's own model has.
            sample_weight: How much each text counts.

        Raises:
            AlkitError: The texts, the classes and the weights do not pair up, or one is not valid.
        """
        try:
            words = as_texts(texts)
            targets = self._access.task.checked_targets(y, len(self.classes))
            check_paired(words, targets, "texts")
            weights = as_weights(sample_weight, len(words))
            seed = None if seed is None else checked_seed(seed) % 2**31
        except InputError as error:
            raise PluginError(f"{self._strategy_name} misused refit: {error}") from None
        access, old = self._access.refitted(words, targets, seed, weights), self.labeled
        labeled = Labeled(old.texts, answers_of(old), access, old.batches, lambda: old.fields)
        return Pool(self.texts, access, labeled, self.rng, self._strategy_name, lambda: self.fields)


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
