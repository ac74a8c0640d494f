"""Training a fresh copy of a model."""

import copy
import warnings
from collections.abc import Sequence
from typing import Any

from alkit._contracts.capabilities import TrainingData
from alkit._contracts.errors import AlkitWarning, naming
from alkit._contracts.kinds import Model
from alkit._learning.seeds import stream
from alkit._plugins.open_options import suited
from alkit._plugins.registry import describe

UNLABELED_SAMPLE = 1_000


class UnweightedWarning(AlkitWarning):
    """The model was given weights, and never read them."""


class _Watched(TrainingData):
    """Notes whether the weights are read, since a model that is older than them ignores them."""

    weights_read = False

    def __getattribute__(self, name: str) -> Any:
        if name == "sample_weight":
            object.__setattr__(self, "weights_read", True)
        return super().__getattribute__(name)


def trained(untrained: Model, data: TrainingData) -> Model:
    texts = [*data.texts, *data.unlabeled] or _in_words(data)
    model, _ = suited(copy.deepcopy(untrained), len(texts), lambda at: [texts[i] for i in at])
    with naming(describe("model", model)):
        if data.sample_weight is None:
            model.fit(data)
            return model
        model.fit(watched := _Watched(**vars(data)))
    if not watched.weights_read:
        warnings.warn(
            f"{describe('model', model)} never reads data.sample_weight, so every text counted "
            "once. Use a model that does, or leave the weights out.",
            UnweightedWarning,
            stacklevel=4,
        )
    return model


def _in_words(data: TrainingData) -> list[str]:
    return [*map(str, data.classes), *filter(None, data.descriptions or ())]


def most_unlabeled(model: object) -> int | None:
    return None if getattr(model, "reads_whole_pool", False) else UNLABELED_SAMPLE


def unlabeled_sample(texts: Sequence[str], seed: int, most: int | None) -> Sequence[str]:
    if most is None or len(texts) <= most:
        return texts
    chosen = stream(seed, "unlabeled").choice(len(texts), most, replace=False)
    return [texts[position] for position in chosen]
