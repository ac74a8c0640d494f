"""Labels that a model made elsewhere, from a file or a table."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from alkit._contracts.errors import InputError
from alkit._io.columns import NO_LABEL, fold
from alkit._io.records import Record
from alkit._io.replies import classes_in_reply
from alkit._learning.labelers import quoted
from alkit._project.labels.classes import Classes
from alkit._project.labels.from_files import MACHINE_PREFIX, NO_CLASS_COLUMN, REVISION_COLUMN, stamp
from alkit._project.machine.origins import check_same, unlike
from alkit._project.machine.stored import checked_name, code_of
from alkit._project.store import labelers as labelers_table
from alkit._project.store import machine_labels as table
from alkit._project.store.file import Db
from alkit._project.store.labelers import Origin

_MOST_WORDS = 8
_MOST_CHANGED = 0.02  # Two parts of one run may share a text, and answer it differently.
_WRAPPING = "\"'`*“”. "


def check_peoples(label_columns: Iterable[str]) -> None:
    for column in label_columns:
        if fold(column).startswith(MACHINE_PREFIX):
            raise InputError(
                f"the column \"{column}\" holds a machine's labels, which are not people's. "
                "Add it with --machine NAME (machine= in Python)."
            )


def check_machines(guessed: Iterable[str], peoples: Iterable[str]) -> None:
    """A column that nobody named for this file must not be the one with people's labels."""
    for column in set(guessed) & set(peoples):
        if fold(column) not in ("label", NO_LABEL):
            raise InputError(
                f'nothing was added, because the column "{column}" has held people\'s labels. '
                "Name the column of the machine's with --label (label= in Python)."
            )


class _Label(NamedTuple):
    """Where each class has a column, a row speaks only of the classes that it was `asked` about."""

    class_ids: list[int]
    asked: tuple[str, ...] | None


class MachineIntake:
    """One file's labels. A blank cell says nothing, not even that the labeler was asked.

    Attributes:
        strays: Cells that name no class, which count as no label.
        blanks: How many cells are blank.
        doubts: What the user should hear of, once it is finished.
    """

    def __init__(self, db: Db, name: str, label_columns: Iterable[str] = ()) -> None:
        self._db, self._name = db, checked_name(name)
        self._labels: dict[int, _Label | None] = {}  # By text. None is for a stray.
        self._is_export_column = any(fold(c).startswith(MACHINE_PREFIX) for c in label_columns)
        # A model's stray replies must not become classes, unless there are none yet.
        self._admits = not (classes := Classes(db)).names
        self._earlier = labelers_table.named(db, self._name)
        check_same(self._earlier, Origin(), classes.task)
        self.doubts: list[str] = []
        self.strays, self.blanks = Counter[str](), 0

    def without_label(self, record: Record) -> Record:
        fields = {name: value for name, value in record.fields.items() if name != NO_CLASS_COLUMN}
        return replace(record, label=None, annotator=None, fields=fields)

    def add(self, classes: Classes, text_id: int, record: Record) -> None:
        self.blanks += record.label is None
        if record.label is None or self._is_as_exported(record):
            return
        names = record.label if isinstance(record.label, list) else [record.label]
        ids = {self._id_of(classes, name) for name in names}
        if None in ids or not classes.task.allows(len(ids)):
            self.strays[str(record.label)] += 1
            self._labels.setdefault(text_id, None)
        else:
            asked = classes.codes.asked_in_row(record.asked)
            self._labels[text_id] = _Label([class_id for class_id in ids if class_id], asked)

    def finish(self, classes: Classes) -> int:
        """Returns how many texts got a label."""
        if not (labeled := sum(label is not None for label in self._labels.values())):
            found = f", such as {quoted(next(iter(self.strays)))}" if self.strays else ""
            cause = f"no label is one of the classes{found}" if found else "no row has a new label"
            raise InputError(
                f"nothing was added, because {cause}. With --label (label= in Python), name a "
                "column that has the machine's class names."
            )
        earlier = dict(table.said(self._db, self._earlier.id)) if self._earlier else {}
        answers = self._joined(classes, earlier)
        if self.blanks and classes.task.has_audit:
            none = ", and [] where no class applies" if classes.task.several else ""
            self.doubts.append(
                f'blank cells are taken to mean that "{self._name}" was never asked. If it was, '
                f'they flatter it: write "no label" where its reply gave none{none}.'
            )
        had_blanks = self._earlier is not None and self._earlier.origin.has_blanks
        origin = Origin(has_blanks=had_blanks or bool(self.blanks))
        table.put(self._db, self._name, origin, answers.items())
        return labeled - (len(self._labels) - len(answers))

    def _joined(self, classes: Classes, earlier: dict[int, int | None]) -> dict[int, int | None]:
        """What to store. An earlier label stands, or correcting a few would flatter the labeler."""
        answers, changed = {}, 0
        for text_id, label in self._labels.items():
            before = earlier.get(text_id)
            if label is None:
                answers[text_id] = before
                continue
            asked = None if label.asked is None else filter(None, map(classes.find, label.asked))
            code = code_of(classes, label.class_ids, asked)
            if before and classes.codes.conflict({code, classes.codes.current(before)}):
                changed += 1
            else:  # Columns for some of the classes leave its word on the others as it was.
                answers[text_id] = classes.codes.stored(classes.codes.filled(code, before))
        if changed > _MOST_CHANGED * min(len(earlier), len(self._labels)):
            raise unlike(self._name, f"differ from these for {changed:,} of the texts", Origin())
        if changed:
            self.doubts.append(
                f'"{self._name}" already had another label for {changed:,} of the texts, '
                "which stays."
            )
        if earlier.keys() - self._labels.keys() and self._labels.keys() - earlier.keys():
            self.doubts.append(
                f'these labels are measured together with the earlier ones of "{self._name}". If '
                "another model or prompt made them, delete all with alkit prelabel --forget, and "
                "add each under a name of its own."
            )
        return answers

    def _is_as_exported(self, record: Record) -> bool:
        """An export's own label is a person's, and would flatter the labeler in the audit."""
        stamped = record.fields.get(REVISION_COLUMN)
        if stamped is None or self._is_export_column or "label" in record.fields:
            return False
        return bool(stamped == stamp(str(stamped).partition("y")[0], record.label))

    def _id_of(self, classes: Classes, name: Any) -> int | None:
        if self._admits:
            if len(str(name).split()) > _MOST_WORDS:
                raise InputError(
                    f"its label, {quoted(name)}, looks like a reply and not a class. "
                    "Give the classes with --classes, or name another column with --label."
                )
            return classes.admit(name)
        if class_id := classes.find(name):
            return class_id
        bare = fold(str(name).strip(_WRAPPING))
        alike = [i for i, other in classes.names.items() if fold(other) == bare]
        # With several labels a text, a reply has been cut at its commas, and may have lost a "not".
        if not (alike or classes.task.several) and len(str(name).split()) > 1:
            given = classes_in_reply(str(name), classes.names.values()) or ()
            alike = list(map(classes.id_of, given))
        return alike[0] if len(alike) == 1 else None
