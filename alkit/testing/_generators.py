"""Watching the global random generators of Python, NumPy and torch."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

# Not a seed that a plugin would choose, or seeding with it would go unseen.
_SEED = 1_618_033_988


class _Generator(NamedTuple):
    get: Callable[[], Any]
    set: Callable[[Any], Any]
    seed: Callable[[int], Any]


@contextmanager
def restored() -> Iterator[None]:
    """Undo whatever the block does to the generators."""
    states = [(generator, generator.get()) for generator in _generators().values()]
    try:
        yield
    finally:
        for generator, state in states:
            generator.set(state)


def reseed(offset: int) -> None:
    for generator in _generators().values():
        generator.seed(_SEED + offset)


def touched_by(work: Callable[[], object]) -> str:
    """The names of the generators that the work draws from or seeds; empty if there are none."""
    module_count = len(sys.modules)
    touched = _touched_once(work)
    if len(sys.modules) > module_count:  # An import may draw, or bring in torch's generator.
        touched = _touched_once(work)
    return " and ".join(touched)


def _touched_once(work: Callable[[], object]) -> list[str]:
    reseed(0)
    generators = _generators()
    before = {name: _comparable(each.get()) for name, each in generators.items()}
    work()
    return [name for name, each in generators.items() if _comparable(each.get()) != before[name]]


def _generators() -> dict[str, _Generator]:
    generators = {
        "random": _Generator(random.getstate, random.setstate, random.seed),
        "numpy.random": _Generator(np.random.get_state, np.random.set_state, np.random.seed),
    }
    if torch := sys.modules.get("torch"):  # A plugin that does without torch need not wait for it.
        cpu = torch.default_generator
        generators["torch"] = _Generator(cpu.get_state, cpu.set_state, cpu.manual_seed)
    return generators


def _comparable(state: Any) -> list[Any]:
    parts = state if isinstance(state, tuple) else (state,)
    return [part.tolist() if hasattr(part, "tolist") else part for part in parts]
