"""A project's round engine, kept between rounds and brought up to date with the file."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from alkit._contracts.capabilities import Array, Label
from alkit._contracts.errors import AlkitError, InputError
from alkit._contracts.task import Answer
from alkit._plugins.former import restored
from alkit._plugins.registry import complete
from alkit._project.labels.classes import Classes
from alkit._project.screening import rankers
from alkit._project.serving import audit
from alkit._project.store import events, settings, texts
from alkit._project.store.file import Db, Store
from alkit._project.training import batches, pins
from alkit._project.training.corpus import StoredCorpus
from alkit._project.training.machine_labels import MachineReader
from alkit._project.training.scores import audited

if TYPE_CHECKING:
    from alkit._learning.classifier import Classifier
    from alkit._learning.engine import Engine

Accuracy = dict[str, Any] | None


class MissingPluginError(InputError):
    """The project's model or strategy cannot be built here."""


@dataclass(frozen=True)
class Round:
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
    specs: dict[str, str]  # The model and the strategy.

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


class KeptEngine:
    """It is built anew only when the texts, the classes or the choices change.

    Attributes:
        turn: Held by the thread that uses it.
        candidates: How many texts the next pick scores.
        built_from: What the engine rests on, beside the labels.
        encoded: How many texts of its order have been encoded ahead.
    """

    def __init__(self, store: Store, candidates: int) -> None:
        self._store, self.turn, self.machine = store, threading.Lock(), MachineReader()
        self.candidates, self.encoded = candidates, 0
        self.built_from: tuple[Any, ...] = ()
        self._engine: Engine | None = None
        self._model = ""
        self._reserved: list[int] = []

    @contextmanager
    def pinning(self) -> Iterator[None]:
        """For any work that may load the model's weights."""
        pins.record(self._store)
        try:
            yield
        finally:  # The weights may only now have been downloaded.
            pins.record(self._store)

    @contextmanager
    def round(self) -> Iterator[Round]:
        with self.turn, self.pinning():
            with self._store.read() as db:
                classes = Classes(db)
                engine, labels = self.engine_for(db, classes), texts.labels(db, "picked")
                answers = {code: classes.name(code) for code in texts.count_by_class(db) if code}
                engine.set_labels(
                    {i - 1: answers[label] for i, label in labels.items()},
                    {i - 1: batch for i, batch in batches.by_text(db).items()},
                )
                withheld = np.array(self._reserved + texts.set_aside(db), dtype=np.int64) - 1
                engine.withhold(withheld)
                self.machine.teach(db, classes, engine)
                now = Round(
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
                    rankers.chosen(db),
                )
            yield now

    def engine_for(self, db: Db, classes: Classes) -> "Engine":
        """It may not know the present labels. Call it while holding the `turn`."""
        from alkit._learning.engine import Engine  # Only training needs scikit-learn.

        choices = {name: settings.get(db, name) for name in ("model", "strategy", "seed")}
        edition, names = texts.edition(db), list(classes.names.values())
        descriptions, reserved = classes.descriptions(), audit.reserve_size(db)
        built_from = (edition, names, choices, reserved, *descriptions.items())
        model = pins.model_spec(db)
        if self._engine is None or (built_from, model) != (self.built_from, self._model):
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
            self.built_from, self._model, self.encoded = built_from, model, 0
            self._reserved = texts.lowest(db, reserved)
        return self._engine

    def _first_candidates(self, positions: Array, *_: object) -> Array:
        return positions[: self.candidates]
