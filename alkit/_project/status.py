"""Where a project stands, as one JSON-able structure. Nothing here trains."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from alkit._project import advice, findings
from alkit._project.choices import chosen_model
from alkit._project.labels import order, review
from alkit._project.labels.classes import Classes
from alkit._project.machine import comparison, wording
from alkit._project.screening import progress
from alkit._project.screening.task import is_screening
from alkit._project.serving import audit
from alkit._project.store import (
    answers,
    events,
    items,
    rounds,
    second_looks,
    settings,
    suspects,
    texts,
)
from alkit._project.store.classes import NO_CLASS
from alkit._project.store.file import Db


def status(db: Db, stopping: Sequence[str] = ()) -> dict[str, Any]:
    """`stopping` takes the place of the project's own rules."""
    classes, per_label, size = Classes(db), texts.count_by_class(db), texts.count(db)
    task, no_class, labeled = classes.task, per_label.pop(NO_CLASS, 0), sum(per_label.values())
    held_out = Counter(c for role in audit.HELD_OUT for c in texts.labels(db, role).values())
    training = Counter(per_label) - held_out
    history, accuracy = rounds.snapshots(db, classes.name), rounds.latest_accuracy(db)
    rare = advice.rare(task, history[-1].predictions if history else (), classes.names.values())
    found = {classes.names.get(i): counts for i, *counts in settings.get(db, "found", [])}
    rare_found, unmeasured = (
        {name: found.get(name, (0, 0)) for name in rare},
        audit.count_unmeasured(db),
    )
    held = advice.obstacles(task, classes.tally(training), rare_found, unmeasured)
    rules, read = stopping or settings.get(db, "stopping"), order.as_read(db)
    labelers = comparison.labelers(db, classes, model_measured=accuracy is not None)
    helped = any(each["labeled"] and each["helps"] is not False for each in labelers)
    figures = {
        "items": items.count(db),
        "texts": size,
        "labeled": labeled,
        "unlabeled": size - labeled - no_class,
        "no_class": no_class,
        "empty_labels": sum(
            n for c, n in per_label.items() if not task.present_in(classes.name(c))
        ),
        "training_labels": labeled - held_out.total(),
        "audit_labels": held_out.total(),
        "unmeasured": unmeasured,
        "skipped": answers.count_skipped(db),
        "classes": [{"name": name, "count": n} for name, n in classes.tally(per_label).items()],
        "task": classes.task.name,
        "model": chosen_model(db),
        "strategy": settings.get(db, "strategy"),
        "current": rounds.is_current(db),
        "accuracy": accuracy,
        "accuracy_in_words": findings.accuracy_in_words(
            accuracy,
            task,
            held_out.total(),
            can_train=helped or task.can_train(map(classes.name, training)),
        ),
        "automation_in_words": findings.automation_in_words(
            accuracy, size - labeled - no_class, helped=helped
        ),
        "history": rounds.accuracy_over_time(db),
        "stopping": advice.verdicts(rules, order.with_order(db, history, read), held),
        "annotators": [
            {"name": name, "labels": labels, "mean_seconds": seconds}
            for name, labels, seconds in events.by_annotator(db)
        ],
        "agreement": review.agreement(db),
        "conflicts": texts.count_disputed(db),
        "changed": texts.count_carried(db),
        "second_looks": second_looks.count(db, classes.names),
        "likely_errors": suspects.count(db),
        "labelers": [each | {"in_words": wording.in_words(each, task)} for each in labelers],
    }
    if is_screening(db):
        said = {"accuracy_in_words": progress.NO_AUDIT, "current": True}
        review_now = progress.progress(db, rules, read)
        del review_now["advice_in_brief"]
        return figures | said | review_now
    can_train = helped or task.can_train(map(classes.name, per_label))
    advised = advice.advice(figures, held, task, classes.tally(training), can_train=can_train)
    return figures | {"advice": advised}
