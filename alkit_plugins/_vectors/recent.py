"""Keeps the last rounds' vectors in memory, since each round reads nearly the same texts."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from alkit_plugins._numeric.arrays import Array
from alkit_plugins._torch.recipe import Recipe
from alkit_plugins._vectors.frozen import FrozenEncoder

_MOST_TEXTS = 40_000  # Twice the default cap on candidates: 250 MB with the default encoder.


def rows(encoder: FrozenEncoder, texts: Sequence[str]) -> list[Array]:
    """The rows of `encoder.encode(texts)`, read-only."""
    held = held_for(encoder.recipe(), *(cache.path for cache in encoder.caches()))
    found = {text: row for text in texts if (row := held.get(text)) is not None}
    if missing := [text for text in dict.fromkeys(texts) if text not in found]:
        vectors = encoder.encode(missing)
        vectors.flags.writeable = False
        fresh = dict(zip(missing, vectors, strict=True))
        if len(held) + len(fresh) > _MOST_TEXTS:
            held.clear()
        if len(fresh) <= _MOST_TEXTS:
            held |= fresh
        found |= fresh
    return [found[text] for text in texts]


@lru_cache(maxsize=1)
def held_for(recipe: Recipe | None, *caches: Path) -> dict[str, Array]:
    """The recipe and the caches' paths stand for all that shapes a vector."""
    return {}
