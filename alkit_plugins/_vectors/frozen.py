"""Mean token vectors from a frozen transformer, each computed once per machine."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
import torch

from alkit import AlkitError, progress
from alkit_plugins._numeric.arrays import Array
from alkit_plugins._torch import checkpoints, hardware
from alkit_plugins._torch.batching import TokenBudget
from alkit_plugins._torch.encoder import Encoder
from alkit_plugins._vectors.cache import VectorCache, rounded, text_key

_CHARACTERS_PER_SAVE = 30_000  # What an interruption can lose: some seconds of work on a CPU.


@dataclass(frozen=True)
class FrozenEncoder:
    """Encodes texts of any length: one beyond the model's limit is the mean of its chunks.

    Attributes:
        checkpoint: A hub name or a folder.
        layers: Which layers to pool. 0 is the embeddings, and -1 the last.
        special_tokens: Whether [CLS] and [SEP] count in the mean, as sentence encoders expect.
    """

    checkpoint: str
    layers: tuple[int, ...]
    special_tokens: bool = False

    def caches(self) -> list[VectorCache]:
        """One for each layer."""
        revision, precision = checkpoints.revision(self.checkpoint), hardware.precision()
        return [VectorCache(revision, at, self.special_tokens, precision) for at in self._layers()]

    def compute(self, texts: list[str]) -> Array:
        """The vectors at full precision, without the cache."""
        revision, precision = checkpoints.revision(self.checkpoint), hardware.precision()
        tokenizer, encoder = _loaded(self.checkpoint, revision, hardware.device(), precision)
        return self._pool(tokenizer, encoder, texts, self._layers())

    def encode(self, texts: Sequence[str]) -> Array:
        """Half-precision vectors, shaped (texts, layers, width)."""
        caches, (_, width) = self.caches(), checkpoints.shape(self.checkpoint)
        row_of: dict[str, int] = {}
        rows = [row_of.setdefault(text, len(row_of)) for text in texts]
        distinct, keys = list(row_of), [text_key(text) for text in row_of]
        vectors = np.empty((len(distinct), len(caches), width), np.float16)
        missing = _read(caches, keys, range(len(distinct)), vectors)
        with progress("Encoding", len(missing)) as bar:
            for group in groups(missing, distinct):
                # Another process may have done these since.
                if todo := _read(caches, keys, group, vectors):
                    fresh = self.compute([distinct[row] for row in todo])
                    vectors[todo] = rounded(fresh)
                    for index, cache in enumerate(caches):
                        cache.put([keys[row] for row in todo], fresh[:, index])
                bar.update(len(group))
        return vectors if len(distinct) == len(rows) else vectors[rows]

    def _layers(self) -> list[int]:
        depth, _ = checkpoints.shape(self.checkpoint)
        if any(not -depth - 1 <= layer <= depth for layer in self.layers):
            raise AlkitError(
                f'"{self.checkpoint}" has {depth} layers, so it cannot give {list(self.layers)}. '
                f"Choose layers from 0 to {depth}."
            )
        return [layer % (depth + 1) for layer in self.layers]

    def _pool(self, tokenizer: Any, encoder: Encoder, texts: list[str], layers: list[int]) -> Array:
        chunks, counted, owners = _chunks(tokenizer, texts, min(encoder.max_tokens, 512))

        def means(batch: Array) -> Array:
            ids, layout = encoder.pack([chunks[index] for index in batch])
            flags = [flag or self.special_tokens for index in batch for flag in counted[index]]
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
        with torch.no_grad(), hardware.autocast():
            for batch, pooled in TokenBudget().map(list(map(len, chunks)), means):
                np.add.at(sums, owners[batch], pooled)
        averaged: Array = sums / np.bincount(owners)[:, None, None]
        return averaged


@lru_cache(maxsize=2)
def _loaded(
    checkpoint: str, revision: str, device: torch.device, precision: str
) -> tuple[Any, Encoder]:
    encoder = Encoder(checkpoints.load_model(checkpoint)).to(device).eval()
    return checkpoints.load_tokenizer(checkpoint), encoder.prepacked()


def _read(
    caches: list[VectorCache], keys: list[bytes], rows: Sequence[int], vectors: Array
) -> list[int]:
    """Fill these rows from the caches, and return those that some cache lacks."""
    missing = set()
    for index, cache in enumerate(caches):
        found = cache.get([keys[row] for row in rows])
        for row in rows:
            if (vector := found.get(keys[row])) is None:
                missing.add(row)
            else:
                vectors[row, index] = vector
    return sorted(missing)


def groups(rows: list[int], texts: list[str]) -> list[list[int]]:
    """Rows of like length, in groups that are saved together."""
    grouped: list[list[int]] = []
    room = 0
    for row in sorted(rows, key=lambda row: len(texts[row])):
        if room <= 0:
            grouped.append([])
            room = _CHARACTERS_PER_SAVE
        grouped[-1].append(row)
        room -= len(texts[row]) + 8
    return grouped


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
