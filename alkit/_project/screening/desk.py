"""What a screener can do beside labelling. As at any desk, nothing here waits for a model."""

import json
from typing import Any

from alkit._contracts.errors import InputError
from alkit._contracts.inputs import as_texts
from alkit._io.columns import fold
from alkit._io.formats.bibliographic.citation import JOURNALS
from alkit._io.formats.bibliographic.decisions import RELEVANT
from alkit._io.values import cell_text
from alkit._project.labels.answers import text_id_of
from alkit._project.labels.classes import Classes
from alkit._project.labels.people import enrolled, known_as
from alkit._project.screening import duplicates
from alkit._project.screening.blinding import is_hidden_from
from alkit._project.screening.intake import paper_of
from alkit._project.screening.progress import progress
from alkit._project.screening.report import report
from alkit._project.screening.task import SHOWN_IN_BATCH
from alkit._project.serving.queue import is_for_two
from alkit._project.store import answers, citations, notes, settings
from alkit._project.store.file import Store

MAX_NOTE_CHARS = 10_000
_JOURNALS = (*JOURNALS.split(), "source")


class ScreeningDesk:
    def __init__(self, store: Store) -> None:
        self._store = store

    def details(self, item_id: int, annotator: str | None) -> dict[str, Any]:
        """The record's citation and `journal`, one's own `note`, and others' `notes`.

        A duplicate supplies any abstract, authors, year, journal or DOI that the record lacks.
        `for_two` says that two are to read it, and `blind` that only the other has so far.
        """
        with self._store.read() as db:
            text_id, name = text_id_of(db, item_id), known_as(db, annotator).name
            members = sorted(citations.of_text(db, text_id), key=lambda m: m.item_id != item_id)
            written = notes.of_text(db, text_id)
            own = written.pop(name, "")
            hidden = is_hidden_from(db, text_id, name)
            others = {} if hidden else written
            blind = hidden and bool(answers.labelers(db, text_id))
            screeners = {"for_two": is_for_two(db, text_id), "blind": blind}
        cited = [paper_of(member).citation._asdict() for member in members]
        filled = {
            field: next((each[field] for each in cited if each[field]), cited[0][field])
            for field in ("abstract", "authors", "year", "doi")
        }
        fields = [{fold(k): v for k, v in json.loads(m.fields or "{}").items()} for m in members]
        journals = (each.get(name) for name in _JOURNALS for each in fields)
        return {
            **cited[0],
            **filled,
            **screeners,
            "journal": cell_text(next(filter(None, journals), "")),
            "note": own,
            "notes": [{"annotator": who, "note": note} for who, note in others.items()],
            "duplicates": len(members) - 1,
        }

    def for_batch(self, item_id: int) -> dict[str, str]:
        """What a batch shows beside a record's text."""
        record = self.details(item_id, None)
        record["authors"] = "; ".join(record["authors"])
        return {name: record[name] for name in SHOWN_IN_BATCH}

    def set_note(self, item_id: int, note: str, annotator: str | None) -> None:
        """Each screener has one note on a record. An empty one removes it."""
        if len(note := as_texts([note])[0].strip()) > MAX_NOTE_CHARS:
            raise InputError(f"a note has at most {MAX_NOTE_CHARS:,} characters. Shorten it.")
        with self._store.write() as db:
            notes.put(db, text_id_of(db, item_id), enrolled(db, annotator).name, note)

    def about(self) -> str | None:
        with self._store.read() as db:
            return Classes(db).descriptions().get(RELEVANT)

    def duplicates(self, *, limit: int = -1, offset: int = 0) -> tuple[list[dict[str, Any]], int]:
        """A page of pairs, each of `kept`, `duplicate` and `matched_by`, and how many there are."""
        with self._store.read() as db:
            return duplicates.pairs(db, limit, offset), citations.count_duplicates(db)

    def part(self, *item_ids: int) -> None:
        """Make each record a paper of its own, which must then be read."""
        with self._store.write() as db:
            for item_id in dict.fromkeys(item_ids):
                duplicates.part(db, item_id)

    def progress(self) -> dict[str, Any]:
        """The `screening`, `stopping` and `advice` of the status, as of the latest label."""
        with self._store.read() as db:
            return progress(db, settings.get(db, "stopping"))

    def progress_for(self, annotator: str | None) -> dict[str, Any]:
        """The same without the decisions that this screener is still to give their own for."""
        with self._store.read() as db:
            return progress(db, settings.get(db, "stopping"), viewer=known_as(db, annotator).name)

    def report(self) -> dict[str, Any]:
        with self._store.read() as db:
            return report(db)
