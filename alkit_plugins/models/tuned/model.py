"""`fusion` and a tuned copy of its encoder, whose logits are averaged.

Torch is imported only to train or load, since setting up a project needs none.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import logsumexp

from alkit import TrainingData
from alkit_plugins._numeric.arrays import Array
from alkit_plugins.models.linear.fusion import Fusion
from alkit_plugins.models.weighting import weighted
from alkit_plugins.options import Count, MaxLength, Positive

if TYPE_CHECKING:
    from alkit_plugins.models.tuned.tuning import TunedEncoder

_FILE = "tuned.json"
_SHARE = 0.5
_FEWEST_TO_TUNE_ON = 4


@dataclass
class Tuned(Fusion):
    """`fusion`, joined by a copy of its encoder that is tuned on the labels. It takes minutes.

    Attributes:
        max_length: Tokens of each text that the tuned copy reads. `fusion` reads them all.
    """

    calibrate: bool = False  # The correction was measured on the frozen half alone.
    epochs: Count = 3
    learning_rate: Positive = 2e-3
    batch_size: Count = 16
    max_length: MaxLength = 256

    # It would speak of the frozen half alone.
    gradient_lengths = None  # type: ignore[assignment]

    def fit(self, data: TrainingData) -> None:
        super().fit(data)
        data, trust = weighted(data)
        if data.targets is not None:
            self._tune_for_several(data, data.targets, trust)
            return
        labeled, y = np.unique(data.y, return_inverse=True)
        # With class names, `fusion` can start before there is anything to tune on.
        self.tuned_classes = labeled if len(labeled) > 1 else labeled[:0]
        if len(self.tuned_classes):
            self.tuned = self._untuned()
            self.tuned.tune(data.texts, y, trust, data.seed)

    def logits(self, texts: Sequence[str]) -> Array:
        return self._joined(super().logits(texts), texts)

    def embeddings(self, texts: Sequence[str]) -> Array:
        return self.probabilities_and_embeddings(texts)[1]

    def probabilities_and_embeddings(self, texts: Sequence[str]) -> tuple[Array, Array]:
        if not len(self.tuned_classes):
            return super().probabilities_and_embeddings(texts)
        tuned, vectors = self.tuned.logits_and_embeddings(texts)
        return self.activate(self._blend(super().logits(texts), tuned)), vectors

    def dropout_samples(self, texts: Sequence[str], *, passes: int, seed: int) -> Array:
        samples = super().dropout_samples(texts, passes=passes, seed=seed)
        return self.activate(self._joined(self.deactivate(samples), texts))

    def shared_dropout(self, texts: Sequence[str], *, passes: int, seed: int) -> Array:
        samples = super().shared_dropout(texts, passes=passes, seed=seed).swapaxes(0, 1)
        return self.activate(self._joined(self.deactivate(samples), texts)).swapaxes(0, 1)

    def baseline(self) -> Array:
        frozen = super().baseline()
        return self._blend(frozen, self.tuned.baseline()) if len(self.tuned_classes) else frozen

    def save(self, folder: Path) -> None:
        super().save(folder)
        (folder / _FILE).write_text(json.dumps(self.tuned_classes.tolist()), encoding="utf-8")
        if len(self.tuned_classes):
            self.tuned.save(folder)

    def load(self, folder: Path) -> None:
        super().load(folder)
        self.tuned_classes = np.array(json.loads((folder / _FILE).read_bytes()), int)
        if len(self.tuned_classes):
            self.tuned = self._untuned()
            self.tuned.load(folder)

    def _tune_for_several(self, data: TrainingData, targets: Array, trust: Array) -> None:
        """The tuned half knows no names, so `fusion` alone keeps the rarest classes."""
        fewest = np.minimum((targets == 1).sum(axis=0), (targets == 0).sum(axis=0))
        self.tuned_classes = np.flatnonzero(fewest >= _FEWEST_TO_TUNE_ON)
        if len(self.tuned_classes):
            classes = [data.classes[index] for index in self.tuned_classes.tolist()]
            part = replace(
                data, classes=classes, targets=targets[:, self.tuned_classes], unlabeled=()
            )
            self.tuned = self._untuned()
            self.tuned.tune_for_several(part, trust)

    def _blend(self, frozen: Array, tuned: Array) -> Array:
        if self.thresholds is None:
            return blend(frozen, tuned, self.tuned_classes)
        blended = frozen.copy()
        blended[..., self.tuned_classes] += _SHARE * (tuned - frozen[..., self.tuned_classes])
        return blended

    def _untuned(self) -> "TunedEncoder":
        from alkit_plugins.models.tuned.tuning import TunedEncoder

        return TunedEncoder(
            self.checkpoint, self.epochs, self.learning_rate, self.batch_size, self.max_length
        )

    def _joined(self, frozen: Array, texts: Sequence[str]) -> Array:
        if not len(self.tuned_classes):
            return frozen
        return self._blend(frozen, self.tuned.logits(texts))


def blend(frozen: Array, tuned: Array, classes: Array) -> Array:
    """The mean logits of these classes. Any other class keeps the probability that it had."""
    mean = (1 - _SHARE) * frozen[..., classes] + _SHARE * tuned
    before, after = (logsumexp(each, -1, keepdims=True) for each in (frozen[..., classes], mean))
    blended = frozen.copy()
    blended[..., classes] = mean + before - after
    return blended
