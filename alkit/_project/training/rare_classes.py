"""Whether the model has learnt its rare classes, of which the audit holds too few to tell."""

from collections import Counter

import numpy as np

from alkit._project import advice
from alkit._project.labels.classes import Classes
from alkit._project.store import rounds, settings, texts
from alkit._project.store.file import Store
from alkit._project.training import pins
from alkit._project.training.suspects import MOST_LABELS, folds

_GROWTH_PER_TRIAL = 0.1


def judge(store: Store) -> None:
    """Store how many of each class's training texts a model finds when trained without them."""
    with store.read() as db:
        classes, counts = Classes(db), Counter(texts.labels(db, "picked").values())
        if min((counts[i] for i in classes.names), default=0) < advice.ENOUGH_TO_JUDGE:
            return
        rare = advice.rare(rounds.latest_predictions(db), classes.names)
        model, seed = pins.model_spec(db), settings.get(db, "seed")
        tried = {class_id: size for class_id, _, size in settings.get(db, "found", [])}
        changed = [
            abs(counts[i] - tried.get(i, 0)) > _GROWTH_PER_TRIAL * counts[i] for i in classes.names
        ]
        if not rare or (model == settings.get(db, "found_by") and not any(changed)):
            return
        rows = texts.training_rows(db, MOST_LABELS)
    class_ids, y = np.unique([row.class_id or 0 for row in rows], return_inverse=True)
    hits = np.zeros(len(y), bool)
    for out, probabilities in folds([row.text for row in rows], y, model, seed):
        hits[out] = probabilities.argmax(axis=1) == y[out]
    found = np.c_[class_ids, np.bincount(y, hits), np.bincount(y)].astype(int)
    with store.write() as db:
        settings.put(db, "found", found.tolist())
        settings.put(db, "found_by", model)
