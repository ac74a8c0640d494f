"""Mean token states of a pretrained transformer, for texts of any length."""

from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
import torch

from alkit_plugins._numeric.arrays import Array
from alkit_plugins._torch import checkpoints, hardware
from alkit_plugins._torch.batching import TokenBudget
from alkit_plugins._torch.encoder import Encoder


def mean_states(
    checkpoint: str, texts: list[str], layers: list[int], special_tokens: bool, precision: str
) -> Array:
    """Shape (texts, layers, width). A text beyond the model's limit is the mean of its chunks."""
    revision = checkpoints.revision(checkpoint)
    tokenizer, encoder = _loaded(checkpoint, revision, hardware.device(), precision)
    chunks, counted, owners = _chunks(tokenizer, texts, min(encoder.max_tokens, 512))

    def means(batch: Array) -> Array:
        ids, layout = encoder.pack([chunks[index] for index in batch])
        flags = [flag or special_tokens for index in batch for flag in counted[index]]
        weights = layout.pad(torch.tensor(flags, device=ids.device).float())[:, :, None]
        weights /= weights.sum(1, keepdim=True)
        states = islice(encoder.states(ids, layout), max(layers) + 1)
        of_layer = {
            layer: (layout.pad(state) * weights).sum(1)
            for layer, state in enumerate(states)
            if layer in layers
        }
        return torch.stack([of_layer[layer] for layer in layers], 1).float().cpu().numpy()

    sums = np.zeros((len(texts), len(layers), encoder.width), np.float32)
    with torch.no_grad(), hardware.autocast(precision):
        for batch, pooled in TokenBudget().map(list(map(len, chunks)), means):
            np.add.at(sums, owners[batch], pooled)
    averaged: Array = sums / np.bincount(owners)[:, None, None]
    return averaged


@lru_cache(maxsize=2)
def _loaded(
    checkpoint: str, revision: str, device: torch.device, precision: str
) -> tuple[Any, Encoder]:
    encoder = Encoder(checkpoints.load_model(checkpoint)).to(device).eval()
    return checkpoints.load_tokenizer(checkpoint), encoder.prepacked(precision)


def _chunks(
    tokenizer: Any, texts: list[str], limit: int
) -> tuple[list[list[int]], list[list[bool]], Array]:
    """Token ids of at most `limit` a chunk, which of them are words, and each chunk's text."""
    encoded = tokenizer(texts, return_special_tokens_mask=True, verbose=False)
    chunks, counted, owners = [], [], []
    for owner, (ids, special) in enumerate(
        zip(encoded["input_ids"], encoded["special_tokens_mask"], strict=True)
    ):
        words = [position for position, flag in enumerate(special) if not flag]
        if not words:
            chunks.append(ids or [0])
            counted.append([True] * len(chunks[-1]))
            owners.append(owner)
            continue
        opening, closing = ids[: words[0]], ids[words[-1] + 1 :]
        body, room = ids[words[0] : words[-1] + 1], limit - len(opening) - len(closing)
        for start in range(0, len(body), room):
            part = body[start : start + room]
            chunks.append(opening + part + closing)
            counted.append([False] * len(opening) + [True] * len(part) + [False] * len(closing))
            owners.append(owner)
    return chunks, counted, np.array(owners)
