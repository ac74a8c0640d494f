"""A model with made-up outputs, which strategies and explainers are checked on."""

import re
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from alkit._contracts.capabilities import METHOD_OF, Array
from alkit._contracts.task import Task
from alkit._learning.access import ModelAccess
from alkit._learning.validation import Sentences

_WIDTH = 16
_SENTENCE = re.compile(r"\S[^.!?]*(?<=\S)[.!?]*")


@dataclass
class StandIn:
    """Each output is a function of the text and the seed.

    Attributes:
        only: The capabilities that it has. By default, all.
        tied: Give every text, class and sentence the same numbers.
        unseen: Classes whose probability is exactly zero.
        sentence_scale: Multiplies the sentences' scores, which are otherwise positive.
    """

    class_count: int = 3
    seed: int = 0
    only: Collection[Any] | None = None
    tied: bool = False
    unseen: tuple[int, ...] = ()
    sentence_scale: float = 1.0

    explainer = "contribution"

    def __post_init__(self) -> None:
        for capability, method in METHOD_OF.items():
            if self.only is not None and capability not in self.only:
                setattr(self, method, None)

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(f"class {index}" for index in range(self.class_count))

    def access(self, task: Task, *, trained: bool = True) -> ModelAccess:
        train = (lambda: self) if trained else None
        access = ModelAccess(
            self, train, self.classes, seed=self.seed, retrain=self._retrained, task=task
        )
        access.name = "this model"
        return access

    def probabilities(self, texts: Sequence[str]) -> Array:
        return self._distributions(texts, "probabilities")

    def marginals(self, texts: Sequence[str], purpose: str = "marginals") -> Array:
        chances = self._numbers(texts, purpose, self.class_count) ** 2
        chances[:, list(self.unseen)] = 0
        return chances

    def marginal_samples(self, texts: Sequence[str], *, passes: int, seed: int) -> Array:
        return np.stack([self.marginals(texts, f"pass {index}") for index in range(passes)], axis=1)

    def logits(self, texts: Sequence[str]) -> Array:
        return np.asarray(np.log(self._distributions(texts, "probabilities").clip(1e-12)))

    def embeddings(self, texts: Sequence[str]) -> Array:
        return self._numbers(texts, "embeddings", _WIDTH) - 0.5

    def features(self, texts: Sequence[str]) -> Array:
        return self._numbers(texts, "features", 2 * _WIDTH) - 0.5

    def dropout_samples(self, texts: Sequence[str], *, passes: int, seed: int) -> Array:
        noise = np.stack([self._distributions(texts, f"pass {index}") for index in range(passes)])
        samples: Array = (self._distributions(texts, "probabilities") + noise) / 2
        return samples

    def gradient_lengths(self, texts: Sequence[str], *, scope: str, squared: bool) -> Array:
        return self._numbers(texts, scope, 1)[:, 0]

    def explanations(self, texts: Sequence[str], **options: Any) -> Sentences:
        def score(sentence: str) -> float:
            return self.sentence_scale * float(self._numbers([sentence], "score", 1)[0, 0])

        return [[(*s.span(), score(s[0])) for s in _SENTENCE.finditer(text)] for text in texts]

    def _retrained(self, texts: list[str], y: Array, *rest: object) -> "StandIn":
        seen = y if y.ndim == 1 else np.nonzero(y == 1)[1]
        unseen = tuple(sorted(set(range(self.class_count)) - set(seen.tolist())))
        seed = zlib.crc32(repr((self.seed, texts, y.tolist(), rest)).encode())
        return replace(self, seed=seed, unseen=unseen)

    def _distributions(self, texts: Sequence[str], purpose: str) -> Array:
        odds = self._numbers(texts, purpose, self.class_count) ** 2
        odds[:, list(self.unseen)] = 0
        distributions: Array = odds / odds.sum(axis=1, keepdims=True)
        return distributions

    def _numbers(self, texts: Sequence[str], purpose: str, width: int) -> Array:
        if self.tied:
            return np.ones((len(texts), width), np.float32)
        keys = (zlib.crc32(f"{self.seed} {purpose} {text}".encode()) for text in texts)
        return np.array([np.random.default_rng(key).random(width) for key in keys], np.float32)
