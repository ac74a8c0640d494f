"""For a model that is not one network, and so is exported as a student that imitates it."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from alkit_plugins._numeric.arrays import Array, softmax
from alkit_plugins._torch import checkpoints, sources
from alkit_plugins._vectors.any_encoder import AnyEncoder
from alkit_plugins._vectors.choosing import is_english

ENGLISH_STUDENT = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_STUDENT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_ENGLISH_LAYERS = 4  # With all six, it is only three times as fast as its teacher.
_SMALL_WIDTH = 384
_TEXTS_FOR_LANGUAGE = 300
_LEAST = 1e-7  # Smaller probabilities all mean "never".


class Distilled:
    """A trained student, as a model that can predict and be exported."""

    def __init__(self, checkpoint: str, layers: int | None = None) -> None:
        from alkit_plugins._torch.student import Student

        self.checkpoint, self.network = sources.pinned(checkpoint), Student(checkpoint, layers)

    def probabilities(self, texts: Sequence[str]) -> Array:
        return softmax(self.network.logits(texts))

    def marginals(self, texts: Sequence[str]) -> Array:
        return np.asarray(np.exp(-np.logaddexp(0, -self.network.logits(texts))))

    def save_pretrained(self, folder: Path) -> None:
        self.network.save_pretrained(folder)


class Distillable(AnyEncoder):
    def distill(
        self,
        texts: Sequence[str],
        teacher: Callable[[list[str]], Array],
        *,
        student: str | None,
        several: bool,
        seed: int,
    ) -> Distilled:
        """`teacher` gives probabilities, which with `several` are each class's own."""

        def logits(some: list[str]) -> Array:
            p = teacher(some).clip(_LEAST, 1 - _LEAST)
            return np.asarray(np.log(p / (1 - p) if several else p))

        distilled = Distilled(student) if student else self._student_for(texts)
        distilled.network.learn(texts, logits, seed, sets=several)
        return distilled

    def _student_for(self, texts: Sequence[str]) -> Distilled:
        """An encoder that is already small suits the texts, and needs no download."""
        from alkit_plugins._torch.stock import FAMILIES

        if not self.plugin:
            family = json.loads(sources.config_file(self.checkpoint).read_bytes()).get("model_type")
            if family in FAMILIES and checkpoints.shape(self.checkpoint)[1] <= _SMALL_WIDTH:
                return Distilled(self.checkpoint)
        sample = texts[:: max(1, len(texts) // _TEXTS_FOR_LANGUAGE)]
        if is_english(sample):
            return Distilled(ENGLISH_STUDENT, _ENGLISH_LAYERS)
        return Distilled(MULTILINGUAL_STUDENT)
