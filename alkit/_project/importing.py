"""Adding rows to a project: new texts, and labels for texts that it has."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from os import PathLike
from typing import Any

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import InputError
from alkit._contracts.inputs import as_texts, copy_key, encodable
from alkit._io.limits import MAX_TEXT_CHARS, too_long
from alkit._io.records import Record
from alkit._io.values import to_json
from alkit._project.labels import answers
from alkit._project.labels.answers import UNNAMED
from alkit._project.labels.classes import Classes
from alkit._project.serving import audit
from alkit._project.store import events, imports, items, leases, settings, texts
from alkit._project.store.events import Event
from alkit._project.store.file import Db, bulk

AUDIT_COLUMN = "alkit_audit"


@dataclass
class Added:
    """What an import did.

    Attributes:
        items: New rows, copies included.
        copies: New rows whose text the project already had.
        known: Rows that the project already had.
        blanks: Rows that were left out for having no text.
        labels: New or changed labels.
        contradictions: Labels that a later copy of their text overruled.
        classes: The classes that came with the labels.
    """

    items: int = 0
    copies: int = 0
    known: int = 0
    blanks: int = 0
    labels: int = 0
    contradictions: int = 0
    classes: list[Label] = field(default_factory=list)


def add(db: Db, rows: Iterable[Record | str], annotator: str = UNNAMED) -> Added:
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


def lacks_label(db: Db, classes: Classes, record: Record) -> bool:
    """Whether the row has a label that its item was never given."""
    if record.label is None or record.item_id is None:
        return False
    given = events.standing(db, items.text_id(db, record.item_id) or 0)
    known = {classes.current(event.class_id) for event in given if event.class_id}
    return classes.find(record.label) not in known


class _Importer:
    def __init__(self, db: Db, annotator: str) -> None:
        self.db, self.annotator, self.added = db, annotator, Added()
        self.classes = Classes(db)
        self.class_count = len(self.classes.names)
        self.salt = blake2b(str(settings.get(db, "seed")).encode(), digest_size=16).digest()
        self.old_items = items.count(db)
        self.old_texts = self.last_text = texts.count(db)
        self.columns = dict.fromkeys(settings.get(db, "columns", []))
        self.occurrences: dict[int, int] = {}
        self.equal_items: dict[int, int] = {}
        self.labels: dict[tuple[int, str], int] = {}
        self.singled_out: set[int] = set()
        self.digest = blake2b(digest_size=16)

    def add(self, record: Record) -> None:
        key = blake2b(copy_key(record.text).encode(), digest_size=16, salt=self.salt).digest()
        text_id = texts.with_key(self.db, key)
        returning = self._is_returning(record, text_id)
        if not record.text.strip():
            self.added.blanks += 1
            return
        annotator = answers.checked_annotator(record.annotator) or self.annotator
        only_a_label = record.label is not None and record.fields.keys() <= {"suggestion"}
        if text_id is not None and (returning or (only_a_label and text_id <= self.old_texts)):
            self.added.known += 1
        else:
            text_id = self._add_item(record, key, text_id, annotator)
        if record.label is not None:
            class_id = self.classes.admit(record.label, former=True)
            self.added.contradictions += self.labels.get((text_id, annotator), class_id) != class_id
            self.labels[text_id, annotator] = class_id
            self.digest.update(repr((text_id, annotator, str(record.label))).encode())
            if not returning and text_id <= self.old_texts:
                self.singled_out.add(text_id)

    def finish(self) -> Added:
        db, digest = self.db, self.digest.digest()
        # Adding a file again must not undo the corrections that were made since.
        if not imports.has(db, digest):
            for (text_id, annotator), class_id in self.labels.items():
                self._add_label(text_id, annotator, class_id)
        if self.added.items or self.added.labels:
            imports.add(db, self.last_text, digest)
            settings.put(db, "columns", list(self.columns))
            settings.advance(db)
        return replace(self.added, classes=list(self.classes.names.values())[self.class_count :])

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

    def _add_item(self, record: Record, key: bytes, text_id: int | None, annotator: str) -> int:
        fields = dict(record.fields)
        role = fields.pop(AUDIT_COLUMN, None)
        stored = encodable(to_json(fields)) if fields else None
        fingerprint = _number(record.text, stored)
        # The nth equal row of a file is the nth equal item. Tools repeat a row for each annotator.
        occurrence = _number(str(fingerprint), annotator) if annotator else fingerprint
        nth = self.occurrences[occurrence] = self.occurrences.get(occurrence, 0) + 1
        item_id = self.old_items + self.added.items + 1
        if text_id is None:
            text_id = self.last_text = self.last_text + 1
            texts.add(self.db, text_id, key, item_id, role if role in audit.ROLES else "free")
        elif self._has(text_id, fingerprint, nth):
            self.added.known += 1
            return text_id
        else:
            self.added.copies += 1
        items.add(self.db, item_id, text_id, fingerprint, record.text, stored)
        self.added.items += 1
        if not self.columns.keys() >= fields.keys():
            self.columns |= dict.fromkeys(as_texts(list(fields)))
        return text_id

    def _has(self, text_id: int, fingerprint: int, occurrence: int) -> bool:
        """Whether that many equal items exist. Counting once keeps a much-copied text linear."""
        if (count := self.equal_items.get(fingerprint)) is None:
            count = items.count_equal(self.db, text_id, fingerprint)
        self.equal_items[fingerprint] = max(count, occurrence)
        return count >= occurrence

    def _add_label(self, text_id: int, annotator: str, class_id: int) -> None:
        db = self.db
        if text_id <= self.old_texts:
            annotator = annotator or leases.batch_holder(db, text_id) or UNNAMED
            label = texts.get(db, text_id).class_id
            if text_id in self.singled_out and label is not None:
                audit.retire(db, text_id)
            if self._is_known(text_id, annotator, class_id, label):
                return
        answers.record(db, self.classes, Event(text_id, annotator, "import", class_id))
        self.added.labels += 1

    def _is_known(self, text_id: int, annotator: str, class_id: int, label: int | None) -> bool:
        if annotator == UNNAMED and class_id == label:
            return True
        own = [e for e in events.standing(self.db, text_id) if e.annotator == annotator]
        imported, given = [e for e in own if e.kind == "import"], [e for e in own if e.class_id]
        latest = imported[-1:] + given[-1:]
        return any(self.classes.current(event.class_id or 0) == class_id for event in latest)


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
