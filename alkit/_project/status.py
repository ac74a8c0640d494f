"""Where a project stands, as one JSON-able structure. Nothing here trains."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from alkit._contracts.capabilities import Label
from alkit._contracts.stopping import Snapshot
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


def status(db: Db, stopping: Sequence[str] = (), *, viewer: str | None = None) -> dict[str, Any]:
    """`stopping` takes the place of the project's own rules. A `viewer` matters in a review."""
    classes, per_label, size = Classes(db), texts.count_by_class(db), texts.count(db)
    task, no_class, labeled = classes.task, per_label.pop(NO_CLASS, 0), sum(per_label.values())
    held_out = Counter(c for role in audit.HELD_OUT for c in texts.labels(db, role).values())
    training = Counter(per_label) - held_out
    accuracy, unlabeled = rounds.latest_accuracy(db), size - labeled - no_class
    labelers = comparison.labelers(db, classes, model_measured=accuracy is not None)
    helped = any(each["labeled"] and each["helps"] is not False for each in labelers)
    figures: dict[str, Any] = {
        "items": items.count(db),
        "texts": size,
        "labeled": labeled,
        "unlabeled": unlabeled,
        "no_class": no_class,
        "empty_labels": sum(
            n for c, n in per_label.items() if not task.present_in(classes.name(c))
        ),
        "training_labels": labeled - held_out.total(),
        "audit_labels": held_out.total(),
        "unmeasured": audit.count_unmeasured(db),
        "skipped": answers.count_skipped(db),
        "classes": [{"name": name, "count": n} for name, n in classes.tally(per_label).items()],
        "task": task.name,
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
            accuracy, unlabeled, helped=helped, copies=1 - size / max(1, items.count(db))
        ),
        "history": rounds.accuracy_over_time(db),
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
    rules = stopping or settings.get(db, "stopping")
    if is_screening(db):
        return figures | _of_a_review(db, rules, viewer)
    history, tally = rounds.snapshots(db, classes.name), classes.tally(training)
    held = advice.obstacles(task, tally, _rare_found(db, classes, history), figures["unmeasured"])
    figures["stopping"] = advice.verdicts(
        rules, order.with_order(db, history, order.as_read(db)), held
    )
    can_train = helped or task.can_train(map(classes.name, per_label))
    return figures | {"advice": advice.advice(figures, held, task, tally, can_train=can_train)}


def _of_a_review(db: Db, rules: Sequence[str], viewer: str | None) -> dict[str, Any]:
    now = progress.progress(db, rules, viewer=viewer)
    said = {"accuracy_in_words": progress.NO_AUDIT, "current": True}
    return said | {name: now[name] for name in ("screening", "stopping", "advice")}


def _rare_found(db: Db, classes: Classes, history: list[Snapshot]) -> dict[Label, Sequence[int]]:
    predictions = history[-1].predictions if history else ()
    rare = advice.rare(classes.task, predictions, classes.names.values())
    found = {classes.names.get(i): counts for i, *counts in settings.get(db, "found", [])}
    return {name: found.get(name, (0, 0)) for name in rare}
