"""Two screeners decide apart. Neither sees the other's decision or note before giving their own."""

from alkit._project.serving.queue import is_for_two
from alkit._project.store import answers, texts
from alkit._project.store.file import Db


def is_hidden_from(db: Db, text_id: int, annotator: str) -> bool:
    decided = answers.labelers(db, text_id)
    return is_for_two(db, text_id) and len(decided) < 2 and annotator not in decided


def hidden_from(db: Db, annotator: str) -> dict[int, int]:
    """The text and the item of each decision that the annotator is still to give their own for."""
    return texts.awaiting_second_opinion(db, other_than=annotator)
