"""A frozen encoder's missing vectors, as jobs that `alkit encode` can run on other machines."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from alkit import AlkitError, cache_folder
from alkit_plugins._numeric.arrays import Array
from alkit_plugins._torch import checkpoints, hardware
from alkit_plugins._vectors.cache import VectorCache, rounded, text_key
from alkit_plugins._vectors.frozen import FrozenEncoder, groups

_WEIGHTS_AND_TOKENIZER = {".json", ".safetensors", ".bin", ".txt", ".model"}


@dataclass(frozen=True)
class EncodingJob:
    """The driver's cache is keyed by its own weights and precision, so a worker must use those."""

    encoder: FrozenEncoder
    weights: str
    precision: str
    caches: list[VectorCache]
    texts: list[str]

    def run(self) -> Array:
        checkpoint = self.encoder.checkpoint
        if _weights(checkpoint, checkpoints.revision(checkpoint)) != self.weights:
            raise AlkitError(
                f'its copy of the encoder "{checkpoint}" differs from this machine\'s. '
                "Put the same files on both."
            )
        with _in_precision(self.precision):
            return rounded(self.encoder.compute(self.texts))

    def keep(self, vectors: Array) -> None:
        keys = [text_key(text) for text in self.texts]
        if not all(each.put(keys, vectors[:, index]) for index, each in enumerate(self.caches)):
            raise AlkitError(
                f"cannot keep vectors in {cache_folder()}. "
                "Free some space, or set ALKIT_CACHE to a writable folder, and run again."
            )


def jobs_for(encoder: FrozenEncoder, texts: Sequence[str]) -> list[EncodingJob]:
    """Jobs for the texts that this machine's cache lacks."""
    caches, text_of = encoder.caches(), {text_key(text): text for text in texts}
    cached = set(text_of).intersection(*(each.get(list(text_of)) for each in caches))
    if not (missing := [text for key, text in text_of.items() if key not in cached]):
        return []
    weights = _weights(encoder.checkpoint, checkpoints.revision(encoder.checkpoint))
    return [
        EncodingJob(encoder, weights, hardware.precision(), caches, [missing[row] for row in rows])
        for rows in groups(list(range(len(missing))), missing)
    ]


@cache
def _weights(checkpoint: str, revision: str) -> str:
    """Like the revision, but the same for a copy of a folder, whose place and dates differ."""
    folder = Path(checkpoint).expanduser()
    if not folder.is_dir():
        return revision
    digest = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        if path.is_file() and path.suffix in _WEIGHTS_AND_TOKENIZER:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


@contextmanager
def _in_precision(precision: str) -> Iterator[None]:
    own = os.environ.get("ALKIT_PRECISION", "")
    os.environ["ALKIT_PRECISION"] = precision
    try:
        yield
    finally:
        os.environ["ALKIT_PRECISION"] = own
