"""Pooled token states of a pretrained transformer, for texts of any length."""

import warnings
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
import torch

from alkit import AlkitWarning
from alkit_plugins._numeric.arrays import Array
from alkit_plugins._text.tokens import Tokens
from alkit_plugins._torch import checkpoints, hardware
from alkit_plugins._torch.batching import TokenBudget
from alkit_plugins._torch.encoder import Encoder
from alkit_plugins._torch.recipe import Recipe
from alkit_plugins._torch.sentence_head import sentence_vectors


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
        for batch, pooled in _budget(precision).map(list(map(len, chunks)), means):
            np.add.at(sums, owners[batch], pooled)
    averaged: Array = sums / np.bincount(owners)[:, None, None]
    return averaged


def sentence_states(
    checkpoint: str, texts: list[str], layers: list[int], recipe: Recipe, precision: str
) -> Array:
    """Each layer read as sentence-transformers reads the last, which cuts a long text."""
    revision = checkpoints.revision(checkpoint)
    tokenizer, encoder = _loaded(checkpoint, revision, hardware.device(), precision)
    limit = min(recipe.max_tokens or encoder.max_tokens, encoder.max_tokens)
    prompted = [recipe.prompt + text for text in ["", *texts]]
    cased = [text.lower() for text in prompted] if recipe.lowercase else prompted
    (prompt, _), *tokens = Tokens(tokenizer, limit).of(cased)
    if any(was_cut for _, was_cut in tokens):
        warnings.warn(
            f'the encoder "{checkpoint}" reads {limit} tokens, so the end of some texts is left '
            f"out. To read it all, give '{checkpoint}#mean' or another encoder.",
            AlkitWarning,
            stacklevel=1,
        )
    skipped = 0
    if recipe.prompt and not recipe.pools_prompt:
        skipped = len(prompt) - (prompt[-1] in tokenizer.all_special_ids)

    def pooled(batch: Array) -> Array:
        ids, layout = encoder.pack([tokens[index].ids for index in batch])
        first = (layout.lengths - 1).clamp(max=skipped)  # An empty text keeps its last token.
        counted = layout.mask & (torch.arange(layout.longest, device=ids.device) >= first[:, None])
        states = islice(encoder.states(ids, layout), max(layers) + 1)
        of_layer = {
            layer: sentence_vectors(recipe, layout.pad(state), counted)
            for layer, state in enumerate(states)
            if layer in layers
        }
        return torch.stack([of_layer[layer] for layer in layers], 1).cpu().numpy()

    vectors = np.empty((len(texts), len(layers), recipe.width(encoder.width)), np.float32)
    with torch.no_grad(), hardware.autocast(precision):
        for batch, found in _budget(precision).map([len(ids) for ids, _ in tokens], pooled):
            vectors[batch] = found
    return vectors


def _budget(precision: str) -> TokenBudget:
    """int8 passes over its rows more often, so it gains from rows that stay in the cache."""
    return TokenBudget(0.5 if precision == "int8" else 1.0)


@lru_cache(maxsize=2)
def _loaded(
    checkpoint: str, revision: str, device: torch.device, precision: str
) -> tuple[Any, Encoder]:
    encoder = Encoder(checkpoints.load_model(checkpoint)).eval()
    if not encoder.blocks:
        encoder.require_layers()
    encoder.to(device)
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
