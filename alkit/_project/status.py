"""Where a project stands, as one JSON-able structure. Nothing here trains."""

from collections.abc import Sequence
from typing import Any

from alkit._learning.stopping import verdict_of
from alkit._project import review, rounds, settings
from alkit._project.classes import Classes
from alkit._project.store import Db, one

_WIDE_INTERVAL = 0.2


def status(db: Db, stopping: Sequence[str] = ()) -> dict[str, Any]:
    """`stopping` takes the place of the project's own rules."""
    classes = Classes(db)

    def count(where: str) -> int:
        return int(one(db, f"SELECT count(*) FROM texts WHERE {where}"))

    per_class = dict(
        db.execute("SELECT class_id, count(*) FROM texts WHERE class_id IS NOT NULL GROUP BY 1")
    )
    texts, labeled = one(db, "SELECT coalesce(max(id), 0) FROM texts"), sum(per_class.values())
    audited = count("role IN ('audit', 'retired') AND class_id IS NOT NULL")
    history, accuracy = rounds.snapshots(db, classes), rounds.latest_accuracy(db)
    verdicts = [
        {"rule": rule} | vars(verdict_of(rule, history))
        for rule in stopping or settings.get(db, "stopping")
    ]
    annotators = db.execute(
        "SELECT annotator, count(*), avg(seconds) FROM standing"
        " WHERE kind != 'import' AND class_id IS NOT NULL GROUP BY 1 ORDER BY 1"
    )
    return {
        "items": one(db, "SELECT coalesce(max(id), 0) FROM items"),
        "texts": texts,
        "labeled": labeled,
        "unlabeled": texts - labeled,
        "training_labels": labeled - audited,
        "audit_labels": audited,
        "skipped": count(
            "+class_id IS NULL AND id IN (SELECT text_id FROM answers WHERE class_id IS NULL)"
        ),
        "classes": [
            {"name": name, "count": per_class.get(i, 0)} for i, name in classes.names.items()
        ],
        "model": settings.get(db, "model"),
        "strategy": settings.get(db, "strategy"),
        "current": rounds.is_current(db),
        "accuracy": accuracy,
        "history": rounds.accuracy_over_time(db),
        "stopping": verdicts,
        "advice": _advice(texts, labeled, len(per_class), accuracy, verdicts),
        "annotators": [
            {"name": name, "labels": labels, "mean_seconds": seconds}
            for name, labels, seconds in annotators
        ],
        "agreement": review.agreement(db),
        "conflicts": count("disputed"),
        "likely_errors": one(db, f"SELECT count(*) {review.SUSPECTS}"),
    }


def _advice(
    texts: int,
    labeled: int,
    classes_seen: int,
    accuracy: dict[str, Any] | None,
    verdicts: list[dict[str, Any]],
) -> str:
    if labeled == texts:
        return "Every text has a label." if texts else "Add some texts."
    if not (reasons := [verdict["reason"] for verdict in verdicts if verdict["stop"]]):
        if classes_seen < 2:
            return "Keep labelling. A model needs labels from two classes."
        return " ".join(["Keep labelling.", *(verdict["reason"] for verdict in verdicts)])
    if accuracy is None or accuracy["high"] - accuracy["low"] > _WIDE_INTERVAL:
        reasons.append("More audit labels would show better how accurate the model is.")
    return " ".join(["You can stop.", *reasons])
