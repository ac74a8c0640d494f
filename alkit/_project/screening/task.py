"""Whether a project is a review, and the columns that its exports add."""

from alkit._contracts.task import SCREENING
from alkit._project.labels.classes import task_of
from alkit._project.store.file import Db

RANK, DUPLICATE_OF, CONFLICT = "alkit_rank", "alkit_duplicate_of", "alkit_conflict"
NOTE, FILE = "alkit_note", "alkit_file"
# They say how a project stood, and are no part of a record. A note is worth keeping.
ADDED_COLUMNS = (RANK, DUPLICATE_OF, CONFLICT, FILE)
SHOWN_IN_BATCH = ("authors", "year", "journal", "doi")


def is_screening(db: Db) -> bool:
    return task_of(db) is SCREENING
