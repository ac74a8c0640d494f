"""The record of a project's rounds."""

import json
import time
from collections.abc import Callable, Sequence
from typing import Any

from alkit._contracts.stopping import Snapshot
from alkit._project.store import settings
from alkit._project.store.file import Db, one

_ROUNDS_WITH_PREDICTIONS = 200


def record(
    db: Db,
    *,
    revision: int,
    trained_on: str,
    texts: int,
    labels: int,
    accuracy: dict[str, Any] | None,
    predictions: Sequence[int],
) -> None:
    """Add a round. One that tests the same model on more audit labels replaces the last."""
    if one(db, "SELECT 1 FROM rounds WHERE revision > ?", revision):  # Another process was quicker.
        return
    latest = one(db, "SELECT max(id) FROM rounds")
    db.execute("DELETE FROM rounds WHERE id = ? AND trained_on = ?", (latest, trained_on))
    counts = (accuracy["size"], accuracy["correct"]) if accuracy else (0, 0)
    details = json.dumps(accuracy), json.dumps(predictions)
    db.execute(
        "INSERT INTO rounds VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (revision, trained_on, texts, labels, *counts, time.time(), *details),
    )
    # Added texts change the fixed sample, and old predictions are not worth their room.
    db.execute(
        "UPDATE rounds SET predictions = '[]' WHERE predictions != '[]' AND (texts != ? OR id < ?)",
        (texts, (latest or 0) - _ROUNDS_WITH_PREDICTIONS),
    )


def is_current(db: Db) -> bool:
    return bool(one(db, "SELECT max(revision) FROM rounds") == settings.revision(db))


def latest_accuracy(db: Db) -> dict[str, Any] | None:
    stored = one(db, "SELECT accuracy FROM rounds ORDER BY id DESC LIMIT 1")
    accuracy: dict[str, Any] | None = json.loads(stored or "null")
    return accuracy


def accuracy_over_time(db: Db) -> list[dict[str, Any]]:
    rows = db.execute(
        "SELECT labels, at, json_remove(accuracy, '$.classes') FROM rounds"
        " WHERE audit_size ORDER BY id"
    )
    return [{"labels": labels, "at": at} | json.loads(accuracy) for labels, at, accuracy in rows]


def snapshots(db: Db, name_of: Callable[[int], Any]) -> list[Snapshot]:
    return [
        Snapshot(
            labels=labels,
            predictions=tuple(map(name_of, json.loads(predictions))),
            audit_size=size,
            audit_correct=correct,
            population=population or 0,
        )
        for labels, predictions, size, correct, population in db.execute(
            "SELECT labels, predictions, audit_size, audit_correct,"
            " json_extract(accuracy, '$.population') FROM rounds ORDER BY id"
        )
    ]
