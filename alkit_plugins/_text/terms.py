"""A pool of titles and abstracts as TF-IDF terms and topics.

Saved models hold the terms' hashes, so they must never change.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from alkit_plugins._numeric.arrays import Array, unit_rows
from alkit_plugins._text import ngrams

_BITS = 21
_VIEWS = 2  # Words and stems, each with its own columns and an equal share of a record's length.
_TOPIC_SHARE, _TOPICS, _TEXTS_FOR_TOPICS = 0.1, 30, 3000
_STEM = 6  # Letters. Cutting words short needs no stemmer for each language.
_LONGEST_TITLE, _USUAL_TITLE = 300, 100
_LARGE_POOL = 200  # From here on, a term of one record is dropped.
_TEXTS_PER_BLOCK = 200
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_POWERS = np.cumprod(np.full(64, 0x100000001B3, np.uint64))


class Rows(NamedTuple):
    terms: sparse.csr_array
    topics: Array


class Space(NamedTuple):
    """What a pool teaches without labels. `axes` has a row for each of `columns`."""

    columns: Array
    idf: Array
    axes: Array
    center: Array

    def rows(self, texts: Sequence[str]) -> Rows:
        return self.with_topics(_weighted(counts(texts), self.columns, self.idf))

    def with_topics(self, terms: sparse.csr_array) -> Rows:
        topics = unit_rows(terms @ self.axes - self.center) * np.float32(_TOPIC_SHARE**0.5)
        return Rows(terms, topics)


@dataclass(frozen=True)
class Indexed:
    """A pool in its own space."""

    space: Space
    rows: Rows
    row_of: dict[str, int]


@lru_cache(maxsize=1)  # Labelling moves texts within the pool, so every round has the same one.
def indexed(pool: frozenset[str]) -> Indexed:
    texts = sorted(pool)
    counted = counts(texts)
    frequency = np.bincount(counted.indices)
    columns = np.flatnonzero(frequency > (len(texts) >= _LARGE_POOL))
    idf = (1 + np.log((1 + len(texts)) / (1 + frequency[columns]))).astype(np.float32)
    terms = _weighted(counted, columns, idf)
    sample = terms[:: -(-len(texts) // _TEXTS_FOR_TOPICS)]
    axes = np.empty((len(columns), 0), np.float32)
    if count := min(_TOPICS + 1, *sample.shape):  # One more, since the first is the mean.
        axes = np.ascontiguousarray(randomized_svd(sample, count, n_iter=4, random_state=0)[2].T)
    space = Space(columns, idf, axes, sample.mean(axis=0).astype(np.float32) @ axes)
    return Indexed(space, space.with_topics(terms), {text: at for at, text in enumerate(texts)})


def counts(texts: Sequence[str]) -> sparse.csr_array:
    """Of words, of stems, and of the pairs of each. The title counts twice."""
    starts = range(0, len(texts), _TEXTS_PER_BLOCK)
    blocks = [_count(texts[start : start + _TEXTS_PER_BLOCK]) for start in starts]
    return sparse.vstack(blocks, format="csr")


def _count(texts: Sequence[str]) -> sparse.csr_array:
    row, *views = _hashed([f"{_title(text)} . {text}" for text in texts])
    paired, columns = row[:-1] == row[1:], []
    for view, singles in enumerate(views):
        hashes = np.r_[singles, (singles[:-1] * _MULTIPLIER + singles[1:])[paired]]
        mixed = ((hashes ^ (hashes >> np.uint64(29))) * _MULTIPLIER) >> np.uint64(64 - _BITS)
        columns.append(mixed.astype(np.int32) + (view << _BITS))
    cells = np.tile(np.r_[row, row[1:][paired]], _VIEWS), np.concatenate(columns)
    shape = len(texts), _VIEWS << _BITS
    return sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), shape=shape)


def _title(text: str) -> str:
    """The first line, or the start of a text that sets no title apart."""
    line = text.lstrip()[: _LONGEST_TITLE + 1].partition("\n")[0]
    return line if len(line) <= _LONGEST_TITLE else line[:_USUAL_TITLE]


def _hashed(texts: list[str]) -> tuple[Array, Array, Array]:
    """Each word's text, its hash, and the hash of its stem."""
    padded = [f" {ngrams.folded(text)} " for text in texts]
    codes, inside, starts = ngrams.tokens("".join(padded))
    row = np.repeat(np.arange(len(padded), dtype=np.int32), [len(text) for text in padded])
    # Chinese and Japanese have no spaces, so a character stands for a word.
    starts |= (codes >= 0x3040) & (codes <= 0x9FFF)
    firsts = np.flatnonzero(starts[inside])
    if not len(firsts):
        return row[:0], codes[:0], codes[:0]
    place = np.arange(inside.sum()) - firsts[np.cumsum(starts[inside]) - 1]
    parts = codes[inside] * _POWERS[place % len(_POWERS)]
    words, stems = np.add.reduceat(parts, firsts), np.add.reduceat(parts * (place < _STEM), firsts)
    initials, which = np.unique(codes[starts], return_inverse=True)
    is_word = np.array([chr(code).isalnum() for code in initials.tolist()])[which]
    return row[starts][is_word], words[is_word], stems[is_word]


def _weighted(counted: sparse.csr_array, columns: Array, idf: Array) -> sparse.csr_array:
    place = np.searchsorted(columns, counted.indices)
    known = np.append(columns, -1)[place] == counted.indices
    rows = np.repeat(np.arange(counted.shape[0], dtype=np.int32), np.diff(counted.indptr))[known]
    place, views = place[known].astype(np.int32), counted.indices[known] >> _BITS
    values = (1 + np.log(counted.data[known])) * idf[place]
    part, share = _VIEWS * rows + views, (1 - _TOPIC_SHARE) / _VIEWS
    values *= np.sqrt(share / np.bincount(part, values * values)[part], dtype=np.float32)
    pointers = np.searchsorted(rows, np.arange(counted.shape[0] + 1)).astype(np.int32)
    return sparse.csr_array((values, place, pointers), shape=(counted.shape[0], len(columns)))
