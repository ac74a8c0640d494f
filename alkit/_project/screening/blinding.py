"""Two screeners decide apart. Neither sees the other's decision or note before giving their own."""

from typing import Any

from alkit._project.labels.answers import text_id_of
from alkit._project.store import answers, settings, texts
from alkit._project.store.file import Db


def is_for_two(db: Db, text_id: int) -> bool:
    """By the same draw as when the record is handed out."""
    return bool(texts.get(db, text_id).chance < settings.get(db, "overlap"))


def is_hidden_from(db: Db, text_id: int, annotator: str) -> bool:
    decided = answers.labelers(db, text_id)
    return is_for_two(db, text_id) and len(decided) < 2 and annotator not in decided


def blinded(db: Db, rows: list[dict[str, Any]], annotator: str) -> list[dict[str, Any]]:
    """Rows of a list, without the labels that the annotator is still to give their own for."""
    waiting = texts.awaiting_second_opinion(db)

    def hidden(text_id: int) -> bool:
        return text_id in waiting and is_hidden_from(db, text_id, annotator)

    return [row | {"label": None} if hidden(text_id_of(db, row["id"])) else row for row in rows]
