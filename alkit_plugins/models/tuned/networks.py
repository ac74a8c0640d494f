"""A linear head on an encoder's mean token: one form for training it, and one for scoring."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from alkit import progress
from alkit_plugins._torch import hardware
from alkit_plugins._torch.batching import Layout, TokenBudget
from alkit_plugins._torch.encoder import Encoder
from alkit_plugins._torch.network import Network, Pass
from alkit_plugins.models.tuned.adapters import Adapter, linears_in

Ids = tuple[int, ...]
_SHARPNESS = 4.0  # So low that the loss still moves the encoder once the head is right.
# Shares of the depth. The top layers of a sentence encoder keep little but what makes texts alike.
_FROM, _TO = 1 / 3, 5 / 6
_ROW_STEP = 32
_MOST_KEPT_VALUES = 2**27  # Half a gigabyte.


class ResumableEncoder(Encoder):
    """Can take up the packed pass part of the way up."""

    def resume(self, layers: range, hidden: Tensor, layout: Layout) -> Tensor:
        bias = self._attention_bias(layout)
        for block in self.blocks[layers.start : layers.stop]:
            hidden = self._apply_block(block, hidden, layout, bias)
        return hidden


class MeanClassifier(Network):
    """The head reads the last tuned layer's mean token, at unit length and from `center`."""

    center: Tensor
    head_scale = _SHARPNESS

    def __init__(self, model: Any, class_count: int) -> None:
        super().__init__()
        self.encoder = ResumableEncoder(model.requires_grad_(False))
        self.layers = range(int(_FROM * self.encoder.depth), round(_TO * self.encoder.depth))
        self.head = nn.Linear(self.encoder.width, class_count, bias=False)
        self.register_buffer("center", torch.zeros(self.encoder.width))

    def forward(self, items: Sequence[Ids]) -> Pass:
        return self._run(self.encoder, items)

    def scorer(self) -> Callable[[Sequence[Any]], Pass]:
        return partial(self._run, self.encoder.prepacked())

    def _run(self, encoder: Encoder, items: Sequence[Ids]) -> Pass:
        ids, layout = encoder.pack(items)
        last = next(islice(encoder.states(ids, layout), self.layers.stop, None))
        return self._read(last, layout)

    def _read(self, last: Tensor, layout: Layout) -> Pass:
        with torch.autocast(last.device.type, enabled=False):
            vectors = normalize(normalize(layout.mean(last.float())) - self.center)
            return Pass(_SHARPNESS * self.head(vectors), vectors, layout)


class AdaptedClassifier(MeanClassifier):
    """For training, with adapters on the tuned layers. Those below them run once for a text."""

    def __init__(self, model: Any, class_count: int) -> None:
        super().__init__(model, class_count)
        linears = linears_in(model, self.layers)
        self.adapters = [Adapter(name, linear) for name, linear in linears.items()]
        self._registered = nn.ModuleList(self.adapters)
        self._kept: dict[Ids, Tensor] = {}
        if self.encoder.blocks and hardware.precision() == "bf16":
            for linear in linears_in(model, range(self.layers.stop)).values():
                linear.bfloat16()  # Autocast would convert a frozen weight again at every step.

    @torch.no_grad()
    def start(self, items: Sequence[Ids]) -> Tensor:
        """Centre the head on these texts, and give the vectors that it will read at first."""
        self.eval()
        vectors = self.center.new_empty(len(items), self.encoder.width)

        def means(batch: Any) -> Tensor:
            return self.forward([items[index] for index in batch]).embeddings

        with hardware.autocast(), progress("Encoding for tuning", len(items)) as bar:
            for batch, found in TokenBudget().map(list(map(len, items)), means):
                vectors[batch] = found
                bar.update(len(batch))
        self.center = vectors.mean(0)
        return normalize(vectors - self.center)

    def forward(self, items: Sequence[Ids]) -> Pass:
        if not self.encoder.blocks:
            return super().forward(items)
        states = self._lower_states(items)
        # oneDNN compiles anew for every number of rows, so parts of one text round that up.
        missing, longest = -sum(map(len, states)) % _ROW_STEP, max(states, key=len)
        states += [longest[: missing - done] for done in range(0, missing, len(longest))]
        layout = Layout(list(map(len, states)), longest.device)
        last = self.encoder.resume(self.layers, torch.cat(states), layout)
        logits, vectors, _ = self._read(last, layout)
        return Pass(logits[: len(items)], vectors[: len(items)], layout)

    @torch.no_grad()
    def _lower_states(self, items: Sequence[Ids]) -> list[Tensor]:
        found = {item: self._kept[item] for item in items if item in self._kept}
        if new := [item for item in items if item not in found]:
            self.encoder.eval()
            ids, layout = self.encoder.pack(new)
            hidden = next(islice(self.encoder.states(ids, layout), self.layers.start, None))
            self.encoder.train(self.training)
            found.update(zip(new, torch.split(hidden, list(map(len, new))), strict=True))
            if sum(map(len, self._kept)) * self.encoder.width < _MOST_KEPT_VALUES:
                self._kept.update(found)
        return [found[item] for item in items]
