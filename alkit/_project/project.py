"""The public face of a project."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from alkit._contracts.capabilities import Label
from alkit._contracts.inputs import as_classes
from alkit._io.records import Record
from alkit._project import importing, queue, rounds, settings
from alkit._project.answers import checked_annotator
from alkit._project.classes import Classes
from alkit._project.desk import Desk
from alkit._project.queue import Holder, Item
from alkit._project.store import Db, Store, check_exists, created, one

if TYPE_CHECKING:
    from alkit._learning.classifier import Classifier
    from alkit._project.trainer import Trainer

_SPARE_PICKS = 10  # To stand in for picks that turn out to be audit texts.


class Project(AbstractContextManager["Project"]):
    """Texts, labels and their history in one file, which is created or opened.

    Threads and processes may share it. Every change is on disk when its method returns. An
    argument that is left out keeps what the file has, or the default in a new one.

    Args:
        path: The file.
        classes: Every class. Leave it out of a new project to accept classes as they appear.
        model: A spec.
        strategy: A spec.
        stopping: A stopping rule's spec, or several. `status` advises by them.
        seed: The source of all randomness. It cannot change later.
        audit: The share of texts to label that measure accuracy and never train. By default 0.2.
        overlap: The share of texts that a second named annotator labels too. By default 0.
    """

    def __init__(
        self,
        path: str | PathLike[str],
        *,
        classes: Sequence[Label] | None = None,
        model: str | None = None,
        strategy: str | None = None,
        stopping: str | Sequence[str] | None = None,
        seed: int | None = None,
        audit: float | None = None,
        overlap: float | None = None,
    ) -> None:
        choices = {"model": model, "strategy": strategy, "stopping": stopping, "seed": seed}
        given: dict[str, Any] = {"classes": classes, "audit": audit, "overlap": overlap} | choices
        if not Path(path).expanduser().exists():
            with created(path) as store, store.write() as db:
                configure(db, **given)
            given = {}
        self._store = Store(path)
        self._desk = Desk(self._store)
        if any(value is not None for value in given.values()):
            try:
                with self._store.write() as db:
                    configure(db, **given)
            except BaseException:
                self.close()
                raise

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the file. There is nothing to save."""
        self._store.close()

    @property
    def classes(self) -> list[Label]:
        """The classes, in the order that they were added."""
        return self._desk.classes()

    @property
    def classifier(self) -> "Classifier":
        """A classifier trained on the labels so far, apart from the audit's."""
        return self._trainer.classifier()[0]

    def add(self, records: Iterable[Record | str]) -> int:
        """Add strings, or records from `alkit.read`, all or nothing. Returns the new items' count.

        Blank texts and rows that the project already has are left out. Labels are taken.
        """
        with self._store.write() as db:
            return importing.add(db, records).items

    def query(self, n: int, *, annotator: str | None = None) -> list[Item]:
        """The `n` texts to label next, with audit texts mixed in; fewer if fewer are left.

        It trains if labels have changed. Until they do, it gives one annotator the same texts,
        and for half an hour it gives them to no other.
        """
        return self._query(n, Holder(checked_annotator(annotator)))

    def label(
        self, id: int, label: Label, *, annotator: str | None = None, seconds: float | None = None
    ) -> None:
        """Label an item and its copies. Labelling it again corrects it.

        Named annotators' labels are votes. One without a name overrules those before it.
        """
        self._desk.label(id, label, annotator, seconds=seconds)

    def skip(self, id: int, *, annotator: str | None = None) -> None:
        """Never give this annotator the item again."""
        self._desk.skip(id, annotator)

    def undo(self, *, annotator: str | None = None) -> int | None:
        """Take back the annotator's latest label or skip. Returns its item's id, if any."""
        return self._desk.undo(annotator)

    def labels(self) -> dict[int, Label]:
        """The label of every labelled item by id, with copies and audit texts."""
        with self._store.read() as db:
            names = Classes(db).names
            rows = db.execute(
                "SELECT i.id, class_id FROM texts t CROSS JOIN items i ON i.text_id = t.id"
                " WHERE class_id IS NOT NULL ORDER BY +i.id"
            )
            return {item_id: names[class_id] for item_id, class_id in rows}

    def add_class(self, name: Label) -> None:
        """Allow one more class."""
        self._desk.add_class(name)

    def rename_class(self, old: Label, new: Label) -> None:
        """Rename a class in every label. Imported files may still use the old name."""
        self._desk.rename_class(old, new)

    def merge_classes(self, source: Label, target: Label) -> None:
        """Turn every `source` label into `target`, and drop `source`. This cannot be undone."""
        self._desk.merge_classes(source, target)

    def status(self) -> dict[str, Any]:
        """Counts, accuracy and advice, as `alkit status --json` prints them. It may train."""
        self._evaluate()
        return self._desk.status()

    @classmethod
    def _existing(cls, path: str | PathLike[str]) -> Self:
        """For commands, where a mistyped name must not create a project."""
        check_exists(path)
        return cls(path)

    @cached_property
    def _trainer(self) -> "Trainer":
        from alkit._project.trainer import Trainer  # Only training needs scikit-learn.

        return Trainer(self._store)

    def _evaluate(self) -> None:
        with self._store.read() as db:
            labeled = one(db, "SELECT 1 FROM texts WHERE class_id IS NOT NULL")
            due = (labeled or rounds.latest_accuracy(db)) and not rounds.is_current(db)
        if due:
            self._trainer.evaluate()

    def _query(self, n: int, holder: Holder, *, audit_only: bool = False) -> list[Item]:
        n = queue.checked_count(n)
        with self._store.write() as db:
            queue.release(db, holder, before=None if audit_only else settings.revision(db))
            wanted = n - queue.renew(db, holder)
            due = queue.changes_since_filled(db) != 0 or queue.waiting(db) < wanted
            drawn = one(db, "SELECT count(*) FROM texts WHERE role = 'audit'")
        if due and wanted > 0 and not audit_only:
            self._trainer.refill(wanted + min(drawn, _SPARE_PICKS))
        with self._store.write() as db:
            return queue.take(db, holder, n, audit_only=audit_only)


def configure(db: Db, *, classes: Sequence[Label] | None = None, **choices: Any) -> None:
    settings.choose(db, **choices)
    if classes is not None:
        Classes(db).declare(as_classes(classes))
