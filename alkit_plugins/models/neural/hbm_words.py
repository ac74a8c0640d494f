"""The word view of `hbm`: a linear model on the words, whose logits add to the network's.

A sentence's mean vector blurs the one word that may decide, such as the name of a product.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from alkit_plugins._numeric import ridge
from alkit_plugins._numeric.arrays import Array
from alkit_plugins._text import ngrams

_FILE = "words.npz"
_DIGITS = re.compile(r"\d+")
_PENALTY = 0.5


def words_of(text: str) -> list[str]:
    """Without punctuation. A number stands alone, so that "486dx" and "486sx" share one."""
    return [word for word in ngrams.words(_DIGITS.sub(r" \g<0> ", text)) if word[0].isalnum()]


def count(texts: Sequence[str]) -> tuple[dict[str, int], sparse.csr_array]:
    """Each word's column, and how often it occurs in each text."""
    columns: dict[str, int] = {}
    found = [[columns.setdefault(word, len(columns)) for word in words_of(text)] for text in texts]
    return columns, _counted(found, max(len(columns), 1))


def count_in(texts: Sequence[str], columns: Mapping[str, int]) -> sparse.csr_array:
    found = [[columns[word] for word in words_of(text) if word in columns] for text in texts]
    return _counted(found, max(len(columns), 1))


def learn(counts: sparse.csr_array, y: Array, weights: Array, classes: int) -> tuple[Array, Array]:
    """Each word's importance, and its slope for each class.

    The importance is the inverse document frequency, times the root of the log-count ratio of
    Wang and Manning (2012) between the classes that use the word most and least.
    """
    uses = counts.sign().T @ ((y[:, None] == np.unique(y)) * weights[:, None])
    frequency = uses.sum(axis=1)
    known = frequency > 0
    rates = np.log((uses + 1) / (uses.sum(axis=0) + max(known.sum(), 1)))
    idf = 1 + np.log((1 + weights.sum()) / (1 + frequency))
    importance = known * idf * np.sqrt(np.ptp(rates, axis=1))
    return importance, slopes_for(weighted_rows(counts, importance), y, weights, classes)


def weighted_rows(counts: sparse.csr_array, importance: Array) -> sparse.csr_array:
    rows = counts.copy()
    rows.data = (1 + np.log(rows.data)) * importance[rows.indices]
    return sparse.csr_array(normalize(rows))


def slopes_for(rows: Any, y: Array, weights: Array, classes: int) -> Array:
    """Shape (columns, classes), from dense or sparse rows of unit length."""
    regression = Ridge(_PENALTY, fit_intercept=False)
    regression.fit(rows, ridge.targets(y, classes), weights)
    slopes: Array = regression.coef_.T
    return slopes


@dataclass(frozen=True)
class WordView:
    """`share` is the words' part in the variance of the whole model's logits."""

    columns: Mapping[str, int]
    importance: Array
    slopes: Array
    bias: Array
    share: float

    def logits(self, sentences: Sequence[str]) -> Array:
        """Shape (sentences, classes). Their mean is the document's logits.

        A word's part is shared equally among its occurrences.
        """
        columns = self.columns
        found = [[columns[w] for w in words_of(each) if w in columns] for each in sentences]
        used, places = np.unique(np.concatenate(found).astype(int), return_inverse=True)
        times = np.bincount(places)
        values = (1 + np.log(times)) * self.importance[used]
        values /= times * max(float(np.linalg.norm(values)), 1e-12)
        parts = np.zeros((len(sentences), len(self.bias)))
        owners = np.repeat(np.arange(len(sentences)), list(map(len, found)))
        np.add.at(parts, owners, (values[:, None] * self.slopes[used])[places])
        return np.asarray(len(sentences) * parts + self.bias, np.float32)

    def highlights(self, attention: Array, logits: Array, label: int) -> Array:
        """Move `share` of a document's attention to the sentences whose words favour `label`."""
        evidence = np.maximum(logits[:, label] - self.bias[label], 0)
        if not evidence.any():
            return attention
        by_words = evidence * attention.sum() / evidence.sum()
        return np.asarray((1 - self.share) * attention + self.share * by_words)

    def save(self, folder: Path) -> None:
        words = np.frombuffer(" ".join(self.columns).encode(), np.uint8)
        np.savez_compressed(
            folder / _FILE,
            words=words,
            importance=self.importance,
            slopes=self.slopes,
            bias=self.bias,
            share=self.share,
        )

    @classmethod
    def load(cls, folder: Path) -> "WordView":
        with np.load(folder / _FILE) as saved:
            words = saved["words"].tobytes().decode().split()
            columns = {word: column for column, word in enumerate(words)}
            arrays = saved["importance"], saved["slopes"], saved["bias"]
            return cls(columns, *arrays, float(saved["share"]))


def _counted(found: list[list[int]], width: int) -> sparse.csr_array:
    columns = np.concatenate(found).astype(np.int32)
    rows = np.repeat(np.arange(len(found), dtype=np.int32), list(map(len, found)))
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(found), width))
