"""Keeps the last rounds' vectors in memory, since each round reads nearly the same texts."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from alkit_plugins._numeric.arrays import Array
from alkit_plugins._torch.recipe import Recipe
from alkit_plugins._vectors.frozen import FrozenEncoder

_MOST_TEXTS = 40_000  # Twice the default cap on candidates: 250 MB with the default encoder.


class Reader:
    """Asks only once what shapes the encoder's vectors, which takes longer than 1,000 look-ups."""

    def __init__(self, encoder: FrozenEncoder) -> None:
        self._encoder, self._key = encoder, _key_of(encoder)

    def rows(self, texts: Sequence[str]) -> list[Array]:
        held = held_for(*self._key)
        with suppress(KeyError):
            return [held[text] for text in texts]
        self._key = _key_of(self._encoder)
        return _filled(held_for(*self._key), self._encoder, texts)


def _key_of(encoder: FrozenEncoder) -> tuple[Any, ...]:
    return encoder.recipe(), *(cache.path for cache in encoder.caches())


def rows(encoder: FrozenEncoder, texts: Sequence[str]) -> list[Array]:
    """The rows of `encoder.encode(texts)`, read-only."""
    return _filled(held_for(*_key_of(encoder)), encoder, texts)


def _filled(held: dict[str, Array], encoder: FrozenEncoder, texts: Sequence[str]) -> list[Array]:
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
