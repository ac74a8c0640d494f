"""Where a project stands, as one JSON-able structure. Nothing here trains."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from alkit._project import advice
from alkit._project.choices import chosen_model
from alkit._project.labels import review
from alkit._project.labels.classes import Classes
from alkit._project.serving import audit
from alkit._project.store import answers, events, items, rounds, settings, suspects, texts
from alkit._project.store.classes import NO_CLASS
from alkit._project.store.file import Db


def status(db: Db, stopping: Sequence[str] = ()) -> dict[str, Any]:
    """`stopping` takes the place of the project's own rules."""
    classes, per_class, size = Classes(db), texts.count_by_class(db), texts.count(db)
    no_class, labeled = per_class.pop(NO_CLASS, 0), sum(per_class.values())
    held_out = Counter(c for role in audit.HELD_OUT for c in texts.labels(db, role).values())
    training = {name: per_class.get(i, 0) - held_out[i] for i, name in classes.names.items()}
    found = {class_id: counts for class_id, *counts in settings.get(db, "found", [])}
    rare = advice.rare(rounds.latest_predictions(db), classes.names)
    rare_found = {classes.names[class_id]: found.get(class_id, (0, 0)) for class_id in rare}
    held = advice.obstacles(training, rare_found, unmeasured := audit.count_unmeasured(db))
    history, accuracy = rounds.snapshots(db, classes.name), rounds.latest_accuracy(db)
    figures = {
        "items": items.count(db),
        "texts": size,
        "labeled": labeled,
        "unlabeled": size - labeled - no_class,
        "no_class": no_class,
        "training_labels": labeled - held_out.total(),
        "audit_labels": held_out.total(),
        "unmeasured": unmeasured,
        "skipped": answers.count_skipped(db),
        "classes": [
            {"name": name, "count": per_class.get(i, 0)} for i, name in classes.names.items()
        ],
        "task": classes.task.name,
        "model": chosen_model(db),
        "strategy": settings.get(db, "strategy"),
        "current": rounds.is_current(db),
        "accuracy": accuracy,
        "accuracy_in_words": advice.accuracy_in_words(accuracy, sum(map(bool, training.values()))),
        "history": rounds.accuracy_over_time(db),
        "stopping": advice.verdicts(stopping or settings.get(db, "stopping"), history, held),
        "annotators": [
            {"name": name, "labels": labels, "mean_seconds": seconds}
            for name, labels, seconds in events.by_annotator(db)
        ],
        "agreement": review.agreement(db),
        "conflicts": texts.count_disputed(db),
        "changed": texts.count_carried(db),
        "likely_errors": suspects.count(db),
    }
    return figures | {"advice": advice.advice(figures, held)}
