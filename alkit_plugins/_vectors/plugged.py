"""An encoder plugin's vectors, checked and cached."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from alkit import AlkitError, cache_folder, make, progress
from alkit_plugins._numeric.arrays import Array, unit_rows
from alkit_plugins._vectors.cache import VectorCache, rounded, text_key
from alkit_plugins._vectors.identity import identity

# Saved models hold the vectors of these, so they must never change.
_PROBES = (
    "Where is my parcel? It was due on 3 May.",
    "the CARD was declined twice,  so please refund 40 €",
    "Größe, déjà vu, दूध ले आओ, 请带钥匙。",
)
_TEXTS_PER_CALL = 256
_MOST_HELD = 40_000
_NOISE = 0.02  # Between unit vectors, from one machine to another.


class _NoVectorsError(AlkitError):
    pass


class PluggedEncoder:
    """Copies of a model share one of these, so the plugin is never copied."""

    def __init__(self, encoder: Any) -> None:
        self.encoder, self.width = encoder, 0
        spec = getattr(encoder, "alkit_spec", None)
        # With brackets, a spec cannot be taken for a folder or a name on the hub.
        self.spec = spec and (str(spec) if spec.options else f"{spec}()")
        self.name = f'encoder "{spec.name if spec else type(encoder).__name__}"'
        self._held: dict[str, Array] = {}

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @cached_property
    def probes(self) -> Array | None:
        """Its vectors for a few fixed texts. None for a table, which knows only its own texts."""
        try:
            return self.compute(_PROBES)
        except _NoVectorsError:
            return None

    def behaves_like(self, probes: Array | None, tolerance: float = _NOISE) -> bool:
        if probes is None or self.probes is None:
            return probes is self.probes
        if probes.shape != self.probes.shape:
            return False
        gaps = np.linalg.norm(probes.astype(np.float32) - self.probes, axis=1)
        return bool(gaps.max() <= tolerance)

    def check_unchanged(self) -> None:
        """An object stays its owner's, who may train it further. One built by name does not."""
        if self.spec or self.probes is None or self.behaves_like(self.compute(_PROBES)):
            return
        raise AlkitError(
            f"{self.name} now gives other vectors than at first. If you changed it, make the "
            "model again and train it. If it is random, turn that off, as with eval()."
        )

    def rows(self, texts: Sequence[str]) -> list[Array]:
        """Each text's vector twice, for a model that reads a middle layer and a top one."""
        found = {text: row for text in texts if (row := self._held.get(text)) is not None}
        if new := [text for text in dict.fromkeys(texts) if text not in found]:
            fresh = self._cached(new)
            fresh |= self._encoded([text for text in new if text not in fresh])
            if len(self._held) + len(fresh) > _MOST_HELD:
                self._held.clear()
            for text, vector in fresh.items():
                found[text] = self._held[text] = np.broadcast_to(vector, (2, len(vector)))
        return [found[text] for text in texts]

    def jobs(self, texts: Sequence[str]) -> list["PluginJob"]:
        if not (self.spec and self._cache):
            return []
        cached = self._cached(texts)
        missing = [text for text in dict.fromkeys(texts) if text not in cached]
        return [PluginJob(self.spec, self.probes, self._cache, part) for part in _parts(missing)]

    def compute(self, texts: Sequence[str]) -> Array:
        """Half-precision vectors of unit length, without the cache."""
        try:
            given = self.encoder.encode(list(texts))
        except (LookupError, ValueError) as error:
            raise _NoVectorsError(
                f"{self.name} has no vector for a text ({type(error).__name__}: "
                f"{str(error)[:100]}). It must encode every text that the model is given."
            ) from error
        vectors = self._numbers(given)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size:
            raise _NoVectorsError(
                f"{self.name} gave shape {vectors.shape} for {len(texts)} texts. "
                "Return shape (texts, width)."
            )
        if not np.isfinite(vectors).all():
            raise _NoVectorsError(
                f"{self.name} gave NaN or infinity. Return finite numbers, also for a blank text."
            )
        self.expect_width(vectors.shape[1])
        return rounded(unit_rows(vectors))

    def expect_width(self, width: int) -> None:
        if self.width not in (0, width):
            raise AlkitError(
                f"{self.name} gave vectors of {self.width} numbers, and of {width}. "
                "Give every text the same width, as in training."
            )
        self.width = width

    def _numbers(self, given: Any) -> Array:
        if hasattr(given, "detach"):
            given = given.detach().cpu().float()
        try:
            return np.asarray(given.toarray() if sparse.issparse(given) else given, np.float64)
        except (ValueError, TypeError) as error:
            raise _NoVectorsError(
                f"{self.name} gave a {type(given).__name__} that is not a table of numbers. "
                "Return shape (texts, width)."
            ) from error

    @cached_property
    def _cache(self) -> VectorCache | None:
        """None where the probes all get one vector or none, and so say nothing of the encoder."""
        if self.probes is None or (self.probes == self.probes[0]).all():
            return None
        trusted = getattr(self.encoder, "cache_key", None) is not None
        behavior = self.width if trusted else self.probes.tobytes()
        return VectorCache("plugin", *identity(self.encoder), behavior)

    def _cached(self, texts: Sequence[str]) -> dict[str, Array]:
        text_of = {text_key(text): text for text in texts}
        found = self._cache.get(list(text_of)) if self._cache else {}
        return {text_of[key]: vector for key, vector in found.items()}

    def _encoded(self, texts: list[str]) -> dict[str, Array]:
        found: dict[str, Array] = {}
        if texts:
            self.check_unchanged()
        with progress("Encoding", len(texts)) as bar:
            for part in _parts(texts):
                vectors = self.compute(part)
                if self._cache:
                    self._cache.put(list(map(text_key, part)), vectors)
                found.update(zip(part, vectors, strict=True))
                bar.update(len(part))
        return found


_latest: dict[str, PluggedEncoder] = {}


def named(spec: str) -> PluggedEncoder:
    """Every round builds its model anew, and so this outlives it."""
    encoder = make("encoder", spec)
    if spec not in _latest or _latest[spec].encoder is not encoder:
        _latest.clear()
        _latest[spec] = PluggedEncoder(encoder)
    return _latest[spec]


@dataclass(frozen=True)
class PluginJob:
    """Missing vectors that `alkit encode` can compute on another machine."""

    spec: str
    probes: Array | None
    cache: VectorCache
    texts: list[str]

    def run(self) -> Array:
        if not (plugged := named(self.spec)).behaves_like(self.probes):
            raise AlkitError(
                f"its {plugged.name} gives other vectors than this machine's. "
                "Put the same code and files on both."
            )
        return plugged.compute(self.texts)

    def keep(self, vectors: Array) -> None:
        if not self.cache.put(list(map(text_key, self.texts)), vectors):
            raise AlkitError(
                f"cannot keep vectors in {cache_folder()}. "
                "Free some space, or set ALKIT_CACHE to a writable folder, and run again."
            )


def _parts(texts: list[str]) -> list[list[str]]:
    return [texts[at : at + _TEXTS_PER_CALL] for at in range(0, len(texts), _TEXTS_PER_CALL)]
