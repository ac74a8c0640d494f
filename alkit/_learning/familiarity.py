"""Whether a text is like any that a model was trained on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

from alkit._contracts.capabilities import Array, Embeddings, Features, offers
from alkit._contracts.errors import InputError
from alkit._learning.access import ModelAccess
from alkit._learning.outputs import Outputs
from alkit._learning.seeds import stream

MOST_KEPT = 10_000
_ONE_IN = 20  # So many texts like the labelled ones get the flag by chance.
_TEXTS_AT_ONCE = 1_000
_ROUNDING = 1e-3  # Of the kept vectors.
_WORD = r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+"  # No digits. A CJK character is a word.
_NEAR_COPY = 0.7  # The cosine between two texts' words, weighted by rarity.
_BY_CHANCE = 0.2  # So many short texts have a near copy in any sample, as new ones then will.


class Kept(NamedTuple):
    """What a saved classifier holds in place of its texts.

    Attributes:
        vectors: Of the distinct labelled texts, in a random order. No rows if the model gives none.
        least: The cosine with its nearest labelled text from which a text is familiar.
    """

    vectors: Array
    least: float


class Familiarity:
    """The labelled texts, which become vectors only when someone asks or saves.

    A text is unfamiliar if its nearest labelled text is farther, by cosine, than nineteen in twenty
    labelled texts are from theirs.
    """

    def __init__(self, texts: Sequence[str] = (), kept: Kept | None = None) -> None:
        self._texts, self._kept = texts, kept

    def kept(self, access: ModelAccess) -> Kept:
        if self._kept is None:
            distinct = list({" ".join(text.split()): text for text in self._texts}.values())
            order = stream(0, "familiar").permutation(len(distinct))[:MOST_KEPT]
            found = Kept(np.empty(0, np.float16), 0.0)
            if len(texts := [distinct[at] for at in order]) >= _ONE_IN and _capability(access):
                vectors = _unit_vectors(texts, access).astype(np.float16)
                found = Kept(vectors, _least(vectors.astype(np.float32), texts))
            self._kept, self._texts = found, ()
        return self._kept

    def unfamiliar(self, texts: Sequence[str], access: ModelAccess) -> Array:
        if not _capability(access):
            raise InputError(
                f"{access.name} gives no vectors, so it cannot tell which texts are unfamiliar. "
                'Use a model that does, such as "fusion" or "tfidf".'
            )
        vectors, least = self.kept(access)
        if not len(labeled := vectors.astype(np.float32)):
            raise InputError(
                f"it takes {_ONE_IN} distinct training texts to tell which texts are unfamiliar. "
                "This model had fewer, or an older alkit saved it without them. "
                "Label more texts, or train and save it again."
            )
        flags = np.zeros(len(texts), bool)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            part = slice(start, start + _TEXTS_AT_ONCE)
            flags[part] = (_unit_vectors(texts[part], access) @ labeled.T).max(axis=1) < least
        return flags


def _least(vectors: Array, texts: Sequence[str]) -> float:
    closeness = vectors[:_TEXTS_AT_ONCE] @ vectors.T
    np.fill_diagonal(closeness, -1)
    # Quoted or reworded copies would set a bar that no new text could reach.
    closeness[_near_copies(texts)] = -1
    nearest = np.sort(closeness.max(axis=1))
    return float(nearest[(len(nearest) + 1) // _ONE_IN - 1]) - _ROUNDING


def _near_copies(texts: Sequence[str]) -> Array:
    """Which texts are near copies of each of the first ones, if there are more than by chance.

    It goes by words, since a trained model's vectors may be as close for any two texts of a class.
    """
    present = HashingVectorizer(token_pattern=_WORD, binary=True, norm=None).transform(texts)
    words = TfidfTransformer().fit_transform(present)
    near: Array = (words[:_TEXTS_AT_ONCE] @ words.T > _NEAR_COPY).toarray()
    np.fill_diagonal(near, False)
    near[near.sum(axis=1) == len(texts) - 1] = False  # Such a text has no other to be measured by.
    return near if near.any(axis=1).mean() > _BY_CHANCE else np.zeros_like(near)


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
