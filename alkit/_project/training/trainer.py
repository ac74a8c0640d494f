"""Running the round engine on what a project holds. No transaction is open while it works."""

from dataclasses import replace
from hashlib import blake2b
from typing import TYPE_CHECKING, Any

import numpy as np

from alkit._contracts.errors import InputError
from alkit._learning.candidates import LARGEST_CAP, default_cap
from alkit._project.labels.classes import Classes, task_of
from alkit._project.machine import comparison
from alkit._project.screening import rankers
from alkit._project.serving import audit
from alkit._project.store import machine_checks, queue, rounds, settings, texts
from alkit._project.store.file import Db, Store
from alkit._project.store.queue import Pick
from alkit._project.training import batches
from alkit._project.training.kept_engine import Accuracy, KeptEngine, Round
from alkit._project.training.machine_labels import model_scores
from alkit._project.training.suggestions import Suggestion, suggest
from alkit._workers import Workers, encoding

if TYPE_CHECKING:
    from alkit._learning.classifier import Classifier
    from alkit._learning.engine import Query
    from alkit._learning.f1 import Score

# Someone is waiting for the first rounds, and a cold encoder takes 20 s for 1,000 texts.
FIRST_CANDIDATES, EARLY_CANDIDATES_PER_LABEL = 200, 50
CANDIDATES_PER_PICK = 4
_FEW_LABELS = 20  # With more, a hurried round's model is worth recording.
_TEXTS_PER_ENCODING = 64


class Trainer:
    """Threads take turns at it. Labelling never goes through it, and so never waits."""

    def __init__(self, store: Store) -> None:
        self._store, self._kept = store, KeptEngine(store, FIRST_CANDIDATES)

    def is_due(self, wanted: int, changes: int = 1) -> bool:
        """Whether fewer than `wanted` picks wait, or they are that many changes old."""
        with self._store.read() as db:
            filled = settings.get(db, "queue_revision")
            stale = filled is None or settings.revision(db) - filled >= changes
            return stale or queue.count_waiting(db) < wanted

    def refill(self, size: int, *, hurry: bool = False) -> None:
        """Replace the queue with a new round's picks. In a `hurry`, from the fewest candidates."""
        with self._kept.round() as now:
            if now.engine.task.sought is not None:
                # No suggestion sways a screener, and the rule needs no record of the round.
                self._kept.candidates = len(now.engine.order)
                self._enqueue(now, now.engine.pick(size, now.busy), [])
                return
            count = len(now.engine.labels)
            ramp = FIRST_CANDIDATES + (0 if hurry else EARLY_CANDIDATES_PER_LABEL * count)
            self._kept.candidates = max(CANDIDATES_PER_PICK * size, min(ramp, default_cap(count)))
            if rough := hurry and count < _FEW_LABELS:
                _narrow(now, self._kept.candidates)
            query = now.engine.pick(size, now.busy)
            self._enqueue(now, query, _suggestions(now, query.positions))
            if not (rough and now.engine.has_learnt):  # A rough model is not the project's.
                self._record(now)

    def ranking(self) -> list[int]:
        """The id of every unlabelled text, in the order of picking. Empty if that is random."""
        with self._kept.round() as now:
            self._kept.candidates = len(now.engine.order)
            query = now.engine.pick(self._kept.candidates)
            return [] if query.at_random else [position + 1 for position in query.positions]

    def evaluate(self) -> None:
        """Bring the figures up to date with the present labels, and leave the queue alone."""
        with self._store.read() as db:
            if not task_of(db).has_audit:  # Its figures need no model.
                return
            begun = texts.count_answered(db) or rounds.latest_accuracy(db)
            due = begun and not rounds.is_current(db)
        if due:
            with self._kept.round() as now:
                self._record(now)
        if begun:
            from alkit._project.training import cross_validation  # It needs scikit-learn.

            with self._kept.turn:
                with self._store.read() as db:
                    self._kept.engine_for(db, Classes(db))  # Says so if a plugin is missing.
                cross_validation.judge_rare_classes(self._store)

    def classifier(self, model: str | None = None) -> "tuple[Classifier, Accuracy]":
        """The project's model, or another, trained on the labels outside the audit."""
        with self._kept.round() as now:
            if not now.engine.can_predict_with(model or now.engine.model):
                raise InputError(
                    f"training needs {now.engine.task.to_train}, outside the audit sample. "
                    "Label more texts first."
                )
            trained = now.engine.classifier if model is None else now.engine.train(model)
            trained.origin_ = replace(trained.origin_, audit=now.accuracy)
            return trained, self._record(now) if model is None else now.accuracy(trained)

    def encode_ahead(self) -> bool:
        """Encode a few of the texts that later rounds will score. False once none is left."""
        with self._kept.turn, self._kept.pinning():
            with self._store.read() as db:
                engine = self._kept.engine_for(db, Classes(db))
            model: Any = engine.model
            ahead = engine.order[self._kept.encoded : LARGEST_CAP][:_TEXTS_PER_ENCODING]
            if not (len(ahead) and engine.offers_features):
                return False
            model.features(engine.corpus.at(ahead))
            self._kept.encoded += len(ahead)
            return True

    def encode_all(self, workers: Workers) -> int | None:
        """Cache every text's vectors, and count the new ones. None if the model caches none."""
        with self._kept.turn, self._kept.pinning(), self._store.read() as db:
            engine = self._kept.engine_for(db, Classes(db))
            labeled = [
                i - 1 for role in ("picked", *audit.HELD_OUT) for i in texts.labels(db, role)
            ]
        if not encoding.caches_vectors(engine.model):
            return None
        # Labelled texts come first: every round trains on them or is audited by them.
        order = engine.order[np.argsort(~np.isin(engine.order, labeled), kind="stable")]
        with self._kept.pinning():
            return encoding.encode(engine.model, engine.corpus, order, workers)

    def _enqueue(self, now: Round, query: "Query", helps: list[Suggestion]) -> None:
        with self._store.write() as db:
            if now.revision >= settings.get(db, "queue_revision", 0):  # Or another was quicker.
                queue.replace(db, _picks(db, now, query.positions, helps))
                machine_checks.replace(db, (at + 1 for at in query.checks))
                settings.put(db, "queue_revision", now.revision)
                batches.close(db, now.last_event)
                if not now.engine.task.has_audit:  # No round is recorded, which would note them.
                    self._note_labelers(db, now, {})
                    rankers.note(db, now.specs, now.engine.helpers.labelers)

    def _record(self, now: Round) -> Accuracy:
        engine = now.engine
        accuracy = now.accuracy(engine.classifier) if engine.has_learnt else None
        scores = model_scores(engine, now.audit, now.answers) if self._kept.machine.said else {}
        predictions, task = engine.fixed_predictions(), engine.task
        labels = {position: task.shown(answer) for position, answer in engine.labels.items()}
        unknown = sum(len(task.unknown_in(answer)) for answer in engine.labels.values())
        inputs = f"{(self._kept.built_from, labels)!r}{unknown or ''}".encode()
        with self._store.write() as db:
            is_latest = rounds.record(
                db,
                revision=now.revision,
                trained_on=blake2b(inputs, digest_size=16).hexdigest(),
                texts=now.edition,
                labels=now.answered,
                untrained=now.answered - len(engine.labels),
                audited=len(now.audit.counted),
                accuracy=accuracy,
                predictions=now.codes_of(db, predictions),
            )
            if is_latest:
                self._note_labelers(db, now, scores)
        return accuracy

    def _note_labelers(self, db: Db, now: Round, scores: "dict[int, Score]") -> None:
        if self._kept.machine.said:
            engine, edition = now.engine, self._kept.machine.edition
            comparison.note_round(db, scores, engine.helpers, len(engine.labels), edition)


def _narrow(now: Round, count: int) -> None:
    """Let the model read no unlabelled text but the candidates, for this round alone."""
    order, taken = now.engine.order, [*now.engine.labels, *now.busy]
    free = order[~np.isin(order, np.append(now.withheld, taken))]
    now.engine.withhold(np.setdiff1d(order, free[:count]))


def _suggestions(now: Round, positions: list[int]) -> list[Suggestion]:
    if not positions or (suggester := now.engine.suggester) is None:
        return []
    return suggest(suggester, now.engine.corpus.at(positions), now.class_ids)


def _picks(db: Db, now: Round, positions: list[int], helps: list[Suggestion]) -> list[Pick]:
    if not helps:
        return [Pick(position + 1) for position in positions]
    codes = now.codes_of(db, [each.answer for each in helps])
    return [
        Pick(position + 1, code, each.highlights, each.confidence)
        for position, code, each in zip(positions, codes, helps, strict=True)
    ]
