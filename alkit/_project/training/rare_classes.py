"""Whether the model has learnt its rare classes, of which the audit holds too few to tell."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from alkit._contracts.capabilities import Array
from alkit._project import advice
from alkit._project.labels.classes import Classes
from alkit._project.store import rounds, settings, texts
from alkit._project.store.file import Db
from alkit._project.training import pins
from alkit._project.training.folds import MOST_LABELS

_GROWTH_PER_TRIAL = 0.1


def are_due(db: Db) -> bool:
    """Whether the advice depends on a trial, and the last one is out of date."""
    classes, labels = Classes(db), texts.labels(db, "picked")
    counts = classes.tally(Counter(labels.values()))
    if not classes.task.has_audit or min(counts.values(), default=0) < advice.ENOUGH_TO_JUDGE:
        return False
    predictions = [classes.name(class_id) for class_id in rounds.latest_predictions(db)]
    if not advice.rare(classes.task, predictions, list(counts)):
        return False
    if len(labels) > MOST_LABELS:  # A trial takes only so many.
        counts = classes.tally(
            Counter(r.class_id or 0 for r in texts.training_rows(db, MOST_LABELS))
        )
    tried = {class_id: size for class_id, _, size in settings.get(db, "found", [])}
    return pins.model_spec(db) != settings.get(db, "found_by") or any(
        abs(counts[name] - tried.get(class_id, 0)) > _GROWTH_PER_TRIAL * counts[name]
        for class_id, name in classes.names.items()
    )


def record(db: Db, model: str, class_ids: Sequence[int], has: Array, said: Array) -> None:
    """Store how many of each class's training texts a model found when trained without them."""
    settings.put(db, "found", np.c_[class_ids, (has & said).sum(axis=0), has.sum(axis=0)].tolist())
    settings.put(db, "found_by", model)
