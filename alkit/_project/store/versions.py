"""What each item said before its text changed."""

from collections.abc import Iterator

from alkit._project.store.file import Db, one


def add(db: Db, item_id: int) -> None:
    """Keep the item's present text."""
    sql = "INSERT INTO versions SELECT NULL, id, text_id, text FROM items WHERE id = ?"
    db.execute(sql, (item_id,))


def was(db: Db, item_id: int, text_id: int | None) -> bool:
    sql = "SELECT 1 FROM versions WHERE item_id = ? AND +text_id = ?"
    return bool(one(db, sql, item_id, text_id))


def words(db: Db, item_id: int) -> list[str]:
    """Oldest first."""
    sql = "SELECT text FROM versions WHERE item_id = ? ORDER BY id"
    return [text for (text,) in db.execute(sql, (item_id,))]


def successors(db: Db, text_id: int) -> list[int]:
    """The texts that have taken this one's place."""
    sql = """SELECT DISTINCT i.text_id FROM versions v CROSS JOIN items i ON i.id = v.item_id
        WHERE v.text_id = :old AND i.text_id != :old"""
    return [found for (found,) in db.execute(sql, {"old": text_id})]


def unchecked(db: Db, limit: int) -> Iterator[tuple[int, str, int, str | None]]:
    """Of each text whose label was carried over: the item's id, words, class and former words."""
    return db.execute(
        "SELECT i.id, i.text, class_id, ("
        "  SELECT v.text FROM items c CROSS JOIN versions v ON v.item_id = c.id"
        "  WHERE c.text_id = t.id ORDER BY v.id DESC"
        ") FROM texts t INDEXED BY texts_carried CROSS JOIN items i ON i.id = t.item_id"
        " WHERE carried LIMIT ?",
        (limit,),
    )
