"""Guessed labels for unlabelled texts, which steady a model that has few real ones."""

import numpy as np

from alkit_plugins.nn.arrays import Array, margin_uncertainty

_NEIGHBORS = 10
_KEPT_SHARE = 0.9


def guess(scores: Array, similarity: Array) -> tuple[Array, Array]:
    """Rows and their classes: the surest of each class, once every text's neighbours have voted."""
    count = min(_NEIGHBORS, len(scores))
    neighbors = np.argpartition(-similarity, count - 1, axis=1)[:, :count]
    votes = scores + scores[neighbors].mean(axis=1)
    guessed, surest = votes.argmax(axis=1), margin_uncertainty(votes).argsort(kind="stable")
    members = [surest[guessed[surest] == label] for label in np.unique(guessed)]
    kept = np.concatenate([rows[: int(_KEPT_SHARE * len(rows))] for rows in members])
    return kept, guessed[kept]
