"""Running the round engine on what a project holds. No transaction is open while it works."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import TYPE_CHECKING, Any

import numpy as np

from alkit._contracts.capabilities import Array, Label
from alkit._contracts.errors import AlkitError, InputError
from alkit._contracts.task import SCREENING, Answer
from alkit._learning.candidates import LARGEST_CAP, default_cap
from alkit._plugins.former import restored
from alkit._plugins.registry import complete
from alkit._project.labels.classes import Classes, task_of
from alkit._project.machine import comparison
from alkit._project.serving import audit
from alkit._project.store import events, machine_labels, queue, rounds, settings, texts
from alkit._project.store.file import Db, Store
from alkit._project.store.queue import Pick
from alkit._project.training import batches, pins
from alkit._project.training.corpus import StoredCorpus
from alkit._project.training.machine_labels import MachineReader, model_hits
from alkit._project.training.scores import audited
from alkit._project.training.suggestions import Suggestion, suggest
from alkit._workers import Workers, encoding

if TYPE_CHECKING:
    from alkit._learning.classifier import Classifier
    from alkit._learning.engine import Engine, Query

# Someone is waiting for the first rounds, and a cold encoder takes 20 s for 1,000 texts.
FIRST_CANDIDATES, EARLY_CANDIDATES_PER_LABEL = 200, 50
CANDIDATES_PER_PICK = 4
_FEW_LABELS = 20  # With more, a hurried round's model is worth recording.
_TEXTS_PER_ENCODING = 64

Accuracy = dict[str, Any] | None


class MissingPluginError(InputError):
    """The project's model or strategy cannot be built here."""


@dataclass(frozen=True)
class _Round:
    """An engine that knows the labels of one revision. A text's position is its id less one."""

    engine: "Engine"
    revision: int
    names: dict[int, Label]
    answered: int
    audit: audit.Sample
    busy: list[int]
    withheld: Array
    last_event: int
    edition: int
    answers: dict[int, Answer]  # For every id that a text has as its label.

    @property
    def class_ids(self) -> dict[Label, int]:
        return {name: class_id for class_id, name in self.names.items()}

    def codes_of(self, db: Db, answers: list[Answer]) -> list[int]:
        """Ids for the model's answers. Classes may have changed while it trained."""
        classes, ids, codes = Classes(db), self.class_ids, {}
        for answer in set(answers):
            present = [classes.current(ids[name]) for name in classes.task.present_in(answer)]
            codes[answer] = classes.codes.stored(classes.codes.encode(present, self.names))
        return [codes[answer] for answer in answers]

    def accuracy(self, classifier: "Classifier") -> Accuracy:
        if not self.engine.has_learnt:  # The names alone give no figure.
            return None
        return audited(classifier, self.audit, self.answers.__getitem__, list(self.names.values()))


class Trainer:
    """Threads take turns at it. Labelling never goes through it, and so never waits."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._turn = threading.Lock()
        self._engine: Engine | None = None
        self._built_from: tuple[Any, ...] = ()
        self._model = ""
        self._candidates = FIRST_CANDIDATES
        self._encoded = 0
        self._reserved: list[int] = []
        self._machine = MachineReader()

    def is_due(self, wanted: int, changes: int = 1) -> bool:
        """Whether fewer than `wanted` picks wait, or they are that many changes old."""
        with self._store.read() as db:
            filled = settings.get(db, "queue_revision")
            stale = filled is None or settings.revision(db) - filled >= changes
            return stale or queue.count_waiting(db) < wanted

    def refill(self, size: int, *, hurry: bool = False) -> None:
        """Replace the queue with a new round's picks. In a `hurry`, from the fewest candidates."""
        with self._round() as now:
            if now.engine.task is SCREENING:
                # No suggestion sways a screener, and the rule needs no record of the round.
                self._candidates = len(now.engine.order)
                self._enqueue(now, now.engine.pick(size, now.busy), [])
                return
            count = len(now.engine.labels)
            ramp = FIRST_CANDIDATES + (0 if hurry else EARLY_CANDIDATES_PER_LABEL * count)
            self._candidates = max(CANDIDATES_PER_PICK * size, min(ramp, default_cap(count)))
            if rough := hurry and count < _FEW_LABELS:
                _narrow(now, self._candidates)
            query = now.engine.pick(size, now.busy)
            self._enqueue(now, query, _suggestions(now, query.positions))
            if not (rough and now.engine.has_learnt):  # A rough model is not the project's.
                self._record(now)

    def ranking(self) -> list[int]:
        """The id of every unlabelled text, in the order of picking. Empty if that is random."""
        with self._round() as now:
            self._candidates = len(now.engine.order)
            query = now.engine.pick(self._candidates)
            return [] if query.at_random else [position + 1 for position in query.positions]

    def evaluate(self) -> None:
        """Bring the figures up to date with the present labels, and leave the queue alone."""
        with self._store.read() as db:
            if task_of(db) is SCREENING:  # Its figures need no model.
                return
            begun = texts.count_answered(db) or rounds.latest_accuracy(db)
            due = begun and not rounds.is_current(db)
        if due:
            with self._round() as now:
                self._record(now)
        if begun:
            from alkit._project.training import cross_validation  # It needs scikit-learn.

            with self._turn:
                with self._store.read() as db:
                    self._engine_for(db, Classes(db))  # Says so if a plugin is missing.
                cross_validation.judge_rare_classes(self._store)

    def classifier(self, model: str | None = None) -> "tuple[Classifier, Accuracy]":
        """The project's model, or another, trained on the labels outside the audit."""
        with self._round() as now:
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
        with self._turn, self._pinning():
            with self._store.read() as db:
                engine = self._engine_for(db, Classes(db))
            model: Any = engine.model
            ahead = engine.order[self._encoded : LARGEST_CAP][:_TEXTS_PER_ENCODING]
            if not (len(ahead) and engine.offers_features):
                return False
            model.features(engine.corpus.at(ahead))
            self._encoded += len(ahead)
            return True

    def encode_all(self, workers: Workers) -> int | None:
        """Cache every text's vectors, and count the new ones. None if the model caches none."""
        with self._turn, self._pinning(), self._store.read() as db:
            engine = self._engine_for(db, Classes(db))
            labeled = [
                i - 1 for role in ("picked", *audit.HELD_OUT) for i in texts.labels(db, role)
            ]
        if not encoding.caches_vectors(engine.model):
            return None
        # Labelled texts come first: every round trains on them or is audited by them.
        order = engine.order[np.argsort(~np.isin(engine.order, labeled), kind="stable")]
        with self._pinning():
            return encoding.encode(engine.model, engine.corpus, order, workers)

    @contextmanager
    def _pinning(self) -> Iterator[None]:
        pins.record(self._store)
        try:
            yield
        finally:  # The weights may only now have been downloaded.
            pins.record(self._store)

    @contextmanager
    def _round(self) -> Iterator[_Round]:
        with self._turn, self._pinning():
            with self._store.read() as db:
                classes = Classes(db)
                engine, labels = self._engine_for(db, classes), texts.labels(db, "picked")
                answers = {code: classes.name(code) for code in texts.count_by_class(db) if code}
                engine.set_labels(
                    {i - 1: answers[label] for i, label in labels.items()},
                    {i - 1: batch for i, batch in batches.by_text(db).items()},
                )
                withheld = np.array(self._reserved + texts.set_aside(db), dtype=np.int64) - 1
                engine.withhold(withheld)
                self._machine.teach(db, classes, engine)
                now = _Round(
                    engine,
                    settings.revision(db),
                    classes.names,
                    texts.count_answered(db),
                    audit.sample(db),
                    [text_id - 1 for text_id in texts.busy(db)],
                    withheld,
                    events.last_id(db),
                    texts.edition(db),
                    answers,
                )
            yield now

    def _engine_for(self, db: Db, classes: Classes) -> "Engine":
        from alkit._learning.engine import Engine  # Only training needs scikit-learn.

        choices = {name: settings.get(db, name) for name in ("model", "strategy", "seed")}
        edition, names = texts.edition(db), list(classes.names.values())
        descriptions, reserved = classes.descriptions(), audit.reserve_size(db)
        built_from = (edition, names, choices, reserved, *descriptions.items())
        model = pins.model_spec(db)
        if self._engine is None or (built_from, model) != (self._built_from, self._model):
            try:
                for kind in ("model", "strategy"):
                    complete(kind, choices[kind])
            except AlkitError as error:
                raise MissingPluginError(f"{error}\nTo use another, run alkit set.") from error
            self._engine = Engine(
                StoredCorpus(self._store, texts.last_id(db), texts.ids_in(db, "retired")),
                classes=names if len(names) > 1 else None,
                descriptions=descriptions,
                candidates=self._first_candidates,
                model=model,
                strategy=restored("strategy", choices["strategy"]),
                seed=choices["seed"],
                task=classes.task,
            )
            self._built_from, self._model, self._encoded = built_from, model, 0
            self._reserved = texts.lowest(db, reserved)
        return self._engine

    def _enqueue(self, now: _Round, query: "Query", helps: list[Suggestion]) -> None:
        with self._store.write() as db:
            if now.revision >= settings.get(db, "queue_revision", 0):  # Or another was quicker.
                queue.replace(db, _picks(db, now, query.positions, helps))
                machine_labels.replace_checks(db, (at + 1 for at in query.checks))
                settings.put(db, "queue_revision", now.revision)
                batches.close(db, now.last_event)

    def _first_candidates(self, positions: Array, *_: object) -> Array:
        return positions[: self._candidates]

    def _record(self, now: _Round) -> Accuracy:
        engine = now.engine
        accuracy = now.accuracy(engine.classifier) if engine.has_learnt else None
        hits = model_hits(engine, now.audit, now.answers) if self._machine.said else None
        predictions, task = engine.fixed_predictions(), engine.task
        labels = {position: task.shown(answer) for position, answer in engine.labels.items()}
        unknown = sum(len(task.unknown_in(answer)) for answer in engine.labels.values())
        inputs = f"{(self._built_from, labels)!r}{unknown or ''}".encode()
        with self._store.write() as db:
            if hits is not None:
                comparison.note_round(db, hits, engine.helpers.labelers, self._machine.edition)
            rounds.record(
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
        return accuracy


def _narrow(now: _Round, count: int) -> None:
    """Let the model read no unlabelled text but the candidates, for this round alone."""
    order, taken = now.engine.order, [*now.engine.labels, *now.busy]
    free = order[~np.isin(order, np.append(now.withheld, taken))]
    now.engine.withhold(np.setdiff1d(order, free[:count]))


def _suggestions(now: _Round, positions: list[int]) -> list[Suggestion]:
    if not (positions and now.engine.can_predict):
        return []
    return suggest(now.engine.classifier, now.engine.corpus.at(positions), now.class_ids)


def _picks(db: Db, now: _Round, positions: list[int], helps: list[Suggestion]) -> list[Pick]:
    if not helps:
        return [Pick(position + 1) for position in positions]
    codes = now.codes_of(db, [each.answer for each in helps])
    return [
        Pick(position + 1, code, each.highlights, each.confidence)
        for position, code, each in zip(positions, codes, helps, strict=True)
    ]
