"""The one training loop."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from alkit import AlkitError, progress
from alkit_plugins._numeric.arrays import Array, class_balanced
from alkit_plugins._torch import hardware
from alkit_plugins._torch.batching import TokenBudget, by_length
from alkit_plugins._torch.network import Network

_MAX_GRADIENT_NORM = 1.0
_MOST_LIFT = 10


@torch.enable_grad()
def train(
    network: Network,
    items: Sequence[Any],
    y: Array,
    *,
    epochs: int,
    learning_rate: float,
    batch_size: int,
    trust: Array | None = None,
    decay: float = 0.0,
    balanced: bool = False,
    roll_back: bool = False,
    stop_loss: float = 0.0,
) -> list[float]:
    """Minimise cross-entropy with Adam, and return each epoch's mean loss.

    Args:
        y: Class indices, or for several classes a text, a matrix of 1, 0 and NaN for unknown.
        trust: Each item's weight in the loss, above zero. Only their ratios matter.
        decay: The share of the steps, at the end, over which the learning rate falls to zero.
        balanced: Weight each class by the inverse of its frequency. With a matrix, rare classes are
            always lifted, or the network would learn to say no to all.
        roll_back: End with the weights of the epoch that had the lowest loss.
        stop_loss: Stop after an epoch whose loss is below this.
    """
    device = network.head.weight.device
    trust = np.ones(len(y)) if trust is None else trust
    trust = trust / trust.mean()
    weights = (
        torch.tensor(class_balanced(y, trust) if balanced and y.ndim == 1 else trust)
        .float()
        .to(device)
    )
    targets = torch.tensor(y if y.ndim == 1 else _yes_and_no(y), device=device)
    parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimizer = torch.optim.Adam(parameters, learning_rate, fused=True)
    steps, step = epochs * math.ceil(len(items) / batch_size), 0
    losses: list[float] = []
    best: list[Tensor] = []
    budget = TokenBudget(2)

    network.train()
    with progress("Training", steps, "step") as bar:
        for _ in range(epochs):
            total = torch.zeros((), device=device)
            for batch in torch.randperm(len(items)).split(batch_size):
                chosen = [items[index] for index in batch], targets[batch], weights[batch]
                total += budget.run(partial(_backward, network, *chosen))
                _clip(parameters)
                fading = (steps - step) / max(1.0, decay * steps)
                optimizer.param_groups[0]["lr"] = learning_rate * min(1.0, fading)
                optimizer.step()
                step += 1
                bar.update()
            losses.append(total.item() / len(items))
            if not math.isfinite(losses[-1]):
                raise AlkitError(f"training diverged. Lower learning_rate from {learning_rate}.")
            if roll_back and losses[-1] == min(losses):
                best = [parameter.detach().clone() for parameter in parameters]
            if losses[-1] < stop_loss:
                break
    for parameter, kept in zip(parameters, best, strict=False):
        parameter.data.copy_(kept)
    optimizer.zero_grad()
    network.eval()
    return losses


def _backward(
    network: Network, items: list[Any], targets: Tensor, weights: Tensor, budget: int
) -> Tensor:
    """Add up one batch's gradient in parts that fit in memory, and return its summed loss."""
    network.zero_grad(set_to_none=False)  # Fresh memory for every step costs more than zeros.
    total = weights.new_zeros(())
    for part in by_length([len(item) for item in items], budget):
        with hardware.autocast():
            logits = network([items[index] for index in part]).logits
        loss = _losses(logits.float(), targets[part]) @ weights[part]
        (loss / len(items)).backward()
        total += loss.detach()
    return total


def lifts(targets: Array) -> Array:
    """How much a yes weighs against a no, for each class."""
    yes, no = (targets == 1).sum(axis=0), (targets == 0).sum(axis=0)
    return np.asarray(np.sqrt((no + 1) / (yes + 1)).clip(1, _MOST_LIFT), np.float32)


def _yes_and_no(targets: Array) -> Array:
    """The weight of each, shaped (texts, 2, classes). An unknown class has neither."""
    return np.stack([(targets == 1) * lifts(targets), targets == 0], axis=1)


def _losses(logits: Tensor, targets: Tensor) -> Tensor:
    if targets.ndim == 1:
        return nn.functional.cross_entropy(logits, targets, reduction="none")
    return (targets * nn.functional.softplus(torch.stack([-logits, logits], dim=1))).sum((1, 2))


def _clip(parameters: list[nn.Parameter]) -> None:
    gradients = [p.grad.view(-1) for p in parameters if p.grad is not None]
    # A dot product is several times quicker on a CPU than the library's norm.
    norm = torch.stack([gradient @ gradient for gradient in gradients]).sum().sqrt()
    if norm > _MAX_GRADIENT_NORM:
        torch._foreach_mul_(gradients, _MAX_GRADIENT_NORM / norm)
