"""What screeners type beside their decisions, in a batch or an export that comes back."""

import json

from alkit._io.columns import fold
from alkit._io.records import Record
from alkit._io.tools import BATCH_COLUMNS
from alkit._io.values import cell_text
from alkit._project.labels.from_files import MACHINE_PREFIX, MARKS, REVISION_COLUMN, batch_owner
from alkit._project.screening.exporting import ALL_COLUMNS
from alkit._project.screening.task import NOTE
from alkit._project.store import citations, notes, settings
from alkit._project.store.file import Db

_FOR_NOTES = ("note", "notes", "comment", "comments", NOTE)
_ALWAYS_THERE = (*ALL_COLUMNS, *BATCH_COLUMNS, *MARKS)


class Remarks:
    """One file's.

    Attributes:
        saved: How many notes were new.
        unkept: The columns in which something else was typed.
    """

    def __init__(self, db: Db) -> None:
        self._db, self.saved = db, 0
        self._own = {*map(fold, (*_ALWAYS_THERE, *settings.get(db, "columns", [])))}
        self.unkept: dict[str, None] = {}

    def add(self, text_id: int, record: Record, annotator: str) -> None:
        """Before the file's labels are recorded, which ends the batch's leases."""
        # RIS keeps alkit's own columns among its notes, and a tool adds columns of its own.
        if "type_of_reference" in record.fields or "prodigy_answer" in record.fields:
            return
        in_batch = "rank" in record.fields and REVISION_COLUMN not in record.fields
        for column, cell in record.fields.items():
            if not (typed := cell_text(cell).strip() if cell else ""):
                continue
            if in_batch and fold(column) in _FOR_NOTES:
                self._save(text_id, annotator or batch_owner(self._db, text_id), typed)
            elif not self._is_as_written(text_id, column, typed):
                self.unkept[column] = None

    def _save(self, text_id: int, annotator: str, note: str) -> None:
        if note not in (earlier := notes.of_text(self._db, text_id).get(annotator, "")):
            notes.put(self._db, text_id, annotator, f"{earlier}\n{note}".strip())
            self.saved += 1

    def _is_as_written(self, text_id: int, column: str, cell: str) -> bool:
        if column != NOTE:
            return fold(column) in self._own or column.startswith(MACHINE_PREFIX)
        # An export joins the screeners' notes to any that the record came with.
        members = citations.of_text(self._db, text_id)
        known = [cell_text(json.loads(member.fields or "{}").get(NOTE)) for member in members]
        known += [f"{name}: {note}" for name, note in notes.of_text(self._db, text_id).items()]
        return set(cell.split()) <= set(" ".join(known).split())
