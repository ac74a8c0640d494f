"""The record of a project's rounds."""

import json
import time
from collections.abc import Callable, Sequence
from typing import Any

from alkit._contracts.stopping import Snapshot
from alkit._project.store import settings
from alkit._project.store import texts as texts_table
from alkit._project.store.file import Db, one

_ROUNDS_WITH_PREDICTIONS = 200
_OF_NEW_TEXTS = "json_extract(accuracy, '$.scope') = 'new'"


def record(
    db: Db,
    *,
    revision: int,
    trained_on: str,
    texts: int,
    labels: int,
    untrained: int,
    audited: int,
    accuracy: dict[str, Any] | None,
    predictions: Sequence[int],
) -> bool:
    """Add a round. One that tests the same model on more audit labels replaces the last.

    `texts` is the pool's edition. Returns whether it was added.
    """
    if one(db, "SELECT 1 FROM rounds WHERE revision > ?", revision):  # Another process was quicker.
        return False
    latest = one(db, "SELECT max(id) FROM rounds")
    db.execute("DELETE FROM rounds WHERE id = ? AND trained_on = ?", (latest, trained_on))
    counts = (accuracy["size"], accuracy["correct"]) if accuracy else (0, 0)
    details = json.dumps(accuracy), json.dumps(predictions)
    db.execute(
        "INSERT INTO rounds VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (revision, trained_on, texts, labels, *counts, time.time(), *details, untrained),
    )
    settings.put(db, "round_audit", audited)
    # Added texts change the fixed sample, and old predictions are not worth their room.
    db.execute(
        "UPDATE rounds SET predictions = '[]' WHERE predictions != '[]' AND (texts != ? OR id < ?)",
        (texts, (latest or 0) - _ROUNDS_WITH_PREDICTIONS),
    )
    return True


def is_current(db: Db) -> bool:
    """An audit turn changes the figures too, though not the revision."""
    recorded = one(db, "SELECT max(revision) FROM rounds"), settings.get(db, "round_audit")
    return bool(recorded == (settings.revision(db), texts_table.count_in(db, "audit")))


def latest_accuracy(db: Db) -> dict[str, Any] | None:
    """None too if it speaks of an earlier pool, or is from version 1's audit."""
    stored = one(
        db,
        f"SELECT accuracy FROM rounds WHERE id = (SELECT max(id) FROM rounds) AND {_OF_NEW_TEXTS}"
        " AND texts = ?",
        texts_table.edition(db),
    )
    accuracy: dict[str, Any] | None = json.loads(stored or "null")
    return accuracy


def latest_predictions(db: Db) -> list[int]:
    return list(json.loads(one(db, "SELECT predictions FROM rounds ORDER BY id DESC") or "[]"))


def accuracy_over_time(db: Db) -> list[dict[str, Any]]:
    rows = db.execute(
        "SELECT labels, at, json_remove(accuracy, '$.classes', '$.confusions', '$.automation')"
        " FROM rounds WHERE audit_size ORDER BY id"
    )
    return [{"labels": labels, "at": at} | json.loads(accuracy) for labels, at, accuracy in rows]


def snapshots(db: Db, name_of: Callable[[int], Any]) -> list[Snapshot]:
    return [
        Snapshot(
            labels=labels,
            predictions=tuple(map(name_of, json.loads(predictions))),
            audit_size=size if valid else 0,
            audit_correct=correct if valid else 0,
            audit_unknown=unknown or 0,
            untrained=untrained,
            audit_f1=f1 or 0.0,
            audit_f1_worth=worth or 0.0,
        )
        for labels, untrained, predictions, size, correct, valid, unknown, f1, worth in db.execute(
            f"SELECT labels, untrained, predictions, audit_size, audit_correct, {_OF_NEW_TEXTS},"
            " json_extract(accuracy, '$.unanswered'), json_extract(accuracy, '$.micro_f1.worst'),"
            " json_extract(accuracy, '$.micro_f1.worth') FROM rounds ORDER BY id"
        )
    ]
