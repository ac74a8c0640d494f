"""Word and character n-grams, hashed in NumPy: no vocabulary, and no Python loop over tokens.

Saved models hold these hashes, so they must never change.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from alkit_plugins._numeric.arrays import Array, unit_rows

_BITS = 20
_HALF = 2**_BITS  # Words hash into the first half of the columns, characters into the second.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_CHARACTER_SIZES = (2, 3, 4)
_CHARACTERS_PER_BLOCK = 100_000
_SPACE, _SYMBOL, _LETTER = range(3)
_WORD_LIMIT = 64
_POWERS = np.cumprod(np.full(_WORD_LIMIT, 0x100000001B3, np.uint64))


def _kind(character: str) -> int:
    # Marks and joiners count as letters, or a Devanagari word would break at every vowel sign.
    if unicodedata.category(character)[0] in "LMN" or character in "\u200c\u200d":
        return _LETTER
    return _SPACE if character.isspace() else _SYMBOL


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def tokens(joined: str) -> tuple[Array, Array, Array]:
    """The code points, whether each is in a token, and whether it starts one."""
    codes = np.frombuffer(joined.encode("utf-32-le", "replace"), np.uint32)
    table = np.zeros(int(codes.max()) + 1, np.uint8)
    table[codes] = 1
    present = np.flatnonzero(table)
    table[present] = [_kind(chr(code)) for code in present]
    kinds = table[codes]
    starts = (kinds == _SYMBOL) | ((kinds == _LETTER) & (np.roll(kinds, 1) != _LETTER))
    return codes.astype(np.uint64), kinds != _SPACE, starts


def words(text: str) -> list[str]:
    """Lower-cased runs of letters and digits, and each other symbol on its own."""
    padded = f" {folded(text)} "
    _, inside, starts = tokens(padded)
    ends = inside & np.roll(starts | ~inside, -1)
    bounds = zip(np.flatnonzero(starts), np.flatnonzero(ends), strict=True)
    return [padded[start : end + 1] for start, end in bounds]


def counts(texts: Sequence[str]) -> sparse.csr_array:
    """How often each word, word pair and run of two to four characters occurs in each text."""
    padded = [f" {folded(text)} " for text in texts]
    block_of = np.cumsum([len(text) for text in padded]) // _CHARACTERS_PER_BLOCK
    edges = [0, *np.flatnonzero(np.diff(block_of)) + 1]
    blocks = [_count(padded[a:b]) for a, b in zip(edges, [*edges[1:], len(texts)], strict=True)]
    return sparse.vstack(blocks, format="csr")


def _count(padded: list[str]) -> sparse.csr_array:
    codes, inside, starts = tokens("".join(padded))
    row = np.repeat(np.arange(len(padded), dtype=np.uint64), [len(text) for text in padded])
    keys = []

    def add(rows: Array, hashes: Array, offset: int) -> None:
        mixed = ((hashes ^ (hashes >> np.uint64(29))) * _MULTIPLIER) >> np.uint64(64 - _BITS)
        keys.append(rows * np.uint64(2 * _HALF) + mixed + np.uint64(offset))

    if len(firsts := np.flatnonzero(starts[inside])):
        place = np.arange(inside.sum()) - firsts[np.cumsum(starts[inside]) - 1]
        word = np.add.reduceat(codes[inside] * _POWERS[place % _WORD_LIMIT], firsts)
        word_row = row[starts]
        paired = word_row[:-1] == word_row[1:]
        add(word_row, word, 0)
        add(word_row[1:][paired], (word[:-1] * _MULTIPLIER + word[1:])[paired], 0)
    run = codes
    for size in range(2, max(_CHARACTER_SIZES) + 1):
        run = run[:-1] * _MULTIPLIER + codes[size - 1 :]
        whole = row[: len(run)] == row[size - 1 :]
        if size in _CHARACTER_SIZES:
            add(row[: len(run)][whole], run[whole], _HALF)

    ordered = np.sort(np.concatenate(keys))
    new = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1]])
    cells, times = ordered[new].astype(np.int64), np.diff(new, append=len(ordered))
    pointers = np.searchsorted(cells, np.arange(len(padded) + 1) * 2 * _HALF)
    parts = times.astype(np.float32), (cells % (2 * _HALF)).astype(np.int32)
    return sparse.csr_array((*parts, pointers.astype(np.int32)), shape=(len(padded), 2 * _HALF))


@dataclass(frozen=True)
class Weighting:
    """TF-IDF. Words and characters each make up half of a row's unit length."""

    idf: Array

    @classmethod
    def learn(cls, counted: sparse.csr_array, trust: Array | None = None) -> "Weighting":
        """`trust` is how many texts each row counts for."""
        size, each = counted.shape[0], None
        if trust is not None and (trust != 1).any():  # Spares a number for every n-gram.
            size, each = trust.sum(), np.repeat(trust, np.diff(counted.indptr))
        frequency = np.bincount(counted.indices, each, minlength=2 * _HALF)
        idf, seen = np.full(2 * _HALF, 1 + np.log(1 + size), np.float32), frequency > 0
        idf[seen] = 1 + np.log((1 + size) / (1 + frequency[seen]))  # Most columns are empty.
        return cls(idf)

    def apply(self, counted: sparse.csr_array) -> sparse.csr_array:
        values = (1 + np.log(counted.data)) * self.idf[counted.indices]
        rows = np.repeat(np.arange(counted.shape[0], dtype=np.int32), np.diff(counted.indptr))
        part = 2 * rows + (counted.indices >= _HALF)
        values /= np.sqrt(2 * np.bincount(part, values * values)).astype(np.float32)[part]
        return sparse.csr_array((values, counted.indices, counted.indptr), shape=counted.shape)


def sketch(rows: sparse.csr_array, width: int) -> Array:
    """A dense unit vector per row that roughly keeps angles: columns folded together with signs."""
    signs = 1 - 2 * (rows.indices // width % 2).astype(np.float32)
    parts = rows.data * signs, rows.indices % width, rows.indptr
    return unit_rows(sparse.csr_array(parts, shape=(rows.shape[0], width)).toarray())
