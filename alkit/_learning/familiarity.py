"""Whether a text is like any that a model was trained on."""

from collections.abc import Sequence

import numpy as np

from alkit._contracts.capabilities import Array, Embeddings, Features, offers
from alkit._contracts.errors import InputError
from alkit._learning.access import ModelAccess
from alkit._learning.outputs import Outputs
from alkit._learning.seeds import stream

MOST_KEPT = 10_000
_ONE_IN = 20  # So many texts like the labelled ones get the flag by chance.
_TEXTS_AT_ONCE = 1_000
_ROUNDING = 1e-3  # Of the kept vectors.


class Familiarity:
    """The labelled texts, which become vectors only when someone asks or saves.

    A text is unfamiliar if its nearest labelled text is farther, by cosine, than nineteen in twenty
    labelled texts are from theirs.
    """

    def __init__(self, texts: Sequence[str] = (), vectors: Array | None = None) -> None:
        self._texts, self._vectors = texts, vectors
        self._least: float | None = None

    def vectors(self, access: ModelAccess) -> Array:
        """Of the distinct labelled texts, in a random order. No rows if the model gives none."""
        if self._vectors is None:
            distinct = list({" ".join(text.split()): text for text in self._texts}.values())
            kept = stream(0, "familiar").permutation(len(distinct))[:MOST_KEPT]
            usable = len(kept) >= _ONE_IN and _capability(access)
            found = _unit_vectors([distinct[at] for at in kept], access) if usable else ()
            self._vectors, self._texts = np.asarray(found, np.float16), ()
        return self._vectors

    def unfamiliar(self, texts: Sequence[str], access: ModelAccess) -> Array:
        if not _capability(access):
            raise InputError(
                f"{access.name} gives no vectors, so it cannot tell which texts are unfamiliar. "
                'Use a model that does, such as "fusion" or "tfidf".'
            )
        if not len(labeled := self.vectors(access).astype(np.float32)):
            raise InputError(
                f"it takes {_ONE_IN} distinct training texts to tell which texts are unfamiliar. "
                "This model had fewer, or an older alkit saved it without them. "
                "Label more texts, or train and save it again."
            )
        if self._least is None:
            closeness = labeled[:_TEXTS_AT_ONCE] @ labeled.T
            np.fill_diagonal(closeness, -1)
            nearest = np.sort(closeness.max(axis=1))
            self._least = float(nearest[(len(nearest) + 1) // _ONE_IN - 1]) - _ROUNDING
        flags = np.zeros(len(texts), bool)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            part = slice(start, start + _TEXTS_AT_ONCE)
            flags[part] = (_unit_vectors(texts[part], access) @ labeled.T).max(axis=1) < self._least
        return flags


def _capability(access: ModelAccess) -> type | None:
    """Features tell better than trained vectors, unless they cost a second network."""
    model = access.untrained
    if offers(model, Features) and not getattr(model, "features_on_request", False):
        return Features
    return Embeddings if offers(model, Embeddings) else None


def _unit_vectors(texts: Sequence[str], access: ModelAccess) -> Array:
    outputs = Outputs(texts, access)
    vectors = outputs.features() if _capability(access) is Features else outputs.embeddings()
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)
