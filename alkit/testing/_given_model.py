"""A real model in the stand-in's place, for a plugin that needs a capability of its own."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from alkit._contracts.capabilities import Array, TrainingData, lacking, method_of
from alkit._contracts.errors import AlkitError
from alkit._contracts.kinds import GivenModel
from alkit._contracts.task import Task
from alkit._learning.access import ModelAccess
from alkit._learning.given_model import resolve_model
from alkit._learning.training import trained
from alkit._plugins.registry import describe, registry
from alkit.testing._stand_in import StandIn
from alkit.testing._tasks import targets_in
from alkit.testing._texts import TEXTS


class RealModel:
    """Trained once for each set of labels and seed, however many checks use it."""

    def __init__(self, given: GivenModel, task: Task) -> None:
        self._given, self.untrained = given, resolve_model(given, task)
        self._trained: dict[object, object] = {}

    def access(self, task: Task, like: StandIn, y: Sequence[int]) -> ModelAccess:
        """With the stand-in's classes, seed and capabilities."""
        retrain, key = partial(self._train, task, like), (task, like.class_count, like.seed, *y)

        def train() -> object:
            if key not in self._trained:
                targets = targets_in(task, y, like.class_count)
                self._trained[key] = retrain(list(TEXTS[: len(y)]), targets, None, None)
            return self._trained[key]

        shown = self.untrained if like.only is None else _Only(self.untrained, like.only)
        learnable = len(set(y)) > 1
        access = ModelAccess(
            shown,
            train if learnable else None,
            like.classes,
            seed=like.seed,
            retrain=retrain,
            task=task,
        )
        access.name = describe("model", self.untrained)
        return access

    def _train(
        self,
        task: Task,
        like: StandIn,
        texts: list[str],
        y: Array,
        seed: int | None,
        weights: Array | None,
    ) -> object:
        seed = like.seed if seed is None else seed
        y, targets = task.for_plugins(y)
        data = TrainingData(texts, y, like.classes, seed, TEXTS[30:], weights, targets=targets)
        return trained(resolve_model(self._given, task), data)


class _Only:
    def __init__(self, model: object, capabilities: Collection[Any]) -> None:
        for name in ("explainer", *map(method_of, capabilities)):
            setattr(self, str(name), getattr(model, str(name), None))


def registered_with(task: Task, needs: Collection[Any]) -> str | None:
    """A model that gives all of these. The latest come first, since those are the user's own."""
    for name in reversed(registry().names("model")):
        try:
            if not lacking(resolve_model(name, task), needs):
                return name
        except AlkitError:  # It needs options, or something that is not installed.
            continue
    return None
