"""Every output of a torch model, written once."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_model, save_model

from alkit import progress
from alkit_plugins._numeric.arrays import Array, softmax
from alkit_plugins._torch import hardware
from alkit_plugins._torch.batching import TokenBudget
from alkit_plugins._torch.gradients import expected_lengths
from alkit_plugins._torch.network import Network, Pass

_TEXTS_IN_MEMORY = 4096
_WORTH_PREPARING = 200
WEIGHTS = "weights.safetensors"


class NeuralModel:
    """A subclass turns texts into items, and sets `network` in `fit` and `load`."""

    network: Network

    def prepare(self, texts: Sequence[str]) -> Sequence[Any]:
        raise NotImplementedError

    def probabilities(self, texts: Sequence[str]) -> Array:
        return self.probabilities_and_embeddings(texts)[0]

    def embeddings(self, texts: Sequence[str]) -> Array:
        return self.probabilities_and_embeddings(texts)[1]

    @torch.no_grad()
    def probabilities_and_embeddings(self, texts: Sequence[str]) -> tuple[Array, Array]:
        forward = self._forward_for(len(texts))

        def both(items: list[Any]) -> Array:
            logits, embeddings, _ = forward(items)
            return torch.cat([logits.float(), embeddings.float()], dim=1).cpu().numpy()

        with hardware.autocast():
            rows = self.collect("Scoring", texts, both)
        class_count = self.network.head.out_features
        return softmax(rows[:, :class_count]), np.ascontiguousarray(rows[:, class_count:])

    @torch.no_grad()
    def dropout_samples(self, texts: Sequence[str], *, passes: int, seed: int) -> Array:
        forward = self._forward_for(len(texts) * passes)

        def sample(items: list[Any]) -> Array:
            logits = [forward(items).logits for _ in range(passes)]
            return torch.stack(logits, dim=1).float().cpu().numpy()

        self.network.train()
        try:
            with hardware.seeded(seed), hardware.autocast():
                return softmax(self.collect("Dropout passes", texts, sample).swapaxes(0, 1))
        finally:
            self.network.eval()

    def gradient_lengths(self, texts: Sequence[str], *, scope: str, squared: bool) -> Array:
        def lengths(items: list[Any]) -> Array:
            return expected_lengths(self.network, items, scope, squared)

        return self.collect("Gradients", texts, lengths, budget_scale=0.5)

    def save_weights(self, folder: Path) -> None:
        save_model(self.network, str(folder / WEIGHTS))

    def load_weights(self, folder: Path, build: Callable[[], Network]) -> None:
        with hardware.seeded(0):
            network = build()
        load_model(network, folder / WEIGHTS)
        self.network = network.to(hardware.device()).eval()

    def _forward_for(self, text_count: int) -> Callable[[Sequence[Any]], Pass]:
        return self.network.scorer() if text_count >= _WORTH_PREPARING else self.network

    def collect(
        self,
        description: str,
        texts: Sequence[str],
        compute: Callable[[list[Any]], Array],
        budget_scale: float = 1.0,
    ) -> Array:
        """One array of what `compute` gives for each text."""
        return np.array(self.each(description, texts, compute, budget_scale))

    def each(
        self,
        description: str,
        texts: Sequence[str],
        compute: Callable[[list[Any]], Array],
        budget_scale: float = 1.0,
    ) -> list[Array]:
        """Each text's row of `compute`, which is given the items in batches of like length."""
        budget = TokenBudget(budget_scale)
        rows: dict[int, Array] = {}

        def run(items: Sequence[Any], batch: Array) -> Array:
            return compute([items[index] for index in batch])

        with progress(description, len(texts)) as bar:
            for start in range(0, len(texts), _TEXTS_IN_MEMORY):
                items = self.prepare(texts[start : start + _TEXTS_IN_MEMORY])
                for batch, output in budget.map(list(map(len, items)), partial(run, items)):
                    rows.update(zip(start + batch, output, strict=True))
                    bar.update(len(batch))
        return [rows[position] for position in range(len(texts))]


def saved_shape(folder: Path, name: str = "head.weight") -> list[int]:
    """The shape of a saved weight, from which a network can be rebuilt."""
    with safe_open(folder / WEIGHTS, "pt") as file:
        return list(file.get_slice(name).get_shape())
