"""From whatever a user gives as a model to one that suits the task."""

import inspect

from alkit._contracts.capabilities import offers
from alkit._contracts.errors import InputError
from alkit._contracts.kinds import GivenModel, Model
from alkit._contracts.task import Task
from alkit._learning.defaults import DEFAULT_MODEL, given_or
from alkit._learning.pipelines import pipeline_model
from alkit._plugins.needs import require_model
from alkit._plugins.registry import describe, resolve


def resolve_model(model: GivenModel, task: Task) -> Model:
    if hasattr(model, "get_params") and hasattr(model, "predict") and not isinstance(model, type):
        return pipeline_model(model, task)
    is_encoder = hasattr(model, "encode") and not isinstance(model, str)
    if is_encoder and not offers(model, task.output):
        raise InputError(
            f"{type(model).__name__} is an encoder, not a model. "
            f'Give model=alkit.make("model", "{DEFAULT_MODEL}", encoder=...).'
        )
    resolved: Model = resolve("model", given_or(model, task.model))
    require_model(resolved, task)
    try:
        inspect.signature(resolved.fit).bind("data")
    except TypeError:
        raise InputError(
            f"the fit method of {describe('model', resolved)} must take one alkit.TrainingData. "
            "Write fit(self, data), and read data.texts and data.y."
        ) from None
    return resolved
