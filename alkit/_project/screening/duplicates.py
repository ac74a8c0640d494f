"""The pairs of records that were taken for one paper, and parting a wrong one."""

from hashlib import blake2b
from typing import Any

from alkit._contracts.errors import InputError
from alkit._project.labels import answers
from alkit._project.labels.classes import Classes
from alkit._project.screening.arrival import source_names
from alkit._project.screening.intake import paper_of
from alkit._project.screening.sameness import BY_DOI, BY_TITLE
from alkit._project.store import citations, events, items, settings, texts
from alkit._project.store.events import Event
from alkit._project.store.file import Db

_MOST_EQUAL_ROWS = 2**20


def pairs(db: Db, limit: int, offset: int) -> list[dict[str, Any]]:
    files = source_names(settings.get(db, "sources", []))

    def described(item_id: int) -> dict[str, Any]:
        stored = citations.get(db, item_id)
        return {"id": item_id, "file": files[stored.source]} | paper_of(stored).citation._asdict()

    found = []
    for duplicate, kept in (map(described, p) for p in citations.duplicates(db, limit, offset)):
        by_doi = kept["doi"] and kept["doi"].casefold() == duplicate["doi"].casefold()
        matched_by = BY_DOI if by_doi else BY_TITLE
        found.append({"kept": kept, "duplicate": duplicate, "matched_by": matched_by})
    return found


def part(db: Db, item_id: int) -> None:
    """People's decisions stay with the record that they read, and a file's with its own row."""
    old = texts.get(db, answers.text_id_of(db, item_id))
    members = [member.item_id for member in citations.of_text(db, old.id)]
    if len(members) < 2:
        raise InputError(
            f"record {item_id} has no duplicate. alkit duplicates lists those that do."
        )
    leaving = [i for i in members if i != item_id] if item_id == old.item_id else [item_id]
    key = blake2b(old.key + str(leaving[0]).encode(), digest_size=16).digest()
    texts.add(db, new_id := texts.last_id(db) + 1, key, leaving[0])
    for each in leaving:
        items.move(db, each, new_id)
        citations.mark_parted(db, each)
    rows = items.fingerprints(db, new_id) - items.fingerprints(db, old.id)
    classes = Classes(db)
    for event_id, event in events.imported(db, old.id):
        # An imported vote is its row's fingerprint, told apart from equal rows in its last bits.
        if any(0 < (event.vote or 0) ^ row < _MOST_EQUAL_ROWS for row in rows):
            answers.record(db, classes, Event(old.id, event.annotator, "undo", undoes=event_id))
            answers.record(db, classes, event._replace(text_id=new_id))
    settings.advance(db)
