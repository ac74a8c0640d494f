"""Machine labels on their way into the file, and out to an export."""

from collections.abc import Iterable
from typing import Any

from alkit._contracts.errors import InputError, suggest
from alkit._contracts.inputs import encodable
from alkit._project.labels.classes import Classes
from alkit._project.labels.from_files import MACHINE_PREFIX
from alkit._project.store import labelers as labelers_table
from alkit._project.store import machine_labels as table
from alkit._project.store.file import Db

_MAX_NAME_CHARS = 200


def code_of(classes: Classes, present: Iterable[int], offered: Iterable[int] | None = None) -> int:
    """The id to store. Classes may have been merged since they were `offered`, by default all."""
    known = None if offered is None else map(classes.current, offered)
    return classes.codes.stored(classes.codes.encode(set(map(classes.current, present)), known))


def checked_name(name: object) -> str:
    plain = " ".join(encodable(name).split()) if isinstance(name, str) else ""
    if not 0 < len(plain) <= _MAX_NAME_CHARS:
        raise InputError(
            f"a labeler's name needs 1 to {_MAX_NAME_CHARS} characters. Give one such as gpt-4."
        )
    return plain


def forget(db: Db, name: str) -> None:
    known = {labeler.name: labeler.id for labeler in labelers_table.every(db)}
    if name not in known:
        raise InputError(f'the project has no labeler "{name}". {suggest(name, known)}')
    table.forget(db, known[name])


class ExportColumns:
    """A column for each labeler."""

    def __init__(self, db: Db) -> None:
        self._db, self._classes = db, Classes(db)
        self.names = {MACHINE_PREFIX + each.name: each.id for each in labelers_table.every(db)}

    def cells(self, item_id: int) -> dict[str, Any]:
        stored = (
            (name, table.said_of_item(self._db, i, item_id)) for name, i in self.names.items()
        )
        return {name: self._classes.shown(said) for name, said in stored}
