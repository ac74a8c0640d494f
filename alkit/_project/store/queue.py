"""The latest round's picks, best first."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from alkit._learning.explanation import Span
from alkit._project.store.file import Db, one
from alkit._project.store.texts import ANSWERS, UNLEASED

_WAITING = (
    "FROM queue q CROSS JOIN texts t ON t.id = q.text_id WHERE role IN ('free', 'picked')"
    f" AND t.class_id IS NULL AND {UNLEASED} AND NOT EXISTS (SELECT 1 {ANSWERS})"
)


class Pick(NamedTuple):
    """The suggestion is an answer's id. With several classes, each id has its own highlights."""

    text_id: int
    suggestion: int | None = None
    highlights: Sequence[Span] | Mapping[int, Sequence[Span]] = ()
    confidence: float | None = None

    @classmethod
    def from_row(
        cls, text_id: int, suggestion: int | None, highlights: str | None, confidence: float | None
    ) -> "Pick":
        if isinstance(stored := json.loads(highlights or "[]"), dict):
            by_class = {int(i): [Span(*span) for span in spans] for i, spans in stored.items()}
            return cls(text_id, suggestion, by_class, confidence)
        return cls(text_id, suggestion, [Span(*span) for span in stored], confidence)


def replace(db: Db, picks: Iterable[Pick]) -> None:
    db.execute("DELETE FROM queue")
    db.executemany(
        "INSERT INTO queue VALUES (NULL, ?, ?, ?, ?)",
        [(p.text_id, p.suggestion, json.dumps(p.highlights), p.confidence) for p in picks],
    )


def count_waiting(db: Db) -> int:
    return int(one(db, f"SELECT count(*) {_WAITING}"))


def first_waiting(db: Db) -> int | None:
    text_id: int | None = one(db, f"SELECT t.id {_WAITING} ORDER BY place LIMIT 1")
    return text_id
