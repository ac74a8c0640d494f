"""Ridge training with guessed labels too, which steady a model that has few real ones."""

from typing import Any

import numpy as np

from alkit_plugins._numeric import large_ridge, ridge
from alkit_plugins._numeric.arrays import Array, margin_uncertainty

_NEIGHBORS = 10
_KEPT_SHARE = 0.9
_GUESS_TRUST = 0.3


def solve(
    views: list[Any], y: Array, trust: Array, class_count: int, settings: ridge.Settings
) -> Array:
    """Coefficients for each row of the views. Those past the labels are unlabelled texts."""
    size, labels = views[0].shape[0], len(y)
    wanted, penalties = ridge.targets(y, class_count), settings.penalty / ridge.balanced(y, trust)
    if labels > ridge.MOST_FOR_KERNEL:
        return large_ridge.solve(views, settings.mix, wanted, penalties)
    gram: Any = sum(s * ridge.kernel(view) for s, view in zip(settings.mix, views, strict=True))
    plain = ridge.solve(gram[:labels, :labels], wanted, penalties)
    if size == labels:
        return plain

    seen, to_labeled = np.unique(y), gram[labels:, :labels]
    guessed_rows, guesses = guess(to_labeled @ plain[:, seen], gram[labels:, labels:])
    rows, y = np.r_[:labels, labels + guessed_rows], np.r_[y, seen[guesses]]
    trust = np.r_[trust, np.full(len(guesses), _GUESS_TRUST * min(1, 100 / trust.sum()))]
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


def guess(scores: Array, similarity: Array) -> tuple[Array, Array]:
    """Rows and their classes: the surest of each class, once every text's neighbours have voted."""
    count = min(_NEIGHBORS, len(scores))
    neighbors = np.argpartition(-similarity, count - 1, axis=1)[:, :count]
    votes = scores + scores[neighbors].mean(axis=1)
    guessed, surest = votes.argmax(axis=1), margin_uncertainty(votes).argsort(kind="stable")
    members = [surest[guessed[surest] == label] for label in np.unique(guessed)]
    kept = np.concatenate([rows[: int(_KEPT_SHARE * len(rows))] for rows in members])
    return kept, guessed[kept]
