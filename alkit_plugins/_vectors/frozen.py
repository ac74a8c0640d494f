"""Mean token vectors from a frozen transformer, each computed once per machine.

Torch is imported only once vectors are asked for, since setting up a project needs none.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from alkit import AlkitError, cache_folder, progress
from alkit_plugins._numeric.arrays import Array
from alkit_plugins._torch import checkpoints, sources
from alkit_plugins._torch.recipe import Recipe, recipe_of
from alkit_plugins._vectors.cache import VectorCache, rounded
from alkit_plugins._vectors.keys import keys_for

_CHARACTERS_PER_SAVE = 30_000  # What an interruption can lose: some seconds of work on a CPU.
_MEASURED_IN_INT8 = ("sentence-transformers/all-mpnet-base-v2",)  # By benchmarks/precision.


@dataclass(frozen=True)
class FrozenEncoder:
    """Encodes texts of any length: one beyond the model's limit is the mean of its chunks.

    Attributes:
        checkpoint: A hub name or a folder.
        layers: Which layers to pool. 0 is the embeddings, and -1 the last.
        special_tokens: Whether [CLS] and [SEP] count in the mean, as sentence encoders expect.
        own_pooling: Follow a sentence-transformers checkpoint's pooling, prompt and length.
    """

    checkpoint: str
    layers: tuple[int, ...]
    special_tokens: bool = False
    own_pooling: bool = False

    def recipe(self) -> Recipe | None:
        return recipe_of(self.checkpoint) if self.own_pooling else None

    def precision(self) -> str:
        """What the first release stored has no `own_pooling`, and so stays as it was."""
        from alkit_plugins._torch import hardware

        measured = sources.on_hub(self.checkpoint)[0] in _MEASURED_IN_INT8
        return hardware.frozen_precision(suits_int8=measured and self.own_pooling)

    def keys(self, texts: Sequence[str]) -> list[bytes]:
        limit = None
        if recipe := self.recipe():
            limit = checkpoints.sure_length(self.checkpoint)
            limit = min(recipe.max_tokens or limit, limit)
        return keys_for(self.checkpoint, texts, limit)

    def caches(self) -> list[VectorCache]:
        """One for each layer."""
        revision, precision = checkpoints.revision(self.checkpoint), self.precision()
        recipe = self.recipe()
        usual = recipe is None or (recipe.is_mean() and self.special_tokens)
        pooling = self.special_tokens if usual else recipe
        return [VectorCache(revision, at, pooling, precision) for at in self._layers()]

    def compute(self, texts: list[str], precision: str) -> Array:
        """Half-precision vectors, without the cache."""
        from alkit_plugins._torch.pooling import mean_states, sentence_states

        layers = self._layers()
        if recipe := self.recipe():
            return rounded(sentence_states(self.checkpoint, texts, layers, recipe, precision))
        return rounded(mean_states(self.checkpoint, texts, layers, self.special_tokens, precision))

    def encode(self, texts: Sequence[str]) -> Array:
        """Half-precision vectors, shaped (texts, layers, width)."""
        caches, (_, width) = self.caches(), checkpoints.shape(self.checkpoint)
        width = recipe.width(width) if (recipe := self.recipe()) else width
        row_of: dict[str, int] = {}
        rows = [row_of.setdefault(text, len(row_of)) for text in texts]
        distinct, keys = list(row_of), self.keys(list(row_of))
        vectors = np.empty((len(distinct), len(caches), width), np.float16)
        missing = _read(caches, keys, range(len(distinct)), vectors)
        with progress("Encoding", len(missing)) as bar:
            for group in _groups(missing, distinct):
                # Another process may have done these since.
                if todo := _read(caches, keys, group, vectors):
                    vectors[todo] = self.compute([distinct[row] for row in todo], self.precision())
                    _write(caches, [keys[row] for row in todo], vectors[todo])
                bar.update(len(group))
        return vectors if len(distinct) == len(rows) else vectors[rows]

    def jobs(self, texts: Sequence[str]) -> list["EncodingJob"]:
        """Jobs for the texts that this machine's cache lacks."""
        caches, text_of = self.caches(), dict(zip(self.keys(texts), texts, strict=True))
        cached = set(text_of).intersection(*(each.get(list(text_of)) for each in caches))
        if not (missing := [text for key, text in text_of.items() if key not in cached]):
            return []
        pinned = replace(self, checkpoint=sources.pinned(self.checkpoint))
        weights = pinned.fingerprint()
        return [
            EncodingJob(pinned, weights, self.precision(), caches, [missing[row] for row in rows])
            for rows in _groups(list(range(len(missing))), missing)
        ]

    def fingerprint(self) -> str:
        """The same on two machines if they would give the same vectors."""
        return f"{checkpoints.fingerprint(self.checkpoint)} {self.recipe()}"

    def _layers(self) -> list[int]:
        depth, _ = checkpoints.shape(self.checkpoint)
        if any(not -depth - 1 <= layer <= depth for layer in self.layers):
            raise AlkitError(
                f'"{self.checkpoint}" has {depth} layers, so it cannot give {list(self.layers)}. '
                f"Choose layers from 0 to {depth}."
            )
        return [layer % (depth + 1) for layer in self.layers]


@dataclass(frozen=True)
class EncodingJob:
    """Missing vectors that `alkit encode` can compute on another machine.

    The driver's cache is keyed by its own weights and precision, so a worker must use those.
    """

    encoder: FrozenEncoder
    weights: str
    precision: str
    caches: list[VectorCache]
    texts: list[str]

    def run(self) -> Array:
        checkpoint = self.encoder.checkpoint
        if self.encoder.fingerprint() != self.weights:
            raise AlkitError(
                f'its copy of the encoder "{checkpoint}" differs from this machine\'s. '
                "Put the same files on both."
            )
        return self.encoder.compute(self.texts, self.precision)

    def keep(self, vectors: Array) -> None:
        if not _write(self.caches, self.encoder.keys(self.texts), vectors):
            raise AlkitError(
                f"cannot keep vectors in {cache_folder()}. "
                "Free some space, or set ALKIT_CACHE to a writable folder, and run again."
            )


def _write(caches: list[VectorCache], keys: list[bytes], vectors: Array) -> bool:
    """False if some cache could not store them."""
    return all(cache.put(keys, vectors[:, index]) for index, cache in enumerate(caches))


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


def _groups(rows: list[int], texts: list[str]) -> list[list[int]]:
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
