"""Every output of a torch model, written once."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_model, save_model

from alkit import TrainingData, progress
from alkit_plugins._numeric.arrays import Array
from alkit_plugins._text.sentences import scored_spans
from alkit_plugins._torch import hardware
from alkit_plugins._torch.batching import TokenBudget
from alkit_plugins._torch.gradients import expected_lengths
from alkit_plugins._torch.network import Network, Pass
from alkit_plugins._torch.training import lifts, train
from alkit_plugins.models.activation import LogitModel
from alkit_plugins.models.neural import multi_label

_N = TypeVar("_N", bound=Network)
_TEXTS_IN_MEMORY = 4096
_WORTH_PREPARING = 200
WEIGHTS = "weights.safetensors"


class NeuralModel(LogitModel, Generic[_N]):
    """A subclass turns texts into items, and calls `train_network` or `load_network`."""

    network: _N
    epochs: int
    learning_rate: float
    batch_size: int

    def prepare(self, texts: Sequence[str]) -> Sequence[Any]:
        raise NotImplementedError

    def logits(self, texts: Sequence[str]) -> Array:
        return self._logits_and_embeddings(texts)[0]

    def embeddings(self, texts: Sequence[str]) -> Array:
        return self._logits_and_embeddings(texts)[1]

    def probabilities_and_embeddings(self, texts: Sequence[str]) -> tuple[Array, Array]:
        logits, embeddings = self._logits_and_embeddings(texts)
        return self.activate(logits), embeddings

    @torch.no_grad()
    def _logits_and_embeddings(self, texts: Sequence[str]) -> tuple[Array, Array]:
        forward = self._forward_for(len(texts))

        def both(items: list[Any]) -> Array:
            logits, embeddings, _ = forward(items)
            return torch.cat([logits.float(), embeddings.float()], dim=1).cpu().numpy()

        with hardware.autocast():
            rows = np.array(self.each("Scoring", texts, both))
        class_count = self.network.head.out_features
        return rows[:, :class_count], np.ascontiguousarray(rows[:, class_count:])

    @torch.no_grad()
    def dropout_samples(self, texts: Sequence[str], *, passes: int, seed: int) -> Array:
        forward = self._forward_for(len(texts) * passes)

        def sample(items: list[Any]) -> Array:
            logits = [forward(items).logits for _ in range(passes)]
            return torch.stack(logits, dim=1).float().cpu().numpy()

        self.network.train()
        try:
            with hardware.seeded(seed), hardware.autocast():
                logits = np.array(self.each("Dropout passes", texts, sample))
        finally:
            self.network.eval()
        return self.activate(logits.swapaxes(0, 1))

    def gradient_lengths(self, texts: Sequence[str], *, scope: str, squared: bool) -> Array:
        def lengths(items: list[Any]) -> Array:
            return expected_lengths(self.network, items, scope, squared)

        return np.array(self.each("Gradients", texts, lengths, budget_scale=0.5))

    def save(self, folder: Path) -> None:
        save_model(self.network, str(folder / WEIGHTS))
        self.save_thresholds(folder)

    def train_network(self, network: _N, items: Sequence[Any], y: Array, **how: Any) -> None:
        """`how` holds any further options of `train`."""
        self.network, self.thresholds = network.to(hardware.device()), None
        how |= {"epochs": self.epochs, "batch_size": self.batch_size}
        self.losses = train(network, items, y, learning_rate=self.learning_rate, **how)

    def train_for_several(
        self, network: _N, items: Sequence[Any], data: TrainingData, trust: Array, **how: Any
    ) -> Array:
        """`train_network` on `data.targets`. Returns the rows that it left for `refit_head`."""
        assert data.targets is not None
        rest, held = multi_label.held_out(len(items), data.seed)
        items, targets = [items[row] for row in rest], data.targets[rest]
        self.start_head(network, items, targets, trust[rest])
        self.train_network(network, items, targets, trust=trust[rest], **how)
        return held

    def start_head(self, network: _N, items: Sequence[Any], targets: Array, trust: Array) -> None:
        """At each class's odds, so that the first steps need not learn those."""
        yes, no = lifts(targets) * (targets == 1).sum(axis=0), (targets == 0).sum(axis=0)
        slopes = network.head.weight.detach().cpu().numpy().T
        multi_label.set_head(network, slopes, np.log((yes + 1) / (no + 1)))

    def refit_head(
        self,
        data: TrainingData,
        trust: Array,
        held: Array,
        others: Callable[[list[str]], Sequence[Any]] = lambda _: (),
    ) -> list[Array]:
        """Sets the head and the thresholds, and returns the slopes on the `others` views."""
        assert data.targets is not None
        texts = [*data.texts, *data.unlabeled[: multi_label.UNLABELED_FOR_THRESHOLDS]]
        head = multi_label.fit_head(
            self._head_inputs(texts), data.targets, trust, held, others(texts)
        )
        multi_label.set_head(self.network, head.slopes, head.bias)
        self.thresholds = head.thresholds
        return head.others

    @torch.no_grad()
    def _head_inputs(self, texts: Sequence[str]) -> Array:
        forward, seen = self._forward_for(len(texts)), list[torch.Tensor]()

        def inputs(items: list[Any]) -> Array:
            forward(items)
            return seen.pop().float().cpu().numpy()

        hook = self.network.head.register_forward_pre_hook(lambda _, given: seen.append(given[0]))
        with hook, hardware.autocast():
            return np.array(self.each("Calibrating", texts, inputs))

    def load_network(self, folder: Path, build: Callable[[int], _N]) -> None:
        """`build` is given the number of classes."""
        with hardware.seeded(0):
            network = build(saved_shape(folder, "head.weight")[0])
        self.load_thresholds(folder)
        if self.thresholds is not None:  # Such a head always has a bias.
            network.head.bias = torch.nn.Parameter(torch.zeros(len(self.thresholds)))
        load_model(network, folder / WEIGHTS)
        self.network = network.to(hardware.device()).eval()

    def _forward_for(self, text_count: int) -> Callable[[Sequence[Any]], Pass]:
        return self.network.scorer() if text_count >= _WORTH_PREPARING else self.network

    @torch.no_grad()
    def sentence_scores(
        self, texts: Sequence[str], score: Callable[[list[Any]], Array]
    ) -> list[list[tuple[int, int, float]]]:
        return list(map(scored_spans, texts, self.each("Explaining", texts, score)))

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


def saved_shape(folder: Path, name: str) -> list[int]:
    """The shape of a saved weight, from which a network can be rebuilt."""
    with safe_open(folder / WEIGHTS, "pt") as file:
        return list(file.get_slice(name).get_shape())
