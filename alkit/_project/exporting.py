"""A project's items, and its answers, as rows for the writer."""

import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from alkit._io.columns import ANNOTATOR, ITEM_ID
from alkit._project.labels.classes import Classes
from alkit._project.labels.from_files import (
    AUDIT_COLUMN,
    BESIDE_MACHINE,
    CHANGED_COLUMN,
    NO_CLASS_COLUMN,
    REVISION_COLUMN,
    UNKNOWN_COLUMN,
    export_revision,
    stamp,
)
from alkit._project.labels.standing import is_carried
from alkit._project.machine.stored import ExportColumns
from alkit._project.store import events, items, second_looks, settings, texts
from alkit._project.store.classes import NO_CLASS
from alkit._project.store.file import Db

ANSWER_COLUMNS = ["item", "text", ANNOTATOR, "answer", "label", "source", "at", "seconds", "undone"]


def columns(db: Db) -> list[str]:
    names = beside(dict.fromkeys(_own_columns(db)), dict.fromkeys(_field_names(db)))
    return [*names, REVISION_COLUMN]


def rows(db: Db) -> Iterator[dict[str, Any]]:
    """Every item, in import order, with its other columns."""
    classes, own = Classes(db), _own_columns(db)
    written_at, machine = export_revision(db, classes), ExportColumns(db)
    renamed = dict(zip(_field_names(db), columns(db)[len(own) : -1], strict=True))
    for item_id, text, class_id, annotator, role, carried, fields in items.stream(db):
        values = {
            ITEM_ID: item_id,
            "text": text,
            "label": (label := classes.shown(class_id)),
            ANNOTATOR: annotator or None,
            AUDIT_COLUMN: role if role == "audit" else None,
            NO_CLASS_COLUMN: "yes" if class_id == NO_CLASS else None,
            CHANGED_COLUMN: "yes" if carried else None,
        }
        if UNKNOWN_COLUMN in own:
            values[UNKNOWN_COLUMN] = [classes.names[i] for i in classes.unknown(class_id)] or None
        values |= (said := machine.cells(item_id))
        row = {name: values[name] for name in own}
        if fields:
            for name, value in json.loads(fields).items():
                row[renamed[name]] = value
        shows_machine = any(cell is not None for cell in said.values())
        row[REVISION_COLUMN] = stamp(written_at + BESIDE_MACHINE * shows_machine, label)
        yield row


def answer_rows(db: Db) -> Iterator[dict[str, Any]]:
    """Every answer that was ever given, oldest first."""
    classes, kinds = Classes(db), {None: "skip", NO_CLASS: "no class fits"}
    for item_id, text, at, undone, event in events.stream(db):
        source = "earlier text" if is_carried(event) else event.source
        said = kinds.get(event.class_id, "label"), classes.shown(event.class_id), source
        when = datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")
        values = (item_id, text, event.annotator or None, *said, when, event.seconds, undone)
        yield dict(zip(ANSWER_COLUMNS, values, strict=True))


def beside(own: Mapping[str, Any], others: Mapping[str, Any]) -> dict[str, Any]:
    """Our columns and then the user's, of which one that clashes gets "original_" in front."""
    row = dict(own)
    for name, value in others.items():
        row[_unused(name, [*row, *others]) if name in own else name] = value
    return row


def _unused(name: str, taken: Iterable[str]) -> str:
    names = set(taken)
    while name in names:
        name = f"original_{name}"
    return name


def _field_names(db: Db) -> list[str]:
    return list(settings.get(db, "columns", []))


def _own_columns(db: Db) -> list[str]:
    optional = {
        ANNOTATOR: texts.any_credited(db),
        AUDIT_COLUMN: texts.count_in(db, "audit"),
        NO_CLASS_COLUMN: texts.any_without_class(db),
        CHANGED_COLUMN: texts.count_carried(db),
        UNKNOWN_COLUMN: second_looks.count(db, Classes(db).names),
    }
    marks = (name for name, used in optional.items() if used)
    return [ITEM_ID, "text", "label", *ExportColumns(db).names, *marks]
