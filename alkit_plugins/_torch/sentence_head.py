"""From token states to a sentence vector, as a `Recipe` says."""

from functools import lru_cache

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from alkit_plugins._torch import sources
from alkit_plugins._torch.recipe import Dense, Recipe


def sentence_vectors(recipe: Recipe, states: Tensor, counted: Tensor) -> Tensor:
    """`states` is (texts, tokens, width), and `counted` marks the tokens to pool."""
    with torch.autocast(states.device.type, enabled=False):
        vectors = torch.cat([_pool(mode, states.float(), counted) for mode in recipe.modes], 1)
        for layer in recipe.dense:
            weights = _weights(layer, vectors.device)
            inputs = functional.normalize(vectors) if layer.normalized else vectors
            linear = functional.linear(inputs, weights["linear.weight"], weights.get("linear.bias"))
            vectors = getattr(nn, layer.activation)()(linear)
            if layer.residual:
                bridge = weights.get("residual.weight")
                vectors = vectors + (inputs if bridge is None else inputs @ bridge.T)
    return vectors[:, : recipe.kept_width]


def _pool(mode: str, states: Tensor, counted: Tensor) -> Tensor:
    places = counted * torch.arange(1, counted.shape[1] + 1, device=states.device)
    if mode in ("cls", "lasttoken"):
        chosen = (counted.int() if mode == "cls" else places).argmax(1)
        return states[torch.arange(len(states), device=states.device), chosen]
    if mode == "max":
        return states.masked_fill(~counted[:, :, None], -torch.inf).amax(1)
    weights = (places if mode == "weightedmean" else counted).float()[:, :, None]
    total = weights.sum(1).sqrt() if mode == "mean_sqrt_len_tokens" else weights.sum(1)
    return (states * weights).sum(1) / total


@lru_cache(maxsize=8)
def _weights(layer: Dense, device: torch.device) -> dict[str, Tensor]:
    with sources.explained(str(layer.weights.parent)):
        if layer.weights.suffix == ".safetensors":
            found = load_file(layer.weights)
        else:
            found = torch.load(layer.weights, "cpu", weights_only=True)
    return {name: weight.to(device, torch.float32) for name, weight in found.items()}
