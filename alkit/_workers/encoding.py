"""Filling this machine's vector cache, with workers doing the arithmetic.

A model takes part through an optional method, `encoding_jobs(texts)`. It is called here, so the
model alone decides what is missing and where it is kept.
"""

from collections.abc import Iterator
from operator import methodcaller
from typing import Any, Protocol

from alkit._contracts.capabilities import Array
from alkit._contracts.progress import progress
from alkit._learning.corpus import Corpus
from alkit._workers import Workers

_TEXTS_AT_ONCE = 1_000


class Job(Protocol):
    """Some seconds of encoding. It can be pickled."""

    def run(self) -> Array:
        """Compute the vectors, on any machine."""

    def keep(self, vectors: Array) -> None:
        """Cache what `run` gave, on the machine that made the job."""


def caches_vectors(model: object) -> bool:
    return callable(getattr(model, "encoding_jobs", None))


def encode(model: Any, corpus: Corpus, order: Array, workers: Workers) -> int:
    """Cache the vectors of the texts at these positions, in order. Returns how many were new."""

    def jobs() -> Iterator[tuple[tuple[Job, int], Job]]:
        for start in range(0, len(order), _TEXTS_AT_ONCE):
            texts = corpus.at(order[start : start + _TEXTS_AT_ONCE])
            if not (needed := list(model.encoding_jobs(texts))):
                bar.update(len(texts))
            for index, job in enumerate(needed):
                yield (job, len(texts[index :: len(needed)])), job  # An even share of the bar.

    fresh = 0
    with progress("Encoding", len(order)) as bar:
        for (job, share), vectors in workers.in_order(methodcaller("run"), jobs()):
            job.keep(vectors)
            fresh += len(vectors)
            bar.update(share)
    return fresh
