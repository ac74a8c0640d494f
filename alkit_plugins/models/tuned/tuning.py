"""Tuning an encoder's middle layers on the labels, and keeping only what changed."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from alkit import AlkitWarning, TrainingData
from alkit_plugins._numeric import ridge
from alkit_plugins._numeric.arrays import Array
from alkit_plugins._text.tokens import Tokens
from alkit_plugins._torch import checkpoints, hardware
from alkit_plugins.models.neural import multi_label
from alkit_plugins.models.neural.base import NeuralModel
from alkit_plugins.models.tuned import adapters
from alkit_plugins.models.tuned.networks import AdaptedClassifier, Ids, MeanClassifier

_FILE = "tuning.safetensors"
_HEAD_PENALTY = 1.0
_DECAY = 0.7
_SOFTENING = 0.7  # A calibrated head is so sure of its own texts that they would teach little.


@dataclass
class TunedEncoder(NeuralModel[MeanClassifier]):
    """A classifier of its own, with a column for each class that has a label."""

    checkpoint: str
    epochs: int
    learning_rate: float
    batch_size: int
    max_length: int

    def tune(self, texts: Sequence[str], y: Array, trust: Array, seed: int) -> None:
        with hardware.seeded(seed):
            model = checkpoints.load_model(self.checkpoint)
            network = AdaptedClassifier(model, int(y.max()) + 1).to(hardware.device())
            self._read_for(network)
            items = self.prepare(texts)
            # From a random head, the first steps would only damage the encoder.
            head = ridge_head(network.start(items).cpu().numpy(), y, trust)
            network.head.weight.data.copy_(torch.from_numpy(head))
            self.train_network(network, items, y, trust=trust, decay=_DECAY, balanced=True)
        learnt = _learnt_by(network)
        del self.network, network, model
        self._build(learnt)

    def tune_for_several(self, data: TrainingData, trust: Array) -> None:
        with hardware.seeded(data.seed):
            model = checkpoints.load_model(self.checkpoint)
            network = AdaptedClassifier(model, len(data.classes)).to(hardware.device())
            self._read_for(network)
            held = self.train_for_several(
                network, self.prepare(data.texts), data, trust, decay=_DECAY
            )
        learnt = _learnt_by(network)
        del self.network, network, model
        self._build(learnt)
        self.refit_head(data, trust, held)
        self._learnt |= _head_of(self.network)

    def start_head(
        self, network: MeanClassifier, items: Sequence[Any], targets: Array, trust: Array
    ) -> None:
        assert isinstance(network, AdaptedClassifier)
        vectors = network.start(items).cpu().numpy()
        head = multi_label.fit_head(vectors, targets, trust, np.arange(len(targets)))
        multi_label.set_head(network, _SOFTENING * head.slopes, _SOFTENING * head.bias)

    def baseline(self) -> Array:
        """The logits of an average text."""
        head = self.network.head
        bias = torch.zeros(head.out_features) if head.bias is None else head.bias.detach().cpu()
        return np.asarray(self.network.head_scale * bias.numpy())

    def prepare(self, texts: Sequence[str]) -> list[Ids]:
        tokens = self._tokens.of(texts)
        if any(was_cut for _, was_cut in tokens):
            warnings.warn(
                f'"tuned" tunes on the first {self._limit} tokens of a text, and some are longer. '
                "Only its frozen half reads the rest.",
                AlkitWarning,
                stacklevel=1,
            )
        return [tuple(ids) for ids, _ in tokens]

    def logits_and_embeddings(self, texts: Sequence[str]) -> tuple[Array, Array]:
        return self._logits_and_embeddings(texts)

    def save(self, folder: Path) -> None:
        save_file(self._learnt, folder / _FILE)

    def load(self, folder: Path) -> None:
        self._build(load_file(folder / _FILE))
        self._read_for(self.network)

    def _build(self, learnt: dict[str, Tensor]) -> None:
        model = checkpoints.load_model(self.checkpoint)
        adapters.merge(model, learnt)
        with hardware.seeded(0):
            network = MeanClassifier(model, len(learnt["head"]))
        network.head.weight.data, network.center = learnt["head"], learnt["center"]
        if "bias" in learnt:
            network.head.bias = torch.nn.Parameter(learnt["bias"])
        self.network, self._learnt = network.to(hardware.device()).eval(), learnt

    def _read_for(self, network: MeanClassifier) -> None:
        self._limit = min(self.max_length, network.encoder.max_tokens)
        self._tokens = Tokens(checkpoints.load_tokenizer(self.checkpoint), self._limit)


def _learnt_by(network: AdaptedClassifier) -> dict[str, Tensor]:
    factors = adapters.factors_of(network.adapters)
    return _head_of(network) | {"center": network.center.cpu()} | factors


def _head_of(network: MeanClassifier) -> dict[str, Tensor]:
    parts = {"head": network.head.weight, "bias": network.head.bias}
    return {name: part.detach().cpu() for name, part in parts.items() if part is not None}


def ridge_head(vectors: Array, y: Array, trust: Array) -> Array:
    """Shape (classes, width): ridge regression that gives small classes more weight."""
    weighted = vectors.T * ridge.balanced(y, trust / trust.mean())
    wanted = weighted @ ridge.targets(y, int(y.max()) + 1)
    return ridge.solve(weighted @ vectors, wanted, np.full(len(wanted), _HEAD_PENALTY)).T
