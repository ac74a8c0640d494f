"""Adding rows to a project: new texts, and labels for texts that it has."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from os import PathLike
from typing import Any, NamedTuple

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import InputError
from alkit._contracts.inputs import as_texts, copy_key, encodable
from alkit._io.limits import MAX_TEXT_CHARS, too_long
from alkit._io.records import Record
from alkit._io.values import to_json
from alkit._project.labels import people
from alkit._project.labels.classes import Classes
from alkit._project.labels.from_files import Cell, FileLabels, Outcome, is_untouched
from alkit._project.serving import audit
from alkit._project.store import events, imports, items, leases, settings, texts
from alkit._project.store.classes import NO_CLASS
from alkit._project.store.file import Db, bulk

AUDIT_COLUMN, NO_CLASS_COLUMN, REVISION_COLUMN = "alkit_audit", "alkit_no_class", "alkit_revision"
NO_CLASS_FITS = "no class fits"  # As a label, in a file that alkit wrote.


@dataclass
class Added:
    """What an import did.

    Attributes:
        items: New rows, copies included.
        copies: New rows whose text the project already had.
        known: Rows that the project already had.
        blanks: Rows that were left out for having no text.
        classes: The classes that came with the labels.
        outcome: What came of the labels.
    """

    items: int = 0
    copies: int = 0
    known: int = 0
    blanks: int = 0
    classes: list[Label] = field(default_factory=list)
    outcome: Outcome = field(default_factory=Outcome)


class Comparison(NamedTuple):
    """A file's rows, set against the project.

    Attributes:
        own: How many came from this project.
        foreign: How many did not, or have gained a column.
        new_labels: How many of its own have a label that the project lacks.
    """

    own: int
    foreign: int
    new_labels: int


def add(db: Db, rows: Iterable[Record | str], annotator: str | None = None) -> Added:
    """Stream one file's rows in. `annotator` stands for rows that name none."""
    single = isinstance(rows, str | bytes | PathLike | Mapping)
    if single or not isinstance(rows, Iterable) or len(getattr(rows, "shape", (0,))) != 1:
        raise InputError(
            f"cannot add a {type(rows).__name__}. Give a list of strings, or alkit.read(path)."
        )
    importer = _Importer(db, annotator)
    with bulk(db):
        for number, row in enumerate(rows, 1):
            try:
                importer.add(_as_record(row))
            except InputError as error:
                place = row.place if isinstance(row, Record) and row.place else f"row {number}"
                raise InputError(f"nothing was added, because of {place}: {error}") from None
        return importer.finish()


def compare(db: Db, records: Iterable[Record], columns: Collection[str]) -> Comparison:
    """`columns` are those that the project's own files may have."""
    classes, counts = Classes(db), Counter[str]()
    labels = FileLabels(db, classes, people.UNNAMED)
    for record in records:
        text_id = items.text_id(db, record.item_id or 0)
        own = text_id and copy_key(items.words(db, [text_id])[0]) == copy_key(record.text)
        counts.update(
            own=bool(own), foreign=not own or any(c not in columns for c in record.fields)
        )
        stamped = record.fields.get(REVISION_COLUMN)
        if record.label is not None and is_untouched(stamped, record.label):
            continue
        if text_id and own and (record.label is not None or _fits_no_class(classes, record)):
            fits_none = _fits_no_class(classes, record)
            class_id = NO_CLASS if fits_none else classes.find(str(record.label))
            name = people.known_as(db, record.annotator).name
            cell = Cell(class_id or NO_CLASS, name, revision=stamped)
            is_new = class_id is None or labels.news(text_id, cell, events.standing(db, text_id))
            counts.update(new_labels=bool(is_new))
    return Comparison(*(counts[name] for name in Comparison._fields))


def _fits_no_class(classes: Classes, record: Record) -> bool:
    if record.label is None:
        return bool(record.fields.get(NO_CLASS_COLUMN))
    said_so = record.item_id is not None and str(record.label).casefold() == NO_CLASS_FITS
    return said_so and classes.find(record.label) is None


class _Importer:
    def __init__(self, db: Db, annotator: str | None) -> None:
        self.db, self.added, self.classes = db, Added(), Classes(db)
        self.annotator = people.enrolled(db, annotator).name
        self.labels = FileLabels(db, self.classes, self.annotator)
        self.class_count = len(self.classes.names)
        self.salt = blake2b(str(settings.get(db, "seed")).encode(), digest_size=16).digest()
        self.old_items = items.count(db)
        self.old_texts = self.last_text = texts.count(db)
        self.columns = dict.fromkeys(settings.get(db, "columns", []))
        self.occurrences: dict[int, int] = {}
        self.equal_items: dict[int, int] = {}
        self.outdated = self.cleared = 0
        self.marked_audit: set[int] = set()
        self.batch_holders: set[str | None] = set()
        self.digest = blake2b(digest_size=16)

    def add(self, record: Record) -> None:
        key = blake2b(copy_key(record.text).encode(), digest_size=16, salt=self.salt).digest()
        text_id = texts.with_key(self.db, key)
        returning = self._is_returning(record, text_id)
        if not record.text.strip():
            self.added.blanks += 1
            return
        named = people.enrolled(self.db, record.annotator).name if record.annotator else ""
        annotator, fields = named or self.annotator, dict(record.fields)
        marked, revision = fields.pop(AUDIT_COLUMN, None), fields.pop(REVISION_COLUMN, None)
        fields.pop(NO_CLASS_COLUMN, None)
        stored = encodable(to_json(fields)) if fields else None
        fingerprint = _number(record.text, stored)
        # The nth equal row of a file is the nth equal item. Tools repeat a row for each annotator.
        occurrence = _number(str(fingerprint), annotator) if annotator else fingerprint
        nth = self.occurrences[occurrence] = self.occurrences.get(occurrence, 0) + 1

        is_old = text_id is not None and text_id <= self.old_texts
        only_a_label = is_old and record.label is not None and fields.keys() <= {"suggestion"}
        if text_id and (returning or only_a_label or self._has(text_id, fingerprint, nth)):
            self.added.known += 1
        else:
            text_id = self._add_item(record.text, key, text_id, fingerprint, stored)
            if not self.columns.keys() >= fields.keys():
                self.columns |= dict.fromkeys(as_texts(list(fields)))
        if marked:
            self.marked_audit.add(text_id)
        untouched = returning and is_untouched(revision, record.label)
        self.cleared += bool(returning and revision and record.label is None and not untouched)
        if untouched and record.label is not None:
            label = texts.get(self.db, text_id).class_id
            self.outdated += label != self.classes.find(str(record.label))
        elif (class_id := self._class_of(record)) is not None:
            holder = leases.batch_holder(self.db, text_id) if returning or only_a_label else None
            self.batch_holders.add(holder)
            ours = returning or (holder is not None and "suggestion" in fields)
            vote = None if ours else fingerprint ^ nth
            self.labels.add(text_id, Cell(class_id, named, vote, revision if returning else None))
            self.digest.update(repr((text_id, annotator, str(record.label))).encode())
            self.digest.update(repr(revision).encode() if revision else b"")

    def finish(self) -> Added:
        db, digest = self.db, self.digest.digest()
        self.added.outcome = self.labels.record(again=imports.has(db, digest))
        self.added.outcome.outdated += self.outdated
        self.added.outcome.cleared = self.cleared
        for holder in self.batch_holders - {None}:
            leases.lapse_audit_texts(db, str(holder))
        if self.last_text > self.old_texts:
            audit.take_in(db, self.old_texts, self.marked_audit)
        if self.added.items or self.added.outcome.labels:
            imports.add(db, self.last_text, digest)
            settings.put(db, "columns", list(self.columns))
            settings.advance(db)
            audit.catch_up(db)
        return replace(self.added, classes=list(self.classes.names.values())[self.class_count :])

    def _class_of(self, record: Record) -> int | None:
        if _fits_no_class(self.classes, record):
            return NO_CLASS
        return None if record.label is None else self.classes.admit(record.label)

    def _is_returning(self, record: Record, text_id: int | None) -> bool:
        """Whether the row's id is one of this project's. Another's may have the same number."""
        if record.item_id is None or record.item_id > self.old_items:
            return False
        own = items.text_id(self.db, record.item_id)
        if text_id is None and leases.batch_holder(self.db, own) is not None:
            raise InputError(
                f"its text is not that of item {record.item_id}, which is out in a batch. "
                "Restore the text, or clear its alkit_id to add it as a new one."
            )
        return own is not None and own == text_id

    def _add_item(
        self, text: str, key: bytes, text_id: int | None, fingerprint: int, fields: str | None
    ) -> int:
        self.added.items += 1
        item_id = self.old_items + self.added.items
        if text_id is None:
            text_id = self.last_text = self.last_text + 1
            texts.add(self.db, text_id, key, item_id)
        else:
            self.added.copies += 1
        items.add(self.db, item_id, text_id, fingerprint, text, fields)
        return text_id

    def _has(self, text_id: int, fingerprint: int, occurrence: int) -> bool:
        """Whether that many equal items exist. Counting once keeps a much-copied text linear."""
        if (count := self.equal_items.get(fingerprint)) is None:
            count = items.count_equal(self.db, text_id, fingerprint)
        self.equal_items[fingerprint] = max(count, occurrence)
        return count >= occurrence


def _as_record(row: Any) -> Record:
    record = row if isinstance(row, Record) else Record(row)
    try:
        given = record.text
        text = encodable(given) if isinstance(given, str) else as_texts([given])[0]
    except InputError:
        raise InputError(
            f"it is {type(record.text).__name__}. Give strings, or records from alkit.read."
        ) from None
    if len(text) > MAX_TEXT_CHARS:
        raise too_long("its text", MAX_TEXT_CHARS)
    return record if text is record.text else replace(record, text=text)


def _number(*parts: str | None) -> int:
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=8).digest(), signed=True)
