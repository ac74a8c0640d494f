"""A project's machine labels, as a round takes them and leaves them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from alkit._contracts.task import Answer
from alkit._learning import f1
from alkit._learning.decisions import decided
from alkit._project.labels.classes import Classes
from alkit._project.serving.audit import Sample
from alkit._project.store import labelers as labelers_table
from alkit._project.store import machine_checks
from alkit._project.store import machine_labels as table
from alkit._project.store.file import Db

if TYPE_CHECKING:
    from alkit._learning.engine import Engine


class MachineReader:
    """There may be a label for each of a million texts, so they are read only when they change."""

    def __init__(self) -> None:
        self.edition = 0
        self._names: object = None
        self.said: dict[str, dict[int, Answer | None]] = {}

    def teach(self, db: Db, classes: Classes, engine: "Engine") -> None:
        from alkit._learning.machine_labels import MachineLabels  # It needs SciPy.

        if (now := (table.edition(db), dict(classes.names))) != (self.edition, self._names):
            self.edition, self._names = now
            self.said = {
                labeler.name: {i - 1: classes.name(code) for i, code in table.said(db, labeler.id)}
                for labeler in labelers_table.every(db)
            }
        checked = frozenset(i - 1 for i in machine_checks.answered(db))
        engine.set_machine_labels(MachineLabels(self.said, checked))


def model_scores(
    engine: "Engine", sample: Sample, answers: Mapping[int, Answer]
) -> dict[int, f1.Score]:
    """On the audit, by text id. `answers` reads a row's `class_id`."""
    truth = {row: answers[row.class_id] for row in sample.counted if row.class_id}
    if not (truth and engine.has_learnt):
        return {}
    guesses = decided(engine.classifier, [row.text for row in truth])
    pairs = zip(truth.items(), guesses, strict=True)
    return {row.id: f1.outcome(engine.task, true, guess).score for (row, true), guess in pairs}
