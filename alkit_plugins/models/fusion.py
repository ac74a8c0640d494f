"""A linear model on three views of a text: an encoder's middle layers, its top, and n-grams."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from alkit import AlkitWarning, TrainingData
from alkit_plugins.models.linear import NEVER, Inputs, LinearModel, Weights, in_blocks
from alkit_plugins.nn import checkpoints, ngrams, ridge, self_training
from alkit_plugins.nn.arrays import Array, margin_uncertainty, unit_rows
from alkit_plugins.nn.sentences import MAX_CHARACTERS, sentences

if TYPE_CHECKING:
    from alkit_plugins.nn.frozen import FrozenEncoder

ENGLISH_ENCODER = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_DEPTHS = (1 / 2, 2 / 3, 5 / 6, 1)  # The last is the top view; the others make the middle one.
# Candidate shares of the middle, the top and the n-grams.
_MIXES = np.array([(1, 1, 1), (1, 4, 1), (0, 1, 0), (1, 1, 0), (0, 2, 1), (2, 1, 1), (1, 1, 2)])
_MOST_FOR_CHOOSING = 600
_MOST_FOR_GUESSING = 1000
_GUESS_TRUST = 0.3


@dataclass
class Fusion(LinearModel):
    """The views' weights, the penalty and the calibration all come from the labels.

    Attributes:
        encoder: A frozen sentence encoder: a hub name or a folder.
    """

    encoder: str = ENGLISH_ENCODER

    version = 1

    def fit(self, data: TrainingData) -> None:
        y, class_count = data.y, len(data.classes)
        texts = [*data.texts, *data.unlabeled]
        self._check_script(texts)
        vectors, counted = self._encode(texts), ngrams.counts(texts)
        self.center, self.weighting = vectors.mean(axis=0), ngrams.Weighting.learn(counted)
        used = slice(None if len(y) <= _MOST_FOR_GUESSING else len(y))
        columns = np.flatnonzero(np.bincount(counted[used].indices))
        grams = self.weighting.apply(counted[used])[:, columns]
        views = [*self._dense_views(vectors[used]), grams]

        settings = _choose(views, y, class_count, data.seed)
        self.mix = settings.mix
        coefficients = settings.sharpness * _coefficients(views, y, class_count, settings)
        # Inputs carry the root of each view's share, so the weights carry the other root.
        *dense, of_grams = (
            np.sqrt(share) * (view.T @ coefficients)
            for share, view in zip(self.mix, views, strict=True)
        )
        bias = np.where(np.bincount(y, minlength=class_count) > 0, 0, NEVER).astype(np.float32)
        self.weights = Weights(columns, of_grams, np.vstack(dense), bias)

    def features(self, texts: Sequence[str]) -> Array:
        return in_blocks(texts, lambda block: self._encode(block, top_only=True)[:, 0])

    def encoding_jobs(self, texts: Sequence[str]) -> list[Any]:
        from alkit_plugins.nn.encoding_jobs import jobs_for

        return jobs_for(self._frozen(), [piece for pieces in _documents(texts) for piece in pieces])

    def inputs(self, texts: Sequence[str]) -> Inputs:
        (middle, top), roots = self._dense_views(self._encode(texts)), np.sqrt(self.mix)
        grams = self.weighting.apply(ngrams.counts(texts))
        return Inputs(roots[2] * grams, np.hstack([roots[0] * middle, roots[1] * top]))

    def embed(self, inputs: Inputs) -> Array:
        return np.hstack([inputs.dense, np.sqrt(self.mix[2]) * ngrams.sketch(inputs.grams, 256)])

    def save(self, folder: Path) -> None:
        super().save(folder)
        np.savez(folder / "views.npz", center=self.center, mix=self.mix)

    def load(self, folder: Path) -> None:
        super().load(folder)
        with np.load(folder / "views.npz") as saved:
            self.center, self.mix = saved["center"], saved["mix"]

    def _dense_views(self, vectors: Array) -> tuple[Array, Array]:
        layers = unit_rows(vectors - self.center)
        return unit_rows(layers[:, :-1].mean(axis=1)), layers[:, -1]

    def _frozen(self) -> "FrozenEncoder":
        from alkit_plugins.nn.frozen import FrozenEncoder  # Setting up a project needs no torch.

        depth, _ = checkpoints.shape(self.encoder)
        layers = tuple(dict.fromkeys(round(share * depth) for share in _DEPTHS))
        return FrozenEncoder(self.encoder, layers, special_tokens=True)

    def _encode(self, texts: Sequence[str], *, top_only: bool = False) -> Array:
        """Unit vectors, shaped (texts, layers, width). A long text is read by sentence."""
        from alkit_plugins.nn import recent

        documents = _documents(texts)
        pieces = [piece for document in documents for piece in document]
        # Every layer is asked for, so that one pass fills the cache for training too.
        halves = recent.rows(self._frozen(), pieces)
        vectors = unit_rows(
            np.array([row[-1:] for row in halves] if top_only else halves, np.float32)
        )
        if len(pieces) == len(texts):
            return vectors
        vectors *= np.sqrt([len(piece) + 1 for piece in pieces], dtype=np.float32)[:, None, None]
        starts = np.cumsum([0, *map(len, documents[:-1])])
        return unit_rows(np.add.reduceat(vectors, starts))

    def _check_script(self, texts: Sequence[str]) -> None:
        letters = [c for text in texts[-200:] for c in text[:200] if c.isalpha()]
        foreign = sum(c > "\u024f" and not "\u1e00" <= c <= "\u1eff" for c in letters)
        if self.encoder == ENGLISH_ENCODER and foreign > len(letters) / 3:
            warnings.warn(
                "many of these texts are not in Latin script, which the default encoder cannot "
                f"read. Use the model \"fusion(encoder='{MULTILINGUAL_ENCODER}')\".",
                AlkitWarning,
                stacklevel=1,
            )


def _documents(texts: Sequence[str]) -> list[list[str]]:
    return [
        sentences(text) if len(text) > MAX_CHARACTERS else [" ".join(text.split())]
        for text in texts
    ]


def _choose(views: list[Any], y: Array, class_count: int, seed: int) -> ridge.Settings:
    rows = np.sort(np.random.default_rng(seed).permutation(len(y))[:_MOST_FOR_CHOOSING])
    kernels = np.array([ridge.kernel(view[rows]) for view in views])
    mixes = (_MIXES / _MIXES.sum(axis=1, keepdims=True)).astype(np.float32)
    # A class with one label cannot vote, and is matched best by the view trained for similarity.
    lone_classes = np.sum(np.bincount(y[rows]) == 1)
    return ridge.choose(
        kernels, y[rows], class_count, mixes, (1 + 0.3 * lone_classes) * mixes[:, 1]
    )


def _coefficients(views: list[Any], y: Array, class_count: int, settings: ridge.Settings) -> Array:
    """A row for each row of the views. Those past the labels are unlabelled texts."""
    size, labels = views[0].shape[0], len(y)
    wanted, penalties = ridge.targets(y, class_count), settings.penalty / ridge.balanced(y)
    if labels > ridge.MOST_FOR_KERNEL:
        return ridge.solve_large(views, settings.mix, wanted, penalties)
    gram: Any = sum(s * ridge.kernel(view) for s, view in zip(settings.mix, views, strict=True))
    plain = ridge.solve(gram[:labels, :labels], wanted, penalties)
    if size == labels:
        return plain

    seen, to_labeled = np.unique(y), gram[labels:, :labels]
    guessed_rows, guesses = self_training.guess(to_labeled @ plain[:, seen], gram[labels:, labels:])
    rows, y = np.r_[:labels, labels + guessed_rows], np.r_[y, seen[guesses]]
    trust = np.where(rows < labels, 1, _GUESS_TRUST * min(1, 100 / labels))
    coefficients = np.zeros((size, class_count), np.float32)
    coefficients[rows] = ridge.solve(
        gram[np.ix_(rows, rows)],
        ridge.targets(y, class_count),
        settings.penalty / ridge.balanced(y, trust),
    )
    # Guesses widen the margins without being evidence; keep the width that was calibrated.
    before, after = (
        np.mean(1 - margin_uncertainty(scores[:, seen]))
        for scores in (to_labeled @ plain, gram[labels:] @ coefficients)
    )
    return coefficients * np.float32(before / after if after > 0 else 1)
