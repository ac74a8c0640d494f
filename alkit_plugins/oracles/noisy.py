"""An oracle with uniform label noise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.random import Generator

from alkit_plugins.options import Share


@dataclass
class Noisy:
    """Sometimes answer with one of the other classes, each as likely as the next.

    A wrong list lacks one of its classes or has one more, each half of the time.

    Attributes:
        rate: The chance of a wrong answer. A higher rate keeps a lower one's mistakes.
    """

    rate: Share = 0.1

    version = 1

    def answer(self, row: Mapping[str, Any], classes: Sequence[Any], rng: Generator) -> Any:
        if rng.random() >= self.rate:
            return row["label"]
        if isinstance(row["label"], list):
            return _with_one_wrong(row["label"], classes, rng)
        others = [name for name in classes if name != row["label"]]
        return others[rng.integers(len(others))]


def _with_one_wrong(present: list[Any], classes: Sequence[Any], rng: Generator) -> list[Any]:
    absent = [name for name in classes if name not in present]
    if present and (not absent or rng.random() < 0.5):
        dropped = present[rng.integers(len(present))]
        return [name for name in present if name != dropped]
    return [*present, absent[rng.integers(len(absent))]]
