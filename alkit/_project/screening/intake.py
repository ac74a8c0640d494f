"""Records on their way into a review: which paper each is, and what its label means."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b
from typing import Any, NamedTuple

from alkit._contracts.errors import InputError
from alkit._contracts.inputs import copy_key, encodable
from alkit._io.formats.bibliographic.citation import cite
from alkit._io.formats.bibliographic.decisions import IRRELEVANT, decision
from alkit._io.records import Record
from alkit._io.tools import BATCH_COLUMNS, BATCH_OF
from alkit._project.labels import order
from alkit._project.labels.classes import Classes
from alkit._project.screening import arrival
from alkit._project.screening.sameness import Paper, matched_by, may_be
from alkit._project.screening.task import ADDED_COLUMNS, SHOWN_IN_BATCH
from alkit._project.store import citations, events, items, leases, queue, readings, settings, texts
from alkit._project.store.citations import Stored
from alkit._project.store.file import Db


class Match(NamedTuple):
    """The text that a record belongs to, if any, and whether the project has this very row."""

    text_id: int | None
    known: bool = False


def paper_of(stored: Stored) -> Paper:
    return Paper(stored.text, json.loads(stored.fields or "{}"))


def returned_to(db: Db, record: Record) -> int | None:
    """The text of a row that this project wrote. Two papers may have the same words."""
    if record.item_id is None or items.text_id(db, record.item_id) is None:
        return None
    own = citations.get(db, record.item_id)
    return own.text_id if copy_key(own.text) == copy_key(record.text) else None


def drop_ranking(db: Db) -> None:
    """The ranking so far, and any that is under way, lacks records that are now to be read."""
    queue.replace(db, [])
    if settings.get(db, "queue_revision") is not None:
        settings.put(db, "queue_revision", settings.revision(db))
    settings.advance(db)


def _as_stored(record: Record) -> tuple[str, dict[str, Any]]:
    """A table that was read as any other lacks the titles in its texts."""
    fields = {k: v for k, v in record.fields.items() if k not in ADDED_COLUMNS}
    if fields.keys() - {BATCH_OF} == {*SHOWN_IN_BATCH, "rank"}:  # As any other project's batch.
        fields = {"suggestion": None, BATCH_OF: fields.get(BATCH_OF)}
    text, title = record.text, cite(fields).title
    if record.item_id is None and copy_key(title) not in copy_key(text):
        text = f"{title}\n\n{text}".strip()
    return text, fields


class Intake:
    """One file's records. A paper is one text, and its duplicates are that text's other items.

    Attributes:
        only_labels: The file is no search. It labels the review's records, and adds none.
        with_new_abstract: The items that were excluded with no abstract, and now have one.
    """

    def __init__(self, db: Db, name: str, *, only_labels: bool) -> None:
        self._db, self._name, self.only_labels = db, name, only_labels
        self.with_new_abstract: set[int] = set()
        self._sources: list[dict[str, Any]] = settings.get(db, "sources", [])
        self._old_items, self._old_texts = items.count(db), texts.last_id(db)
        self._rows = Counter[tuple[int, str | None]]()
        self._paper, self._fingerprint, self._seen = Paper("", {}), 0, 0
        self._with_known_id, self._digest, self._is_export = 0, "", False
        self._repeated: dict[bytes, list[int]] = {}
        self._exported_as: str | None = None
        self._exported_papers: dict[int, str] = {}

    def preview(self, records: Sequence[Record]) -> None:
        """Before the first record. A file is the same search if it has the same records."""
        order.note_handed_out(self._db)
        self._is_export = arrival.is_export(records)
        papers = [Paper(*_as_stored(record)) for record in records]
        self._digest = arrival.digest_of(papers)
        if not self.only_labels and any(record.label is not None for record in records):
            self.only_labels = self._lists_our_titles(papers)
        for number, source in enumerate(self._sources):
            if source["digest"] == self._digest:
                for stored in citations.of_source(self._db, number):
                    key = arrival.citation_key(paper_of(stored))
                    self._repeated.setdefault(key, []).append(stored.text_id)

    def prepared(self, record: Record) -> Record:
        """With its label as a decision."""
        self._seen += 1
        self._exported_as = arrival.exported_paper(record) if self._is_export else None
        text, fields = _as_stored(record)
        return replace(record, text=text, label=decision(record.label), fields=fields)

    def match(self, record: Record) -> Match:
        self._paper = paper = Paper(record.text, record.fields)
        row = ascii((record.text, sorted(record.fields.items()))).encode()
        self._fingerprint = int.from_bytes(blake2b(row, digest_size=8).digest(), signed=True)
        may_be_ours = (record.item_id or 0) <= self._old_items
        if text_id := (may_be_ours and returned_to(self._db, record)) or self._same_row(record):
            return Match(text_id, known=True)
        if self.only_labels:
            return Match(self._named_by(paper), known=True)
        candidates = citations.candidates(self._db, paper.doi, paper.key, paper.citation.year)
        if record.label is not None and record.fields.keys() <= {*BATCH_COLUMNS, BATCH_OF}:
            for other in candidates:  # It is only a label for a text.
                if other.item_id <= self._old_items and other.text == record.text:
                    return Match(other.text_id, known=True)
        for other in candidates:
            if matched_by(paper, paper_of(other)) and self._fits_all(other.text_id):
                if paper.citation.abstract and record.label is None:
                    self._note_abstract(other.text_id)
                return Match(other.text_id)
        return Match(None)

    def place(self, item_id: int, text_id: int) -> None:
        """Note the item that the latest record has become."""
        db, paper = self._db, self._paper
        authors = encodable("; ".join(paper.citation.authors))
        keys = paper.doi, paper.key, paper.citation.year, authors, self._fingerprint
        citations.put(db, item_id, *keys, len(self._sources))
        if self._exported_as:
            self._exported_papers[text_id] = self._exported_as
        shown = texts.get(db, text_id).item_id
        if shown == item_id or not paper.citation.abstract:
            return
        unseen = not (events.since(db, text_id, 0) or leases.is_out(db, text_id))
        if unseen and not paper_of(citations.get(db, shown)).citation.abstract:
            texts.hold(db, text_id, item_id)

    def finish(self, blanks: int, replaced: int) -> None:
        """`replaced` counts the known ids that now stand for another paper."""
        db = self._db
        if replaced > max(1, self._with_known_id / 2):
            raise InputError(
                f"nothing was added, because {replaced:,} records have the id of another paper, "
                "which they would replace. Each database numbers its records in its own way, so "
                "give --id none (id= in Python)."
            )
        if blanks and blanks == self._seen:
            raise InputError(
                f"nothing was added, because no record{f' of {self._name}' * bool(self._name)} has "
                "a title or an abstract. Export the records again with them, or name their columns "
                "with --text (text= in Python)."
            )
        if items.count(db) > self._old_items:
            # A file that updates records by their ids has the blank ones that were counted before.
            earlier = self._sources if self._with_known_id else []
            counted = sum(s["blank"] for s in earlier if s["name"] == self._name != "")
            source = {"name": self._name, "blank": max(0, blanks - counted), "digest": self._digest}
            settings.put(db, "sources", [*self._sources, source])
        readings.note_passed_over(db)
        if texts.any_unlabeled_after(db, self._old_texts):
            drop_ranking(db)

    def _lists_our_titles(self, papers: Sequence[Paper]) -> bool:
        """Whether the rows have no abstracts, and most name a record that is here with one."""
        if not self._old_items or any(paper.citation.abstract for paper in papers):
            return False
        named = filter(None, map(self._named_by, papers))
        return 2 * sum(map(self._has_abstract, named)) > len(papers)

    def _named_by(self, paper: Paper) -> int | None:
        """The one text that a row can mean. A title is enough, if no other paper has it."""
        found = citations.candidates(self._db, paper.doi, paper.key, paper.citation.year)
        others = [(other.text_id, paper_of(other)) for other in found]
        is_sure = paper.doi or paper.citation.abstract or paper.names
        meant = {text_id for text_id, other in others if is_sure and matched_by(paper, other)}
        meant = meant or {text_id for text_id, other in others if may_be(paper, other)}
        return meant.pop() if len(meant) == 1 else None

    def _has_abstract(self, text_id: int) -> bool:
        return any(paper_of(m).citation.abstract for m in citations.of_text(self._db, text_id))

    def _note_abstract(self, text_id: int) -> None:
        text = texts.get(self._db, text_id)
        is_excluded = text.class_id and text.class_id == Classes(self._db).id_of(IRRELEVANT)
        if is_excluded and not self._has_abstract(text_id):
            self.with_new_abstract.add(text.item_id)

    def _same_row(self, record: Record) -> int | None:
        """A row that comes again in another search's file is a duplicate, unless it is decided.

        Rows from Python have no file, and are all one search.
        """
        with_id = items.with_own_id(self._db, str(record.id)) if record.id is not None else None
        self._with_known_id += with_id is not None
        if with_id and with_id.text == record.text:
            return with_id.text_id
        if repeated := self._repeated and self._repeated.get(arrival.citation_key(self._paper)):
            return repeated.pop(0)
        equal = [
            other
            for other in citations.equal_to(self._db, self._fingerprint)
            if other.item_id <= self._old_items
            and (
                record.label is not None or not (self._name or self._sources[other.source]["name"])
            )
        ]
        self._rows[row := (self._fingerprint, record.annotator)] += 1
        return equal[self._rows[row] - 1].text_id if self._rows[row] <= len(equal) else None

    def _fits_all(self, text_id: int) -> bool:
        """A record with no DOI or no year must not tie together two that differ in theirs."""
        if self._exported_as and self._exported_papers.get(text_id) not in (
            None,
            self._exported_as,
        ):
            return False  # The review that exported them had them apart.
        doi, year = self._paper.doi, self._paper.citation.year
        dois, years = citations.dois_and_years(self._db, text_id)
        return doi in dois if doi and dois else not (year and years) or year in years
