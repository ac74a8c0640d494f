"""Ridge training with guessed labels too, which steady a model that has few real ones."""

from typing import Any

import numpy as np

from alkit_plugins._numeric import large_ridge, ridge
from alkit_plugins._numeric.arrays import Array, margin_uncertainty

_NEIGHBORS = 10
_KEPT_SHARE = 0.9
_GUESS_TRUST = 0.3


def solve(
    views: list[Any],
    y: Array,
    trust: Array,
    class_count: int,
    settings: ridge.Settings,
    prior: Array | None = None,
    caution: float = 0,
) -> tuple[Array, float]:
    """Coefficients for each row of the views, and a factor that calibrates their scores.

    Rows past the labels are unlabelled texts. `prior` holds scores for each row from elsewhere,
    which the caller will add to the ridge's before it applies the factor. `caution`, from 0
    to 1, is the share of the guesses' usual trust to withhold.
    """
    size, labels = views[0].shape[0], len(y)
    wanted, penalties = ridge.targets(y, class_count), settings.penalty / ridge.balanced(y, trust)
    if labels > ridge.MOST_FOR_KERNEL:
        return large_ridge.solve(views, settings.mix, wanted, penalties), 1.0
    gram: Any = sum(s * ridge.kernel(view) for s, view in zip(settings.mix, views, strict=True))
    plain = ridge.solve(gram[:labels, :labels], wanted, penalties)
    if size == labels:
        return plain, 1.0

    seen, first = np.unique(y), gram[labels:, :labels] @ plain
    added = 0 if prior is None else prior[labels:]
    guessed_rows, guesses = guess((first + added)[:, seen], gram[labels:, labels:])
    rows, y = np.r_[:labels, labels + guessed_rows], np.r_[y, seen[guesses]]
    each = (1 - caution) * _GUESS_TRUST * min(1, 100 / trust.sum())
    trust = np.r_[trust, np.full(len(guesses), each)]
    coefficients = np.zeros((size, class_count), np.float32)
    coefficients[rows] = ridge.solve(
        gram[np.ix_(rows, rows)],
        ridge.targets(y, class_count),
        settings.penalty / ridge.balanced(y, trust),
    )
    # Guesses widen the margins without being evidence; keep the width that was calibrated.
    before, after = (
        np.mean(1 - margin_uncertainty(scores[:, seen]))
        for scores in (first, gram[labels:] @ coefficients + added)
    )
    return coefficients, float(before / after) if after > 0 else 1.0


def guess(scores: Array, similarity: Array) -> tuple[Array, Array]:
    """Rows and their classes: the surest of each class, once every text's neighbours have voted."""
    count = min(_NEIGHBORS, len(scores))
    neighbors = np.argpartition(-similarity, count - 1, axis=1)[:, :count]
    votes = scores + scores[neighbors].mean(axis=1)
    guessed, surest = votes.argmax(axis=1), margin_uncertainty(votes).argsort(kind="stable")
    members = [surest[guessed[surest] == label] for label in np.unique(guessed)]
    kept = np.concatenate([rows[: int(_KEPT_SHARE * len(rows))] for rows in members])
    return kept, guessed[kept]
