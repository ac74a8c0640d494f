"""What the training loop and the gradient code expect of a network."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from torch import Tensor, nn

from alkit_plugins._torch.batching import Layout


class Pass(NamedTuple):
    logits: Tensor
    embeddings: Tensor
    layout: Layout


class Network(nn.Module):
    """Maps a batch of items, one per text, to a `Pass`. An item's cost is its `len`."""

    head: nn.Linear
    head_scale = 1.0  # What the head's output is multiplied by.

    def forward(self, items: Sequence[Any]) -> Pass:
        raise NotImplementedError

    def scorer(self) -> Callable[[Sequence[Any]], Pass]:
        """The forward pass without gradients, prepared for many batches."""
        return self

    def word_table(self) -> nn.Embedding | None:
        return None


def initialize(module: nn.Module) -> None:
    """BERT's initial weights."""
    for layer in module.modules():
        if isinstance(layer, nn.Linear | nn.Embedding):
            nn.init.normal_(layer.weight, std=0.02)
        if isinstance(layer, nn.Linear) and layer.bias is not None:
            nn.init.zeros_(layer.bias)
