"""The one place where a built-in model's logits become probabilities."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

from alkit_plugins._numeric.arrays import Array, softmax

_THRESHOLDS = "thresholds.npz"
_TINY = np.finfo(np.float32).tiny


class LogitModel:
    """A subclass gives `logits`, and passes any others that it computes through `activate`.

    Attributes:
        thresholds: Set by a multi-label fit, after which each class has its own probability.
    """

    thresholds: Array | None = None

    def logits(self, texts: Sequence[str]) -> Array:
        raise NotImplementedError

    def activate(self, logits: Array) -> Array:
        """The classes are on the last axis."""
        if self.thresholds is None:
            return softmax(logits)
        return np.asarray(expit(logits, dtype=np.float64))

    def deactivate(self, probabilities: Array) -> Array:
        """Logits that `activate` turns into these."""
        if self.thresholds is None:
            return np.asarray(np.log(np.maximum(probabilities, _TINY)))
        return np.asarray(logit(probabilities.clip(_TINY, 1 - 1e-12)))

    def probabilities(self, texts: Sequence[str]) -> Array:
        return self.activate(self.logits(texts))

    def foremost(self, probabilities: Array) -> Array:
        """Each text's likeliest class, of those that it is given if there are any."""
        given = 0 if self.thresholds is None else probabilities > self.thresholds
        return np.asarray((probabilities + given).argmax(axis=1))

    def save_thresholds(self, folder: Path) -> None:
        if self.thresholds is not None:
            np.savez(folder / _THRESHOLDS, thresholds=self.thresholds)

    def load_thresholds(self, folder: Path) -> None:
        self.thresholds = None
        if (folder / _THRESHOLDS).exists():
            with np.load(folder / _THRESHOLDS) as saved:
                self.thresholds = saved["thresholds"]


class MultiLabel(LogitModel):
    """Marks a model whose `fit` also learns from `data.targets`, and then sets `thresholds`."""

    def dropout_samples(self, texts: Sequence[str], *, passes: int, seed: int) -> Array:
        raise NotImplementedError

    def marginals(self, texts: Sequence[str]) -> Array:
        return self.probabilities(texts)

    def marginal_samples(self, texts: Sequence[str], *, passes: int, seed: int) -> Array:
        return self.dropout_samples(texts, passes=passes, seed=seed).swapaxes(0, 1)
