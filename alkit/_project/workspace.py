"""An open project, as `Project`, the commands and the page share it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from os import PathLike
from typing import Any

from alkit._contracts.capabilities import Label
from alkit._io.records import Record
from alkit._project import exporting, importing
from alkit._project.choices import choose
from alkit._project.desk import Desk
from alkit._project.labels.answers import checked_annotator
from alkit._project.labels.classes import Classes
from alkit._project.serving import queue
from alkit._project.store import leases, settings
from alkit._project.store.file import Db, Store, created
from alkit._project.training.trainer import Trainer


class Additions:
    """Changes that reach a project together, or not at all."""

    def __init__(self, db: Db) -> None:
        self._db = db

    def classes(self) -> list[Label]:
        return list(Classes(self._db).names.values())

    def declare(self, classes: Iterable[Label]) -> None:
        Classes(self._db).declare(classes)

    def add(self, rows: Iterable[Record | str], annotator: str | None = None) -> importing.Added:
        return importing.add(self._db, rows, checked_annotator(annotator))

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
            yield Additions(db)

    def choose(self, **choices: Any) -> None:
        with self.store.write() as db:
            choose(db, **choices)

    @contextmanager
    def adding(self) -> Iterator[Additions]:
        with self.store.write() as db:
            yield Additions(db)

    def query(
        self, n: int, annotator: str | None, *, batch: bool = False, audit_only: bool = False
    ) -> list[queue.Item]:
        """The annotator's next texts, picked in the light of every label so far."""
        n, holder = queue.checked_count(n), leases.Holder(checked_annotator(annotator), batch)
        with self.store.write() as db:
            leases.release(db, holder, before=None if audit_only else settings.revision(db))
            wanted = n - leases.renew(db, holder)
        if wanted > 0 and not audit_only and self.trainer.is_due(wanted):
            self.trainer.refill(wanted, spare=True)
        with self.store.write() as db:
            return queue.take(db, holder, n, audit_only=audit_only)

    def status(self, stopping: Sequence[str] = ()) -> dict[str, Any]:
        """With the accuracy of a model that knows every label so far."""
        self.trainer.evaluate()
        return self.desk.status(stopping=stopping)

    @contextmanager
    def exported(self) -> Iterator[tuple[list[str], Iterator[dict[str, Any]]]]:
        """The columns, and a stream of every item, from one consistent view."""
        with self.store.read() as db:
            yield exporting.columns(db), exporting.rows(db)

    def count_missing_labels(self, records: Iterable[Record]) -> int | None:
        """How many of the rows' labels the project lacks. None if no row came from a project."""
        with self.store.read() as db:
            classes, ours = Classes(db), (row for row in records if row.item_id is not None)
            missing = [importing.lacks_label(db, classes, record) for record in ours]
        return sum(missing) if missing else None
