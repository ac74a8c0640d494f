"""An open project, as `Project`, the commands and the page share it."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from os import PathLike
from typing import Any

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import AlkitError, AlkitWarning, InputError
from alkit._contracts.kinds import Labeler
from alkit._io import Record, Scan, odd_rows
from alkit._io.formats.bibliographic.decisions import RELEVANT
from alkit._io.tools import BATCH_COLUMNS
from alkit._plugins.registry import make
from alkit._project import exporting, importing, sources
from alkit._project.choices import check_rule, choose, chosen_model
from alkit._project.desk import Desk
from alkit._project.first_look import FirstLook, first_look
from alkit._project.labels.classes import Classes, task_of
from alkit._project.labels.from_files import MARKS
from alkit._project.labels.people import enrolled
from alkit._project.machine.intake import MachineIntake, check_machines, check_peoples
from alkit._project.machine.prelabeling import Prelabeling
from alkit._project.machine.stored import forget
from alkit._project.screening import exporting as screened
from alkit._project.screening import known
from alkit._project.screening.task import is_screening
from alkit._project.serving import audit, queue
from alkit._project.serving.item import Item
from alkit._project.sources import Named
from alkit._project.store import leases, second_looks, settings
from alkit._project.store.file import Db, Store, created
from alkit._project.training import pins
from alkit._project.training.kept_engine import MissingPluginError
from alkit._project.training.trainer import Trainer

_UNNAMED = Named()


class Additions:
    """Changes that reach a project together, or not at all."""

    def __init__(self, db: Db, *, task_chosen: bool = True) -> None:
        self._db, self._task_chosen = db, task_chosen

    def classes(self) -> list[Label]:
        return list(Classes(self._db).names.values())

    def declare(self, classes: Iterable[Label]) -> None:
        Classes(self._db).declare(classes)

    def scan(self, file: str, named: Named, *, machine: bool = False) -> Scan:
        return sources.scanned(
            self._db, file, named, task_chosen=self._task_chosen, machine=machine
        )

    def add_file(
        self, rows: Scan, named: Named, annotator: str | None, machine: str | None = None
    ) -> importing.Added:
        return self._add(sources.from_table(self._db, rows, named), named, annotator, machine)

    def add_relevant(self, rows: Scan, annotator: str | None) -> importing.Added:
        """Records that are known to be relevant, whatever their file says."""
        marked = (replace(record, label=RELEVANT) for record in rows)
        with known.marking(self._db, rows.source, rows):
            return importing.add(self._db, marked, annotator, None, rows.source)

    def take_back_relevant(self, rows: Scan) -> int:
        """Undo `add_relevant`, and say how many records it had marked."""
        return known.take_back(self._db, rows.source, rows)

    def is_screening(self) -> bool:
        return is_screening(self._db)

    def describe_review(self, about: str) -> None:
        Classes(self._db).describe(RELEVANT, about)

    def add(
        self,
        data: Any,
        annotator: str | None = None,
        named: Named = _UNNAMED,
        machine: str | None = None,
    ) -> importing.Added:
        """Strings, records, or a table in memory."""
        source = sources.from_python(self._db, data, named)
        added = self._add(source, named, annotator, machine)
        for note in odd_rows.left_out(source.notes):  # Only a command shows all the notes.
            warnings.warn(note, AlkitWarning, stacklevel=3)
        return added

    def _add(
        self, source: sources.Source, named: Named, annotator: str | None, machine: str | None
    ) -> importing.Added:
        if machine is not None:
            if named.label is None:
                check_machines(source.label_columns, sources.usual_columns(self._db).label)
            # Its columns are not kept, or a later file's would pass for people's.
            intake = MachineIntake(self._db, machine, source.label_columns)
            added = importing.add(self._db, source.rows, None, source.ids, source.name, intake)
            doubts = intake.doubts
        else:
            doubts = []
            check_peoples(source.label_columns)
            added = importing.add(self._db, source.rows, annotator, source.ids, source.name)
            if added.items or source.to_keep.id:
                sources.keep(self._db, source.to_keep)
        task = task_of(self._db)
        for doubt in [*sources.doubts(source, task, added.updates, added.outcome), *doubts]:
            warnings.warn(doubt, AlkitWarning, stacklevel=4)
        return replace(added, joined=source.joined)

    def count_second_looks(self) -> int:
        return second_looks.count(self._db, Classes(self._db).names)

    def first_look(self) -> FirstLook:
        return first_look(self._db)

    def suit_model(self) -> dict[str, Any]:
        """What the model has now chosen for the texts, if it had not before."""
        return pins.suit(self._db)

    def set_notice(self, notice: str) -> None:
        """A line that the page shows to everyone."""
        settings.put(self._db, "notice", notice)


class Workspace(AbstractContextManager["Workspace"]):
    """An existing project file, for any number of threads.

    Attributes:
        desk: What someone who labels can do, none of which waits for a model.
        trainer: All that needs a model.
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        self.store = Store(path)
        self.desk, self.trainer = Desk(self.store), Trainer(self.store)

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    @staticmethod
    @contextmanager
    def create(path: str | PathLike[str], **choices: Any) -> Iterator[Additions]:
        """A new project, which takes its name only if the block ends well."""
        with created(path) as store, store.write() as db:
            choose(db, **choices)
            yield Additions(db, task_chosen=choices.get("task") is not None)

    def choose(self, *, about: str | None = None, **choices: Any) -> dict[str, Any]:
        """Change the choices that are given, and return them all."""
        with self.store.write() as db:
            choose(db, **choices)
            if about is not None:
                Classes(db).describe(RELEVANT, about)
            pins.suit(db)
            names = ("model", "strategy", "stopping", "audit", "overlap", "seed")
            chosen = {name: settings.get(db, name) for name in names}
            return chosen | {"model": chosen_model(db), "task": task_of(db).name}

    @contextmanager
    def adding(self) -> Iterator[Additions]:
        with self.store.write() as db:
            yield Additions(db)

    def query(
        self,
        n: int,
        annotator: str | None,
        *,
        batch: bool = False,
        audit_only: bool = False,
        second_look: bool = False,
    ) -> list[Item]:
        """The annotator's next texts, picked in the light of every label so far."""
        n = queue.checked_count(n)
        with self.store.write() as db:
            if audit_only:
                audit.check_possible(db)
            holder = leases.Holder(*enrolled(db, annotator), batch)
            queue.release(db, holder, before=None if audit_only else settings.revision(db))
            if second_look:
                return queue.take_second_looks(db, holder, n)
            leases.keep_only(db, holder, second_look=False)
            wanted = n - leases.renew(db, holder)
        if wanted > 0 and not audit_only and self.trainer.is_due(wanted):
            self.trainer.refill(wanted)
        with self.store.write() as db:
            return queue.take(db, holder, n, audit_only=audit_only)

    def prelabeling(
        self, labeler: str | Labeler, n: int | None, name: str | None, *, retry: bool
    ) -> Prelabeling:
        return Prelabeling(self.store, labeler, n, name, retry=retry)

    def forget_labeler(self, name: str) -> None:
        with self.store.write() as db:
            forget(db, name)

    def status(self, stopping: Sequence[str] = ()) -> dict[str, Any]:
        """With the accuracy of a model that knows every label so far, if its plugin is at hand."""
        for spec in stopping:
            make("stopping", spec)  # Unlike a stored rule, one that was just typed is refused.
            check_rule(spec, self.desk.task)
        try:
            self.trainer.evaluate()
        except MissingPluginError as error:
            message = f"the accuracy may be out of date, because {error}"
            warnings.warn(message, AlkitWarning, stacklevel=3)
        return self.desk.status(stopping=stopping)

    def shares(self) -> dict[str, Any]:
        """Each class's share of the items. It takes five trainings, and labelling need not wait."""
        from alkit._project.training.counting import class_shares  # It needs scikit-learn.

        if self.desk.screening:
            raise InputError(
                "a review has no shares to estimate, since its records are not read at random. "
                "For its counts, run alkit report."
            )
        return class_shares(self.store)

    @contextmanager
    def exported(self) -> Iterator[tuple[list[str], Iterator[dict[str, Any]]]]:
        """The columns, and a stream of every item, from one consistent view."""
        ranking = self._ranking() if self.desk.screening else None
        with self.store.read() as db:
            table = exporting.columns(db), exporting.rows(db)
            yield table if ranking is None else screened.arranged(db, *table, ranking)

    def _ranking(self) -> list[int]:
        try:
            return self.trainer.ranking()
        except AlkitError as error:  # People's decisions must come out whatever a model does.
            message = f"the unread records are not ranked, because {error}"
            warnings.warn(message, AlkitWarning, stacklevel=2)
            return []

    @contextmanager
    def answers(self) -> Iterator[tuple[list[str], Iterator[dict[str, Any]]]]:
        """The same for every answer that was ever given."""
        with self.store.read() as db:
            yield exporting.ANSWER_COLUMNS, exporting.answer_rows(db)

    def scan(
        self,
        file: str | PathLike[str],
        text: Any = None,
        *,
        id: str | None = None,
        labels: bool = True,
    ) -> Scan:
        """A file, read as the project's earlier ones were where no column is named."""
        with self.store.read() as db:
            return sources.scanned(db, file, Named(text or None, None, id), labels=labels)

    def compare(self, records: Iterable[Record]) -> importing.Comparison:
        """Set a file against the project."""
        with self.store.read() as db:
            own = (*MARKS, *BATCH_COLUMNS, *exporting.columns(db))
            own += screened.ALL_COLUMNS if is_screening(db) else ()
            return importing.compare(db, records, set(own))
