"""Who gives an answer. Mira and mira are one person."""

import unicodedata
from typing import NamedTuple

from alkit._contracts.errors import InputError
from alkit._contracts.inputs import as_texts
from alkit._project.labels.classes import MAX_NAME_CHARS
from alkit._project.store import annotators
from alkit._project.store.file import Db

UNNAMED = ""
_SEAT_CHARS = 64


class Person(NamedTuple):
    """People who give no name vote as one. Each seat, such as a browser, has its own undo."""

    name: str
    seat: str = ""


def known_as(db: Db, annotator: object, seat: str = "") -> Person:
    """Under the spelling that the project first saw."""
    if annotator is not None and (
        not isinstance(annotator, str) or len(annotator) > MAX_NAME_CHARS
    ):
        raise InputError(f"an annotator's name is a string of up to {MAX_NAME_CHARS:,} characters.")
    name, seat = as_texts([annotator, seat[:_SEAT_CHARS]])
    if not (name := name.strip()):
        return Person(UNNAMED, seat)
    return Person(annotators.spelling(db, _key(name)) or name)


def enrolled(db: Db, annotator: object, seat: str = "") -> Person:
    """The same, for a transaction that writes: a new name's spelling is kept."""
    if (person := known_as(db, annotator, seat)).name:
        annotators.add(db, _key(person.name), person.name)
    return person


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
