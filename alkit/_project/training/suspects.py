"""Likely label errors: texts that a model trained without them confidently puts in another class.

Audit labels are left out. Correcting only those that the model disputes would flatter it.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from alkit._contracts.capabilities import Array
from alkit._learning.classifier import Classifier
from alkit._learning.seeds import stream
from alkit._project.store import settings, suspects, texts
from alkit._project.store.file import Store
from alkit._project.training import pins

FOLDS = 5
FEWEST_LABELS = 40
MOST_LABELS = 20_000
_FEWEST_PER_CLASS = 5
_SLIPS = 0.05
_POWERS = 2 ** np.linspace(-5, 3, 65)
# The chance runs high, since a model's own confident mistakes look like slips.
_LEAST_CHANCE = 0.85


def search(store: Store) -> Iterator[None]:
    """Store the suspects among the labels, pausing after each fold for other work."""
    with store.read() as db:
        model, seed = pins.model_spec(db), settings.get(db, "seed")
        rows = texts.training_rows(db, MOST_LABELS)
    class_ids, y = np.unique([row.class_id or 0 for row in rows], return_inverse=True)
    if len(rows) < FEWEST_LABELS or (np.bincount(y) >= _FEWEST_PER_CLASS).sum() < 2:
        return
    probabilities = np.empty((len(y), len(class_ids)))
    for out, predicted in folds([row.text for row in rows], y, model, seed):
        probabilities[out] = predicted
        yield
    found = [
        (rows[at].id, int(class_ids[y[at]]), int(class_ids[other]), score)
        for at, other, score in doubtful(probabilities, y)
    ]
    with store.write() as db:
        suspects.replace(db, found)


def folds(words: Sequence[str], y: Array, model: str, seed: int) -> Iterator[tuple[Array, Array]]:
    """Each fold's rows, and their probabilities from a model that was trained without them."""
    every = np.array(words, dtype=object)
    # Dealt out class by class, so that every fold trains on every class that has two labels.
    fold_of = np.lexsort((stream(seed, "folds").random(len(y)), y)).argsort() % FOLDS
    for fold in range(FOLDS):
        out = fold_of == fold
        classifier = Classifier(model=model, seed=seed, classes=range(y.max() + 1))
        yield out, classifier.fit(every[~out], y[~out]).predict_proba(every[out])


def doubtful(probabilities: Array, y: Array) -> list[tuple[int, int, float]]:
    """The row, the likelier class and the chance of a slip, where that chance is high."""
    chance, best = _chance_of_slip(probabilities, y), probabilities.argmax(axis=1)
    known = np.bincount(y) >= _FEWEST_PER_CLASS
    flagged = (chance >= _LEAST_CHANCE) & (best != y) & known[y] & known[best]
    return [(int(at), int(best[at]), float(chance[at])) for at in np.flatnonzero(flagged)]


def _chance_of_slip(probabilities: Array, y: Array) -> Array:
    """Bayes' rule, if a few labels are slips to any other class.

    Models differ in how sure they sound, so the probabilities are first raised to the power that
    explains the labels best.
    """
    relative = np.maximum(probabilities / probabilities.max(axis=1, keepdims=True), 1e-12)
    own = np.array([relative[np.arange(len(y)), y] ** p / (relative**p).sum(1) for p in _POWERS])
    slip = _SLIPS * (1 - own) / (probabilities.shape[1] - 1)
    either = slip + (1 - _SLIPS) * own
    chance: Array = (slip / either)[np.log(either).sum(axis=1).argmax()]
    return chance
