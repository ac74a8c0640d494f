"""Adding rows to a project: new texts, and labels for texts that it has."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from hashlib import blake2b
from typing import Any

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import InputError
from alkit._contracts.inputs import as_texts, encodable
from alkit._io.limits import MAX_TEXT_CHARS, too_long
from alkit._io.records import Record
from alkit._io.tools import BATCH_COLUMNS, BATCH_OF
from alkit._io.values import cell_text, to_json
from alkit._project.importing.matching import is_or_was, matcher
from alkit._project.labels import answers, changes, order, people
from alkit._project.labels.classes import Classes
from alkit._project.labels.from_files import (
    AUDIT_COLUMN,
    MACHINE_PREFIX,
    MARKS,
    REVISION_COLUMN,
    FileLabels,
    Outcome,
    cell_of,
)
from alkit._project.machine.intake import MachineIntake
from alkit._project.own_ids import IdColumn, OwnIds, Updates
from alkit._project.screening.remarks import Remarks
from alkit._project.screening.task import is_screening
from alkit._project.serving import audit
from alkit._project.store import imports, items, leases, settings, texts
from alkit._project.store.file import Db, bulk


@dataclass
class Added:
    """What an import did.

    Attributes:
        items: New rows, copies included.
        copies: New rows whose text the project already had.
        known: Rows that the project already had.
        blanks: Rows that were left out for having no text.
        joined: Rows that only gave one more label to an earlier row.
        classes: The classes that came with the labels.
        outcome: What came of the labels.
        updates: What came of the user's own ids.
        machine_labels: How many texts got a machine's label.
        strays: A machine's labels that name no class.
        machine_blanks: Its blank cells.
        other_texts: A machine's rows that were left out, since their id has another text here.
        unmatched: Where the rows are that were left out for naming no one record of a review.
        with_new_abstract: The items that were excluded with no abstract, and now have one.
        notes: How many of the screeners' notes came in a batch.
        unkept: The columns that were typed into a review's own file, and left out.
    """

    items: int = 0
    copies: int = 0
    known: int = 0
    blanks: int = 0
    joined: int = 0
    classes: list[Label] = field(default_factory=list)
    outcome: Outcome = field(default_factory=Outcome)
    updates: Updates = field(default_factory=Updates)
    machine_labels: int = 0
    strays: Counter[str] = field(default_factory=Counter)
    machine_blanks: int = 0
    other_texts: int = 0
    unmatched: list[str] = field(default_factory=list)
    with_new_abstract: list[int] = field(default_factory=list)
    notes: int = 0
    unkept: list[str] = field(default_factory=list)


def add(
    db: Db,
    rows: Iterable[Record | str],
    annotator: str | None,
    ids: IdColumn | None,
    name: str,
    machine: MachineIntake | None = None,
) -> Added:
    """Stream one file's rows in. `annotator` stands for rows that name none.

    With `machine`, the labels are a machine's, and a text that the project has is left as it is.
    """
    importer = _Importer(db, annotator, ids, name, machine)
    with bulk(db):
        for number, row in enumerate(importer.matching.previewed(rows), 1):
            place = row.place if isinstance(row, Record) and row.place else f"row {number}"
            try:
                importer.add(_as_record(row), place)
            except InputError as error:
                raise InputError(f"nothing was added, because of {place}: {error}") from None
        return importer.finish()


class _Importer:
    def __init__(
        self,
        db: Db,
        annotator: str | None,
        ids: IdColumn | None,
        name: str,
        machine: MachineIntake | None,
    ) -> None:
        self.db, self.added, self.classes = db, Added(), Classes(db)
        self.machine = machine
        self.annotator = people.enrolled(db, annotator).name
        self.labels, self.ids = FileLabels(db, self.classes, self.annotator), OwnIds(db, ids)
        self.class_count = len(self.classes.names)
        self.old_items = items.count(db)
        self.old_texts = self.last_text = texts.last_id(db)
        self.retired, self.revived = set(texts.ids_in(db, "retired")), 0
        self.columns = dict.fromkeys(settings.get(db, "columns", []))
        self.occurrences: dict[int, int] = {}
        self.marked_audit: set[int] = set()
        self.replaced: set[int] = set()  # Texts that rows came back with, and their items lost.
        self.batch_holders: set[str | None] = set()
        self.digest = blake2b(digest_size=16)
        self.matching = matcher(db, name, by_machine=machine is not None)
        self.remarks = Remarks(db) if is_screening(db) else None

    def add(self, record: Record, place: str) -> None:
        record = self.ids.completed(record, place)
        record, key, text_id, known = self.matching.match(record, self.last_text + 1)
        returning = record.item_id is not None and self._is_returning(record.item_id, text_id)
        if not record.text.strip():
            self.added.blanks += 1
            return
        is_old = text_id is not None and text_id <= self.old_texts and text_id not in self.retired
        if not is_old and self.matching.only_labels:
            self.added.unmatched.append(place)
            return
        as_given = record
        if self.machine:
            if text_id and is_old:
                self.added.known += 1
                self.machine.add(self.classes, text_id, record)
                return
            record = self.machine.without_label(record)
        named = people.enrolled(self.db, record.annotator).name if record.annotator else ""
        batch_of = self._batch_of(record)
        annotator = named or self.annotator or batch_of
        fields = dict(record.fields)
        for mark in _marks(*fields):
            del fields[mark]
        cell = cell_of(record, self.classes, named, own=returning, admit=True)
        only_a_label, vote = False, None
        if text_id and returning:
            self.added.known += 1
            if self.remarks:
                self.remarks.add(text_id, record, annotator)
        elif self.matching.only_labels:  # An id must not put the bare title in the text's place.
            text_id, vote = self._add_by_content(record.text, key, text_id, fields, annotator, True)
        elif (own_id := self.ids.of(record, key, place, fields)) is not None:
            if self.machine and items.with_own_id(self.db, own_id):
                self.added.other_texts += 1
                return
            text_id, vote = self._add_by_id(record.text, key, text_id, fields, own_id)
        else:
            in_batch = "suggestion" in fields and fields.keys() <= {*BATCH_COLUMNS}
            only_a_label = is_old and record.label is not None and (in_batch or not fields)
            known = only_a_label if known is None else known
            text_id, vote = self._add_by_content(
                record.text, key, text_id, fields, annotator, known
            )
        if self.machine:
            self.machine.add(self.classes, text_id, as_given)
        if record.fields.get(AUDIT_COLUMN):
            self.marked_audit.add(text_id)
        if cell.class_id is None and not cell.revision:
            return
        holder = leases.batch_holder(self.db, text_id) if returning or only_a_label else None
        ours = returning or ((holder is not None or batch_of) and is_old and "suggestion" in fields)
        if batch_of:
            cell = cell._replace(batch_of=batch_of)
        if cell.class_id is not None and not ours:
            cell = cell._replace(vote=vote)
        if self.labels.add(text_id, cell):
            self.batch_holders.add(holder)
            self.digest.update(repr((text_id, annotator, str(record.label))).encode())
            self.digest.update(repr(cell.asked).encode() if cell.asked else b"")
            stamped = record.fields.get(REVISION_COLUMN)
            self.digest.update(repr(stamped).encode() if stamped else b"")
            if returning and items.text_id(self.db, record.item_id or 0) != text_id:
                self.replaced.add(text_id)

    def finish(self) -> Added:
        db, digest, added = self.db, self.digest.digest(), self.added
        added.with_new_abstract = self.matching.with_new_abstract()
        if self.remarks:
            added.notes, added.unkept = self.remarks.saved, list(self.remarks.unkept)
        if self.machine and added.unmatched and not added.known:
            raise InputError(
                "nothing was added, because no row names a record of this review, and a machine's "
                "file adds none. Add the searches first, and give each row its title or alkit_id."
            )
        if self.machine:
            added.machine_labels, added.strays = (
                self.machine.finish(self.classes),
                self.machine.strays,
            )
            added.machine_blanks = self.machine.blanks
        edits = self.ids.finish(self.classes) + self.revived
        if edits:
            settings.put(db, "pool_edits", settings.get(db, "pool_edits", 0) + edits)
        added.outcome = self.labels.record(
            again=imports.has(db, digest), is_reserved=partial(audit.is_reserved, db)
        )
        added.updates = self.ids.updates
        for text_id in self.replaced if added.outcome.labels else ():
            changes.follow(db, self.classes, text_id)
        for holder in self.batch_holders - {None}:
            leases.lapse_audit_texts(db, str(holder))
        if self.last_text > self.old_texts or edits:
            audit.take_in(
                db, self.old_texts, self.marked_audit if self.classes.task.has_audit else set()
            )
        if added.items or added.outcome.labels or edits or added.updates.fields:
            imports.add(db, self.last_text, digest)
            settings.put(db, "columns", list(self.columns))
            settings.advance(db)
            audit.catch_up(db)
        self.matching.finish(added.blanks, added.updates.texts)
        if edits or texts.any_unlabeled_after(db, self.old_texts):
            order.note_addition(db)
        return replace(added, classes=list(self.classes.names.values())[self.class_count :])

    def _batch_of(self, record: Record) -> str:
        name = record.fields.get(BATCH_OF)
        return people.known_as(self.db, cell_text(name)).name if name else ""

    def _is_returning(self, item_id: int, text_id: int | None) -> bool:
        """Whether the row's id is one of this project's. Another's may have the same number."""
        if item_id > self.old_items:
            return False
        if text_id is not None:
            return is_or_was(self.db, item_id, text_id)
        if leases.batch_holder(self.db, items.text_id(self.db, item_id)) is not None:
            raise InputError(
                f"its text is not that of item {item_id}, which is out in a batch. "
                "Restore the text, or clear its alkit_id to add it as a new one."
            )
        return False

    def _add_by_id(
        self, text: str, key: bytes, text_id: int | None, fields: dict[str, Any], own_id: str
    ) -> tuple[int, int]:
        """Returns the text's id, and which of its imported votes the row has."""
        if (item := items.with_own_id(self.db, own_id)) is None:
            item = self._add_item(text, key, text_id, fields, _content(text, fields), own_id)
            return item.text_id, item.vote
        text_id = self._in_pool(key, text_id, item.id)
        self._note_columns(fields)
        self.added.known += self.ids.update(item, text_id, text, fields)
        self.matching.place(item.id, text_id)
        return text_id, item.vote

    def _add_by_content(
        self,
        text: str,
        key: bytes,
        text_id: int | None,
        fields: dict[str, Any],
        annotator: str,
        known: bool,
    ) -> tuple[int, int]:
        fingerprint, _ = content = _content(text, fields)
        # The nth equal row of a file is the nth equal item. Tools repeat a row for each annotator.
        occurrence = _number(str(fingerprint), annotator) if annotator else fingerprint
        nth = self.occurrences[occurrence] = self.occurrences.get(occurrence, 0) + 1
        if text_id and (known or self.matching.has(text_id, fingerprint, nth)):
            self.added.known += 1
        else:
            text_id = self._add_item(text, key, text_id, fields, content).text_id
        return text_id, fingerprint ^ nth

    def _add_item(
        self,
        text: str,
        key: bytes,
        text_id: int | None,
        fields: dict[str, Any],
        content: tuple[int, str | None],
        own_id: str | None = None,
    ) -> items.Stored:
        self.added.items += 1
        self.added.copies += text_id is not None and text_id not in self.retired
        item_id, (fingerprint, stored) = self.old_items + self.added.items, content
        text_id = self._in_pool(key, text_id, item_id)
        items.add(
            self.db, item := items.Stored(item_id, text_id, fingerprint, text, stored, own_id)
        )
        self._note_columns(fields)
        self.matching.place(item_id, text_id)
        return item

    def _in_pool(self, key: bytes, text_id: int | None, item_id: int) -> int:
        """The id of a text that the item is about to hold. One that was retired has its labels."""
        if text_id is None:
            text_id = self.last_text = self.last_text + 1
            texts.add(self.db, text_id, key, item_id)
        elif text_id in self.retired:
            self.retired.remove(text_id)
            self.revived += texts.revive(self.db, text_id, item_id)
            if answers.ever_labeled(self.db, text_id):
                answers.recount(self.db, self.classes, text_id)
        return text_id

    def _note_columns(self, fields: dict[str, Any]) -> None:
        if not self.columns.keys() >= fields.keys():
            self.columns |= dict.fromkeys(as_texts(list(fields)))


@lru_cache(maxsize=64)
def _marks(*columns: str) -> tuple[str, ...]:
    """Those that an export adds, which are no part of the user's row."""
    return tuple(name for name in columns if name in MARKS or name.startswith(MACHINE_PREFIX))


def _content(text: str, fields: dict[str, Any]) -> tuple[int, str | None]:
    """A row's fingerprint, and its fields as they are stored."""
    stored = encodable(to_json(fields)) if fields else None
    return _number(text, stored), stored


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
