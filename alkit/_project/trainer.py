"""Running a `Engine` on what a project holds. No transaction is open while it works."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import numpy as np

from alkit._contracts.capabilities import Array, Explanations, Features, Label, offers
from alkit._contracts.errors import InputError
from alkit._learning.candidates import LARGEST_CAP, default_cap
from alkit._learning.classifier import Classifier
from alkit._learning.engine import Engine
from alkit._learning.explanation import Span
from alkit._project import audit, queue, rounds, settings
from alkit._project.classes import Classes
from alkit._project.corpus import StoredCorpus
from alkit._project.store import Db, Store, one
from alkit._workers import Workers
from alkit._workers import encoding as _encoding

# Someone is waiting for the first rounds, and a cold encoder takes 20 s for 1,000 texts.
FIRST_CANDIDATES, EARLY_CANDIDATES_PER_LABEL = 200, 50
CANDIDATES_PER_PICK = 4
_TEXTS_PER_ENCODING = 64

Accuracy = dict[str, Any] | None


@dataclass(frozen=True)
class _Round:
    """A learner that knows the labels of one revision. A text's position is its id less one."""

    learner: Engine
    revision: int
    class_ids: dict[Label, int]
    labeled: int
    audit: audit.Sample
    withheld: list[int]

    def accuracy(self, classifier: Classifier) -> Accuracy:
        return audit.accuracy(self.audit, classifier.predict(self.audit.texts).tolist())


class Trainer:
    """Threads take turns at it. Labelling never goes through it, and so never waits."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._turn = threading.Lock()
        self._learner: Engine | None = None
        self._built_from: tuple[Any, ...] = ()
        self._candidates = FIRST_CANDIDATES
        self._encoded = 0

    def refill(self, size: int, *, hurry: bool = False) -> None:
        """Replace the queue with a new round's picks. In a `hurry`, from the fewest candidates."""
        with self._round() as now:
            count = len(now.learner.labels)
            ramp = FIRST_CANDIDATES + (0 if hurry else EARLY_CANDIDATES_PER_LABEL * count)
            self._candidates = max(CANDIDATES_PER_PICK * size, min(ramp, default_cap(count)))
            picks = _with_suggestions(now, now.learner.pick(size, now.withheld).positions)
            with self._store.write() as db:
                queue.replace(db, picks, now.revision)
            self._record(now)

    def evaluate(self) -> None:
        """Record a round for the present labels, and leave the queue alone."""
        with self._round() as now:
            self._record(now)

    def classifier(self, model: str | None = None) -> tuple[Classifier, Accuracy]:
        """The project's model, or another, trained on the labels outside the audit."""
        with self._round() as now:
            learner = now.learner
            if learner.exploring:
                raise InputError(
                    "training needs labels from at least two classes, outside the audit sample. "
                    "Label more texts first."
                )
            if model is None:
                return learner.classifier, self._record(now)
            other = learner.train(model)
            return other, now.accuracy(other)

    def encode_ahead(self) -> bool:
        """Encode a few of the texts that later rounds will score. False once none is left."""
        with self._turn:
            learner = self._learner
            if learner is None or not offers(learner.model, Features):
                return False
            ahead = learner.order[self._encoded : LARGEST_CAP][:_TEXTS_PER_ENCODING]
            if len(ahead):
                learner.model.features(learner.corpus.at(ahead))
            self._encoded += len(ahead)
            return bool(len(ahead))

    def encode_all(self, workers: Workers) -> int | None:
        """Cache every text's vectors, and count the new ones. None if the model caches none."""
        with self._round() as now, self._store.read() as db:
            rows = db.execute("SELECT id - 1 FROM texts WHERE class_id IS NOT NULL")
            learner, labeled = now.learner, [position for (position,) in rows]
        if not _encoding.caches_vectors(learner.model):
            return None
        # Labelled texts come first: every round trains on them or is audited by them.
        order = learner.order[np.argsort(~np.isin(learner.order, labeled), kind="stable")]
        return _encoding.encode(learner.model, learner.corpus, order, workers)

    @contextmanager
    def _round(self) -> Iterator[_Round]:
        with self._turn:
            with self._store.read() as db:
                classes = Classes(db)
                learner = self._learner_for(db, list(classes.names.values()))
                labels = {
                    text_id - 1: classes.names[class_id]
                    for text_id, class_id in db.execute(
                        "SELECT id, class_id FROM texts"
                        " WHERE role = 'picked' AND class_id IS NOT NULL"
                    )
                }
                now = _Round(
                    learner,
                    settings.revision(db),
                    {name: class_id for class_id, name in classes.names.items()},
                    one(db, "SELECT count(*) FROM texts WHERE class_id IS NOT NULL"),
                    audit.sample(db, classes),
                    _withheld(db),
                )
            learner.set_labels(labels)
            yield now

    def _learner_for(self, db: Db, classes: list[Label]) -> Engine:
        choices = {name: settings.get(db, name) for name in ("model", "strategy", "seed")}
        size = one(db, "SELECT max(id) FROM texts")
        built_from = (size, classes, choices)
        if self._learner is None or built_from != self._built_from:
            self._learner = Engine(
                StoredCorpus(self._store, size or 0),
                classes=classes if len(classes) > 1 else None,
                candidates=self._first_candidates,
                **choices,
            )
            self._built_from, self._encoded = built_from, 0
        return self._learner

    def _first_candidates(self, positions: Array, *_: object) -> Array:
        return positions[: self._candidates]

    def _record(self, now: _Round) -> Accuracy:
        learner = now.learner
        accuracy = None if learner.exploring else now.accuracy(learner.classifier)
        predictions = [now.class_ids[name] for name in learner.fixed_predictions()]
        inputs = repr((self._built_from, learner.labels)).encode()
        with self._store.write() as db:
            rounds.record(
                db,
                revision=now.revision,
                trained_on=blake2b(inputs, digest_size=16).hexdigest(),
                texts=len(learner.corpus),
                labels=now.labeled,
                accuracy=accuracy,
                predictions=predictions,
            )
        return accuracy


def _withheld(db: Db) -> list[int]:
    """What the strategy may not pick. Audit texts are left in on purpose: see `audit`."""
    rows = db.execute(
        "SELECT id FROM texts WHERE role = 'retired' UNION"
        " SELECT id FROM (SELECT text_id FROM leases"
        "  UNION SELECT text_id FROM answers WHERE class_id IS NULL)"
        " CROSS JOIN texts ON id = text_id WHERE role = 'picked'"
    )
    return [text_id - 1 for (text_id,) in rows]


def _with_suggestions(now: _Round, positions: list[int]) -> list[queue.Pick]:
    learner = now.learner
    if learner.exploring or not positions:
        return [queue.Pick(position + 1) for position in positions]
    texts, classifier = learner.corpus.at(positions), learner.classifier
    model = classifier.model_
    explains = offers(model, Explanations) and getattr(model, "explainer", None) is not None
    sentences: Sequence[Sequence[Span]] = (
        classifier.explain(texts) if explains else [[] for _ in texts]
    )
    return [
        queue.Pick(position + 1, now.class_ids[name], [span for span in spans if span.salient])
        for position, name, spans in zip(
            positions, classifier.predict(texts).tolist(), sentences, strict=True
        )
    ]
