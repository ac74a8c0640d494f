"""Options that a model leaves open until it has seen some of the texts, such as its encoder.

It takes part through an optional method, `choose_options(texts)`, which sets them and returns them.
"""

import copy
import random
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from alkit._plugins.registry import spec_of

_SAMPLE = 300
_Model = TypeVar("_Model")


def suited(
    model: _Model, size: int, texts_at: Callable[[list[int]], list[str]]
) -> tuple[_Model, dict[str, Any]]:
    """The model or a copy, with what it chose for a pool of this size. No seed has a say."""
    if not (size and hasattr(model, "choose_options")):
        return model, {}
    chooser: Any = copy.copy(model)
    sample = texts_at(random.Random(0).sample(range(size), min(size, _SAMPLE)))
    if not (options := chooser.choose_options(sample)):
        return model, {}
    if spec := spec_of(model):
        chooser.alkit_spec = replace(spec, options=spec.options | options)
    return chooser, options
