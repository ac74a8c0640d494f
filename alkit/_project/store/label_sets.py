"""Each distinct multi-label answer, once, so that an answer elsewhere is one id."""

from collections.abc import Iterable
from typing import NamedTuple

from alkit._project.store.file import Db, one


class Bits(NamedTuple):
    """Bit n stands for the class with the id n."""

    present: int
    known: int

    @property
    def stored(self) -> tuple[str, str]:
        return f"{self.present:x}", f"{self.known:x}"


def mask(class_ids: Iterable[int]) -> int:
    return sum(1 << class_id for class_id in set(class_ids))


def get(db: Db, set_id: int) -> tuple[int, Bits]:
    """With the id that it has now."""
    current, present, known = db.execute(
        "SELECT id, present, known FROM label_sets"
        " WHERE id = (SELECT coalesce(merged_into, id) FROM label_sets WHERE id = ?)",
        (set_id,),
    ).fetchone()
    return current, Bits(int(present, 16), int(known, 16))


def find(db: Db, bits: Bits) -> int | None:
    sql = "SELECT id FROM label_sets WHERE present = ? AND known = ? AND merged_into IS NULL"
    set_id: int | None = one(db, sql, *bits.stored)
    return set_id


def add(db: Db, bits: Bits) -> int:
    added = db.execute("INSERT INTO label_sets VALUES (NULL, ?, ?, NULL)", bits.stored)
    return int(added.lastrowid or 0)


def every(db: Db) -> list[tuple[int, Bits]]:
    rows = db.execute("SELECT id, present, known FROM label_sets WHERE merged_into IS NULL")
    return [(i, Bits(int(present, 16), int(known, 16))) for i, present, known in rows]


def change(db: Db, set_id: int, bits: Bits) -> bool:
    """Whether the set became another that was there already, and so lost its id."""
    if (twin := find(db, bits)) is None:
        db.execute(
            "UPDATE label_sets SET present = ?, known = ? WHERE id = ?", (*bits.stored, set_id)
        )
    else:
        db.execute("UPDATE label_sets SET merged_into = ? WHERE id = ?", (twin, set_id))
    return twin is not None


def shorten_merges(db: Db) -> None:
    """Point each merged set at one that stands, after a round of `change`."""
    db.execute(
        "UPDATE label_sets AS a SET merged_into = b.merged_into FROM label_sets b"
        " WHERE b.id = a.merged_into AND b.merged_into IS NOT NULL"
    )
