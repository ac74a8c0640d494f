"""Every output of a linear model on n-grams and, perhaps, dense vectors, written once."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from alkit import progress
from alkit_plugins._numeric.arrays import Array, head_gradient_lengths
from alkit_plugins._text import ngrams
from alkit_plugins._text.sentences import sentences, spans_by_text
from alkit_plugins.models.activation import LogitModel

_TEXTS_IN_MEMORY = 2048
_DROPOUT = 0.3
NEVER = -30.0  # The bias of a class that has no label.


class Inputs(NamedTuple):
    """A row per text in each part. `dense` may have no columns."""

    grams: sparse.csr_array
    dense: Array


class Weights(NamedTuple):
    """Of the two million n-gram columns, only those that training saw have a row of weights."""

    columns: Array
    grams: Array
    dense: Array
    bias: Array


class LinearModel(LogitModel):
    """A subclass turns texts into inputs and embeds them. Its `fit` sets the two attributes."""

    explainer = "contribution"
    weighting: ngrams.Weighting
    weights: Weights

    def inputs(self, texts: Sequence[str]) -> Inputs:
        raise NotImplementedError

    def embed(self, inputs: Inputs) -> Array:
        raise NotImplementedError

    def logits(self, texts: Sequence[str]) -> Array:
        return self._collect(texts, self._logits)

    def embeddings(self, texts: Sequence[str]) -> Array:
        return self._collect(texts, self.embed)

    def probabilities_and_embeddings(self, texts: Sequence[str]) -> tuple[Array, Array]:
        rows = self._collect(texts, lambda x: np.hstack([self._logits(x), self.embed(x)]))
        class_count = len(self.weights.bias)
        return self.activate(rows[:, :class_count]), np.ascontiguousarray(rows[:, class_count:])

    def dropout_samples(self, texts: Sequence[str], *, passes: int, seed: int) -> Array:
        rng = np.random.default_rng(seed)

        def dropped(values: Array) -> Array:
            kept: Array = values * (rng.random(values.shape, np.float32) >= _DROPOUT)
            return kept / (1 - _DROPOUT)

        def sample(inputs: Inputs) -> Array:
            grams, logits = inputs.grams.copy(), []
            for _ in range(passes):
                grams.data = dropped(inputs.grams.data)
                logits.append(self._logits(Inputs(grams, dropped(inputs.dense))))
            return np.stack(logits, axis=1)

        return self.activate(self._collect(texts, sample).swapaxes(0, 1))

    def shared_dropout(self, texts: Sequence[str], *, passes: int, seed: int) -> Array:
        """Shape (texts, passes, classes). A pass hides the same inputs from every text."""
        rng, weights = np.random.default_rng(seed), self.weights
        gram_masks = rng.random((passes, len(weights.grams), 1), np.float32) >= _DROPOUT
        dense_masks = rng.random((passes, len(weights.dense), 1), np.float32) >= _DROPOUT

        def sample(inputs: Inputs) -> Array:
            grams = inputs.grams[:, weights.columns]
            sums = [
                grams @ (weights.grams * of_grams) + inputs.dense @ (weights.dense * of_dense)
                for of_grams, of_dense in zip(gram_masks, dense_masks, strict=True)
            ]
            return np.asarray(np.stack(sums, axis=1) / (1 - _DROPOUT) + weights.bias)

        return self.activate(self._collect(texts, sample))

    def gradient_lengths(self, texts: Sequence[str], *, scope: str, squared: bool) -> Array:
        """The head is the whole model. For "words", the heaviest n-gram stands for the word."""

        def lengths(inputs: Inputs) -> Array:
            squares = inputs.grams.power(2)
            if scope == "words":
                size = squares.max(axis=1).toarray().ravel()
            else:
                size = squares.sum(axis=1) + np.square(inputs.dense).sum(axis=1) + 1
            return head_gradient_lengths(self.activate(self._logits(inputs)), size, squared=squared)

        return self._collect(texts, lengths)

    def baseline(self) -> Array:
        """The logits with no evidence either way."""
        return self.weights.bias

    def explanations(
        self, texts: Sequence[str], *, label: int | None = None
    ) -> list[list[tuple[int, int, float]]]:
        """How far each sentence raises a class's score: above the others', if they compete."""
        predicted = (
            self.foremost(self.probabilities(texts))
            if label is None
            else np.full(len(texts), label)
        )
        documents = [sentences(text) for text in texts]
        every = [sentence for document in documents for sentence in document]
        evidence = self.logits(every) - self.baseline()
        if self.thresholds is None:
            evidence -= evidence[:, self.weights.bias > NEVER].mean(axis=1, keepdims=True)
        # A sentence alone is scaled to unit length; within its text it weighs by its own.
        evidence *= np.sqrt([len(sentence) for sentence in every])[:, None]
        return spans_by_text(texts, documents, evidence, predicted)

    def save(self, folder: Path) -> None:
        np.savez_compressed(folder / "linear.npz", idf=self.weighting.idf, **self.weights._asdict())
        self.save_thresholds(folder)

    def load(self, folder: Path) -> None:
        with np.load(folder / "linear.npz") as saved:
            self.weighting = ngrams.Weighting(saved["idf"])
            self.weights = Weights(*(saved[name] for name in Weights._fields))
        self.load_thresholds(folder)

    def _logits(self, inputs: Inputs) -> Array:
        weights = self.weights
        from_grams = inputs.grams[:, weights.columns] @ weights.grams
        logits: Array = from_grams + inputs.dense @ weights.dense + weights.bias
        return logits

    def _collect(self, texts: Sequence[str], compute: Callable[[Inputs], Array]) -> Array:
        return in_blocks(texts, lambda block: compute(self.inputs(block)))


def in_blocks(texts: Sequence[str], compute: Callable[[Sequence[str]], Array]) -> Array:
    """A row per text, with the working memory of one block."""
    rows = np.empty(0)
    with progress("Scoring", len(texts)) as bar:
        for start in range(0, len(texts), _TEXTS_IN_MEMORY):
            block = compute(texts[start : start + _TEXTS_IN_MEMORY])
            if start == 0:
                rows = np.empty((len(texts), *block.shape[1:]), block.dtype)
            rows[start : start + len(block)] = block
            bar.update(len(block))
    return rows
