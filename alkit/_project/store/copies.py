"""How many items hold each text."""

from collections.abc import Iterator

from alkit._project.store.file import Db

UNLABELED = -1


def of_every_text(db: Db) -> Iterator[tuple[int, int, int, int]]:
    """Each text's id, first item, label and copies: the audit's first, and all in the keys' order.

    A label that was given to other words counts as none.
    """
    return db.execute(
        f"SELECT id, item_id, coalesce(CASE WHEN NOT carried THEN class_id END, {UNLABELED}),"
        " (SELECT count(*) FROM items i WHERE i.text_id = t.id)"
        " FROM texts t WHERE role != 'retired' ORDER BY role != 'audit', key"
    )
