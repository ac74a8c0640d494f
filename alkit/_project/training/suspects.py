"""Likely label errors: texts that a model trained without them confidently puts in another class.

Audit labels are left out. Correcting only those that the model disputes would flatter it.
"""

from collections.abc import Iterator

import numpy as np

from alkit._contracts.capabilities import Array
from alkit._learning.classifier import Classifier
from alkit._learning.seeds import stream
from alkit._project.store import settings, suspects, texts
from alkit._project.store.file import Store

FOLDS = 5
FEWEST_LABELS = 40
MOST_LABELS = 20_000
_FEWEST_PER_CLASS = 5


def search(store: Store) -> Iterator[None]:
    """Store the suspects among the labels, pausing after each fold for other work."""
    with store.read() as db:
        model, seed = settings.get(db, "model"), settings.get(db, "seed")
        rows = texts.training_rows(db, MOST_LABELS)
    class_ids, y = np.unique([row.class_id or 0 for row in rows], return_inverse=True)
    if len(rows) < FEWEST_LABELS or (np.bincount(y) >= _FEWEST_PER_CLASS).sum() < 2:
        return
    words = np.array([row.text for row in rows], dtype=object)
    # Dealt out class by class, so that every fold trains on every class that has two labels.
    fold_of = np.lexsort((stream(seed, "folds").random(len(y)), y)).argsort() % FOLDS
    probabilities = np.empty((len(y), len(class_ids)))
    for fold in range(FOLDS):
        out = fold_of == fold
        classifier = Classifier(model=model, seed=seed, classes=range(len(class_ids)))
        probabilities[out] = classifier.fit(words[~out], y[~out]).predict_proba(words[out])
        yield
    found = [
        (rows[at].id, int(class_ids[y[at]]), int(class_ids[other]), score)
        for at, other, score in doubtful(probabilities, y)
    ]
    with store.write() as db:
        suspects.replace(db, found)


def doubtful(probabilities: Array, y: Array) -> list[tuple[int, int, float]]:
    """The row, the likelier class and its lead, where that class is as sure as it usually is."""
    rows, counts = np.arange(len(y)), np.bincount(y)
    own, best = probabilities[rows, y], probabilities.argmax(axis=1)
    usual = np.bincount(y, weights=own) / counts - 1e-6  # A mean of equal values may round up.
    top, known = probabilities[rows, best], counts >= _FEWEST_PER_CLASS
    flagged = (best != y) & (top >= usual[best]) & (own < usual[y]) & known[y] & known[best]
    return [(int(at), int(best[at]), float(top[at] - own[at])) for at in np.flatnonzero(flagged)]
