"""Where a labeler goes wrong, and what its answers then say about the true classes.

A task asks one or more questions of each text. Arrays of chances have the shape (texts, questions,
outcomes), and answers are outcomes by number. A labeler has one outcome more: it gave no label.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import special

from alkit._contracts.capabilities import Array

UNKNOWN = -1  # Nobody was asked this question about the text.

# Chosen on training rows of the five benchmark sets.
_USUAL_SKILL, _USUAL_SKILL_WORTH = 0.7, 3
_LEAST_SKILL = 0.2
_CLEAR = 3  # Standard errors.
_SELDOM = 0.3  # Of the texts that the model gives a class.
_SAMENESSES = (1, 3, 10, 30, 100)
_POWERS, _DOUBTS = (0.35, 0.5, 0.7, 1, 1.4, 2, 3), (0.005, 0.02, 0.1, 0.3)
_TINY = 1e-9


class Evidence(NamedTuple):
    """People's answers and the labeler's, to texts that were picked without a look at it."""

    truth: Array
    said: Array


def skill(evidence: Evidence, said: Array, outcomes: int) -> float:
    """From 0 for a labeler that guesses, to 1 for one that is always right if it answers."""
    beyond_chance, most, _ = _agreement(*evidence, _shares(said, outcomes)[:, :-1])
    estimate = (beyond_chance + _USUAL_SKILL * _USUAL_SKILL_WORTH) / (most + _USUAL_SKILL_WORTH)
    return float(np.clip(estimate, 0.01, 0.99))


def is_useful(evidence: Evidence, said: Array, model: Array | None, outcomes: int) -> bool:
    """It must agree clearly with people, or else with the model, if there is one to ask."""
    if skill(evidence, said, outcomes) < _LEAST_SKILL or (said == outcomes).all():
        return False
    shares = _shares(said, outcomes)[:, :-1]
    return model is None or any(
        beyond_chance > _CLEAR * error
        for beyond_chance, _, error in (
            _agreement(*evidence, shares),
            _agreement(model.argmax(axis=2), said, shares),
        )
    )


def posterior(evidence: Evidence, said: Array, model: Array | None, outcomes: int) -> Array:
    """Bayes' rule: the model's chances, times how often each outcome leads to the answer."""
    shares = _shares(said, outcomes)
    usual = _normalized(shares[:, :-1])
    if model is None:
        model = np.broadcast_to(usual, (*said.shape, outcomes))
    # A model gives a class with no label no chance at all, which is ignorance and no evidence.
    model = np.where(model.max(axis=0) < _TINY, usual, model)
    matrix = confusion(evidence, shares, skill(evidence, said, outcomes), model.mean(axis=0))
    likelihood = matrix[np.arange(said.shape[1]), :, said]

    def joint(power: float, doubt: float) -> Array:
        return np.asarray(((1 - doubt) * tempered[power] + doubt * usual) * likelihood)

    # Few models are calibrated. The best setting is the one that foresees the labeler best.
    tempered = {power: _normalized(model**power) for power in _POWERS}
    best = max(product(_POWERS, _DOUBTS), key=lambda at: np.log(joint(*at).sum(axis=2)).sum())
    return _normalized(joint(*best))


def confusion(evidence: Evidence, shares: Array, skill: float, expected: Array) -> Array:
    """Shape (questions, true outcomes, answers). `expected` has the model's share of each outcome.

    Each row's counts are drawn towards a labeler that is equally skilled at every class. How far
    is decided by the counts themselves, so that one slip does not condemn a class.
    """
    questions, outcomes = expected.shape
    usual, silent = _normalized(shares[:, :-1]), shares[:, None, -1:]
    skills = (skill * np.minimum(1, usual / (_SELDOM * expected + _TINY)))[:, :, None]
    answers = (1 - silent) * (skills * np.eye(outcomes) + (1 - skills) * usual[:, None, :])
    even = np.concatenate([answers, np.broadcast_to(silent, (questions, outcomes, 1))], axis=2)
    counts, (rows, asked) = np.zeros_like(even), np.nonzero(evidence.truth != UNKNOWN)
    np.add.at(counts, (asked, evidence.truth[rows, asked], evidence.said[rows, asked]), 1)
    seen, totals = counts > 0, counts.sum(axis=2, keepdims=True)

    def log_evidence(sameness: float) -> float:
        prior = sameness * even[seen]
        cells = special.gammaln(prior + counts[seen]) - special.gammaln(prior)
        whole = special.gammaln(sameness + totals) - special.gammaln(sameness)
        return float(cells.sum() - whole.sum())

    weights = special.softmax([log_evidence(sameness) for sameness in _SAMENESSES])
    pairs = zip(weights, _SAMENESSES, strict=True)
    return np.asarray(sum(w * (counts + same * even) / (totals + same) for w, same in pairs))


def _shares(said: Array, outcomes: int) -> Array:
    """How often the labeler gives each answer, shape (questions, outcomes + 1)."""
    counts = np.array([np.bincount(answers, minlength=outcomes + 1) for answers in said.T])
    return _normalized(counts + 0.5)


def _agreement(truth: Array, said: Array, shares: Array) -> tuple[float, float, float]:
    """Agreements beyond chance, the most that there could be, and their standard error."""
    rows, asked = np.nonzero((truth != UNKNOWN) & (said < shares.shape[1]))
    by_chance = _normalized(shares)[asked, truth[rows, asked]]
    agreed = truth[rows, asked] == said[rows, asked]
    error = np.sqrt((by_chance * (1 - by_chance)).sum() + 1)
    return float((agreed - by_chance).sum()), float((1 - by_chance).sum()), float(error)


def _normalized(weights: Array) -> Array:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
