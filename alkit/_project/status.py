"""Where a project stands, as one JSON-able structure. Nothing here trains."""

from collections.abc import Sequence
from typing import Any

from alkit._learning.stopping import verdict_of
from alkit._project.labels import review
from alkit._project.labels.classes import Classes
from alkit._project.serving import audit
from alkit._project.store import answers, events, items, rounds, settings, suspects, texts
from alkit._project.store.file import Db

_WIDE_INTERVAL = 0.2


def status(db: Db, stopping: Sequence[str] = ()) -> dict[str, Any]:
    """`stopping` takes the place of the project's own rules."""
    classes, per_class = Classes(db), texts.count_by_class(db)
    size, labeled = texts.count(db), sum(per_class.values())
    audited = sum(len(texts.labels(db, role)) for role in audit.ROLES)
    history, accuracy = rounds.snapshots(db, classes.name), rounds.latest_accuracy(db)
    verdicts = [
        {"rule": rule} | vars(verdict_of(rule, history))
        for rule in stopping or settings.get(db, "stopping")
    ]
    return {
        "items": items.count(db),
        "texts": size,
        "labeled": labeled,
        "unlabeled": size - labeled,
        "training_labels": labeled - audited,
        "audit_labels": audited,
        "skipped": answers.count_skipped(db),
        "classes": [
            {"name": name, "count": per_class.get(i, 0)} for i, name in classes.names.items()
        ],
        "model": settings.get(db, "model"),
        "strategy": settings.get(db, "strategy"),
        "current": rounds.is_current(db),
        "accuracy": accuracy,
        "history": rounds.accuracy_over_time(db),
        "stopping": verdicts,
        "advice": _advice(size, labeled, len(per_class), accuracy, verdicts),
        "annotators": [
            {"name": name, "labels": labels, "mean_seconds": seconds}
            for name, labels, seconds in events.by_annotator(db)
        ],
        "agreement": review.agreement(db),
        "conflicts": texts.count_disputed(db),
        "likely_errors": suspects.count(db),
    }


def _advice(
    size: int,
    labeled: int,
    classes_seen: int,
    accuracy: dict[str, Any] | None,
    verdicts: list[dict[str, Any]],
) -> str:
    if labeled == size:
        return "Every text has a label." if size else "Add some texts."
    if not (reasons := [verdict["reason"] for verdict in verdicts if verdict["stop"]]):
        if classes_seen < 2:
            return "Keep labelling. A model needs labels from two classes."
        return " ".join(["Keep labelling.", *(verdict["reason"] for verdict in verdicts)])
    if accuracy is None or accuracy["high"] - accuracy["low"] > _WIDE_INTERVAL:
        reasons.append("More audit labels would show better how accurate the model is.")
    return " ".join(["You can stop.", *reasons])
