"""Whether a file holds anything that the project lacks. Nothing is written."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from alkit._io.records import Record
from alkit._project.importing.matching import is_or_was, matcher
from alkit._project.labels import people
from alkit._project.labels.classes import Classes
from alkit._project.labels.from_files import FileLabels, cell_of
from alkit._project.store.file import Db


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


def compare(db: Db, records: Iterable[Record], columns: Collection[str]) -> Comparison:
    """`columns` are those that the project's own files may have."""
    classes, counts = Classes(db), Counter[str]()
    labels, matching = FileLabels(db, classes, people.UNNAMED), matcher(db)
    for record in records:
        text_id = matching.returned_to(record)
        own = text_id and is_or_was(db, record.item_id or 0, text_id)
        counts.update(
            own=bool(own), foreign=not own or any(c not in columns for c in record.fields)
        )
        if text_id and own:
            cell = cell_of(record, classes, people.known_as(db, record.annotator).name, own=True)
            counts.update(new_labels=labels.is_new(text_id, cell))
    return Comparison(*(counts[name] for name in Comparison._fields))
