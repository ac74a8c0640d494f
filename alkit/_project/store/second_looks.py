"""Texts whose label says nothing of some class, since that was added later."""

from collections.abc import Iterable

from alkit._project.store import label_sets
from alkit._project.store.file import Db, one
from alkit._project.store.texts import UNLEASED

# A label that was carried over from other words is read anew as a whole, in Review.
_INCOMPLETE = (
    "FROM label_sets s CROSS JOIN texts t INDEXED BY texts_labeled ON t.class_id = s.id"
    " WHERE known != ? AND merged_into IS NULL AND NOT carried"
)


def count(db: Db, class_ids: Iterable[int]) -> int:
    return int(one(db, f"SELECT count(*) {_INCOMPLETE}", f"{label_sets.mask(class_ids):x}"))


def open_to(
    db: Db, class_ids: Iterable[int], annotator: str, limit: int, *, skipped: bool = False
) -> list[int]:
    """Those that the annotator has `skipped`, or else the others.

    Audit texts come first, and otherwise they are in the keys' random order.
    """
    rows = db.execute(
        f"SELECT t.id {_INCOMPLETE} AND {UNLEASED} AND ? = ('skip' IS ("
        "  SELECT kind FROM standing e WHERE e.text_id = t.id AND +e.annotator = ?"
        "  ORDER BY +e.id DESC LIMIT 1"
        ")) ORDER BY role != 'audit', key LIMIT ?",
        (f"{label_sets.mask(class_ids):x}", skipped, annotator, limit),
    )
    return [text_id for (text_id,) in rows]
