"""The model for screening: ridge regression on terms and topics, against the unread records."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from alkit import TrainingData
from alkit_plugins._numeric.arrays import Array
from alkit_plugins._text import terms
from alkit_plugins._text.sentences import sentences, spans_by_text
from alkit_plugins.models.activation import LogitModel
from alkit_plugins.models.linear.base import NEVER, in_blocks
from alkit_plugins.models.weighting import weighted
from alkit_plugins.options import IRRELEVANT, RELEVANT, NonNegative, Positive

_SHARPNESS = 4


@dataclass
class Screener(LogitModel):
    """Ranks titles and abstracts, with no download. Its probabilities are not calibrated.

    A class's description counts as one labelled text.

    Attributes:
        penalty: How strongly the weights are held near zero.
        unread: Most unread records are irrelevant, so together they count against a class, this
            many times as much as its own texts count for it.
    """

    penalty: Positive = 3.0
    unread: NonNegative = 1.0

    version = 1
    explainer = "contribution"
    reads_class_names = True
    reads_whole_pool = True

    def fit(self, data: TrainingData) -> None:
        data, trust = weighted(data)
        described = {at: text for at, text in enumerate(data.descriptions or ()) if text}
        pool = terms.indexed(frozenset([*data.texts, *data.unlabeled, *described.values(), ""]))
        rows = [pool.row_of[text] for text in (*data.texts, *described.values())]
        votes = np.zeros((len(pool.row_of), len(data.classes)))
        y = np.r_[data.y, list(described)].astype(np.int64)
        np.add.at(votes, (np.array(rows, np.int64), y), np.r_[trust, np.ones(len(described))])

        self.space, self._row_of = pool.space, pool.row_of
        self.weights = np.zeros((_width(pool.rows), len(data.classes)), np.float32)
        for at, name in enumerate(data.classes):
            if name == IRRELEVANT:  # It stays at zero, and is what the others are measured by.
                continue
            if name == RELEVANT or votes[:, at].any():
                self.weights[:, at] = _SHARPNESS * self._against_the_rest(pool.rows, votes, at)
            if not votes[:, at].any():  # It may rank texts, but is never predicted.
                self.weights[-1, at] += NEVER
        self._of_pool = _times(pool.rows, self.weights)

    def logits(self, texts: Sequence[str]) -> Array:
        rows = np.array([self._row_of.get(text, -1) for text in texts])
        logits: Array = self._of_pool[rows]
        if new := [texts[at] for at in np.flatnonzero(rows < 0).tolist()]:
            logits[rows < 0] = in_blocks(new, lambda b: _times(self.space.rows(b), self.weights))
        return logits

    def explanations(self, texts: Sequence[str]) -> list[list[tuple[int, int, float]]]:
        """What speaks for the likeliest class other than "irrelevant"."""
        logits = self.logits(texts)
        leading = np.where(self.weights[:-1].any(axis=0), logits, -np.inf).argmax(axis=1)
        documents = [sentences(text) for text in texts]
        every = [sentence for document in documents for sentence in document]
        evidence = (self.logits(every) if every else logits[:0]) - self.weights[-1]
        return spans_by_text(texts, documents, evidence, leading)

    def save(self, folder: Path) -> None:
        np.savez(folder / "screener.npz", weights=self.weights, **self.space._asdict())

    def load(self, folder: Path) -> None:
        with np.load(folder / "screener.npz") as saved:
            self.space = terms.Space(*(saved[name] for name in terms.Space._fields))
            self.weights = saved["weights"]
        self._row_of, self._of_pool = {}, self.weights[:1]

    def _against_the_rest(self, rows: terms.Rows, votes: Array, at: int) -> Array:
        """The class's texts, the other labelled ones and the unread weigh alike, as groups."""
        own, others = votes[:, at], votes.sum(axis=1) - votes[:, at]
        unread = (own + others == 0).astype(np.float64)
        if not own.any():  # What is typical of the pool, and unlike what was turned down.
            own, unread = _summing_to(unread, 1), 0 * unread
        against = _summing_to(others, own.sum()) + _summing_to(unread, self.unread * own.sum())
        return _ridge(rows, own + against, own - against, self.penalty)


def _summing_to(weights: Array, total: float) -> Array:
    return np.asarray(weights * total / (weights.sum() or 1))


def _width(rows: terms.Rows) -> int:
    return int(rows.terms.shape[1] + rows.topics.shape[1] + 1)


def _times(rows: terms.Rows, weights: Array) -> Array:
    """The weights are those of the terms, of the topics, and the intercept."""
    count = rows.terms.shape[1]
    return np.asarray(rows.terms @ weights[:count] + rows.topics @ weights[count:-1] + weights[-1])


def _ridge(rows: terms.Rows, weights: Array, weighted_targets: Array, penalty: float) -> Array:
    """By conjugate gradients. With so strong a penalty, they need about ten steps."""

    def back(values: Array) -> Array:
        values = values.astype(np.float32)
        return np.asarray(np.r_[rows.terms.T @ values, values @ rows.topics, values.sum()])

    def normal(slopes: Array) -> Array:
        return back(weights * _times(rows, slopes)) + np.float32(penalty) * slopes

    system = LinearOperator((_width(rows),) * 2, normal, dtype=np.float32)
    return np.asarray(cg(system, back(weighted_targets), rtol=1e-3, maxiter=100)[0])
