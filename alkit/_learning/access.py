"""A model as one round sees it."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from alkit._contracts.capabilities import (
    METHOD_OF,
    Array,
    Embeddings,
    Features,
    Label,
    Marginals,
    Probabilities,
    offers,
)
from alkit._contracts.errors import PluginError, WrongTaskError
from alkit._contracts.task import Task
from alkit._plugins.needs import in_words
from alkit._plugins.registry import describe

# Trains a fresh model on texts, their targets, a seed or None, and weights or None.
Retrain = Callable[[list[str], Array, int | None, Array | None], object]

_SMALLEST_SHARE = 1e-12  # Keeps the logit of a class with no label finite.


class Constant:
    """What can be predicted from labels of one class or none."""

    def __init__(self, shares: Array) -> None:
        self._shares = shares

    def probabilities(self, texts: Sequence[str]) -> Array:
        return np.tile(self._shares, (len(texts), 1))

    marginals = probabilities

    def logits(self, texts: Sequence[str]) -> Array:
        return np.asarray(np.log(self.probabilities(texts).clip(_SMALLEST_SHARE)))

    def dropout_samples(self, texts: Sequence[str], *, passes: int, seed: int) -> Array:
        return np.tile(self._shares, (passes, len(texts), 1))


class ModelAccess:
    """The model is trained at most once, and only if an output needs that.

    Without `train` there are too few classes to learn from, and a `constant` may answer instead.
    The `unoffered` output is given to whoever needs it, but not to a plugin that asks first.
    `explained` is the class that explanations are about, if not each text's predicted one.
    """

    def __init__(
        self,
        untrained: object,
        train: Callable[[], object] | None,
        classes: Sequence[Label],
        *,
        task: Task,
        needs: Sequence[type] = (),
        seed: int = 0,
        any_text: str = "text",
        retrain: Retrain | None = None,
        constant: Constant | None = None,
        unoffered: type | None = None,
    ) -> None:
        self.untrained, self.train, self.classes = untrained, train, tuple(classes)
        self.seed, self.name, self.any_text = seed, describe("model", untrained), any_text
        self._needs, self._retrain, self._constant = needs, retrain, constant
        self._unoffered, self.task = unoffered, task
        self.explained: int | None = None
        self.joint = (
            train is not None
            and {Probabilities, Embeddings} <= set(needs).difference(task.withheld)
            and callable(getattr(untrained, "probabilities_and_embeddings", None))
        )

    def offers(self, capability: type) -> bool:
        return capability is not self._unoffered and self._can_give(capability)

    def _can_give(self, capability: type) -> bool:
        ready = capability is Features or self.train or offers(self._constant, capability)
        has = offers(self.untrained, capability) and capability not in self.task.withheld
        return bool(ready) and has

    def model_for(self, capability: type) -> Any:
        if not self._can_give(capability):
            raise self._refusal(capability)
        if capability is Features:
            return self.untrained
        return self.train() if self.train else self._constant

    def refitted(
        self, texts: list[str], y: Array, seed: int | None, weights: Array | None
    ) -> "ModelAccess":
        if self._retrain is None:
            raise PluginError(f"{self.name} cannot be trained again here. Do without refit.")
        counted = y if weights is None else y[weights > 0]
        learnable = self.task.varied(counted)
        return ModelAccess(
            self.untrained,
            cache(partial(self._retrain, texts, y, seed, weights)) if learnable else None,
            self.classes,
            needs=self._needs,
            seed=self.seed,
            any_text=self.any_text,
            retrain=self._retrain,
            constant=None if learnable else Constant(self.task.shares(counted, len(self.classes))),
            unoffered=self._unoffered,
            task=self.task,
        )

    def _refusal(self, capability: type) -> PluginError:
        if capability in self.task.withheld:
            if capability is not Marginals:
                return WrongTaskError(f"asked for {in_words([capability])}")
            return PluginError(
                f'a plugin asked for marginals, which the task "{self.task.name}" does not have. '
                "Ask offers(alkit.Marginals) first."
            )
        name = f"{'alkit.' if capability in METHOD_OF else ''}{capability.__name__}"
        when, fix = "", f"Add {name} to the plugin's needs."
        if offers(self.untrained, capability):
            when = f" before {self.task.when_trainable}"
            if self._constant:
                when, fix = " after a refit on one class", f"Ask offers({name}) first."
        return PluginError(
            f"a plugin asked for {in_words([capability])}, which {self.name} cannot give{when}."
            f" {fix}"
        )
