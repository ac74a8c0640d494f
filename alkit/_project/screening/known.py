"""Files of records that are known to be relevant. Each counts as found, which hastens the stop."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from alkit._contracts.errors import InputError
from alkit._io.records import Record
from alkit._project.labels import answers, order
from alkit._project.labels.classes import Classes
from alkit._project.screening.arrival import digest_of
from alkit._project.screening.intake import drop_ranking
from alkit._project.screening.sameness import Paper
from alkit._project.store import events, imports, readings, settings, texts
from alkit._project.store.events import Event
from alkit._project.store.file import Db

_FILES = "known_files"
# Known records are a handful. More than that looks like a search.
_FEW, _MOST, _LARGEST_SHARE = 10, 50, 0.25


@contextmanager
def marking(db: Db, name: str, records: Iterable[Record]) -> Iterator[None]:
    """Around the import of such a file. It refuses a whole search, and notes what came."""
    size, last_event, last_import = texts.count(db), events.last_id(db), imports.last_id(db)
    yield
    marked = {event.text_id for _, event in events.between(db, last_event, events.last_id(db))}
    old = len(marked) - (texts.count(db) - size)
    has_begun = any(not reading.imported for reading in readings.in_order(db))
    is_much = old >= _FEW and old > _LARGEST_SHARE * size
    if is_much or len(marked) > _MOST or (has_begun and len(marked) >= _FEW):
        raise InputError(
            f"nothing was added, because --relevant would mark {len(marked):,} records as "
            f"relevant, and {name} looks like a whole search. If it is one, leave --relevant out. "
            "If they really all are relevant, say so in the label column of a table, and add that."
        )
    if marked:
        came = {"events": [last_event, events.last_id(db)], "import": last_import + 1}
        settings.put(db, _FILES, [*settings.get(db, _FILES, []), came | {"file": _key(records)}])


def take_back(db: Db, name: str, records: Iterable[Record]) -> int:
    """Undo the file's labels, and say how many records had one. The records stay."""
    files, key, classes = settings.get(db, _FILES, []), _key(records), Classes(db)
    if not (own := [file for file in files if file["file"] == key]):
        raise InputError(
            f"no label came from {name} through --relevant, so there is none to take back. "
            "Give the file as it was when you added it."
        )
    undone = {}
    for file in own:
        for event_id, event in events.between(db, *file["events"]):
            undoing = Event(event.text_id, event.annotator, "undo", undoes=event_id)
            undone[event.text_id] = answers.record(db, classes, undoing).class_id
        imports.forget(db, file["import"])
    settings.put(db, _FILES, [file for file in files if file not in own])
    drop_ranking(db)
    if None in undone.values():  # No run so far says anything of those that are unread again.
        order.note_addition(db)
    return len(undone)


def _key(records: Iterable[Record]) -> str:
    return digest_of([Paper(record.text, record.fields) for record in records])
