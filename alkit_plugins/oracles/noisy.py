"""An oracle with uniform label noise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.random import Generator

from alkit_plugins.options import Share


@dataclass
class Noisy:
    """Sometimes answer with one of the other classes, each as likely as the next.

    Attributes:
        rate: The chance of a wrong answer. A higher rate keeps a lower one's mistakes.
    """

    rate: Share = 0.1

    version = 1

    def answer(self, row: Mapping[str, Any], classes: Sequence[Any], rng: Generator) -> Any:
        if rng.random() >= self.rate:
            return row["label"]
        others = [name for name in classes if name != row["label"]]
        return others[rng.integers(len(others))]
