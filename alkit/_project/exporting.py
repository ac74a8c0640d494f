"""A project's items as rows for the writer."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from alkit._io.columns import ANNOTATOR, ITEM_ID
from alkit._project.importing import AUDIT_COLUMN
from alkit._project.labels.classes import Classes
from alkit._project.serving import audit
from alkit._project.store import items, settings, texts
from alkit._project.store.file import Db


def columns(db: Db) -> list[str]:
    return list(beside(dict.fromkeys(_own_columns(db)), dict.fromkeys(_field_names(db))))


def rows(db: Db) -> Iterator[dict[str, Any]]:
    """Every item, in import order, with its other columns."""
    classes, own = Classes(db), _own_columns(db)
    renamed = dict(zip(_field_names(db), columns(db)[len(own) :], strict=True))
    for item_id, text, class_id, annotator, role, fields in items.stream(db):
        values = {
            ITEM_ID: item_id,
            "text": text,
            "label": classes.name(class_id),
            ANNOTATOR: annotator or None,
            AUDIT_COLUMN: role if role in audit.ROLES else None,
        }
        row = {name: values[name] for name in own}
        if fields:
            for name, value in json.loads(fields).items():
                row[renamed[name]] = value
        yield row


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
    audited = any(texts.count_in(db, role) for role in audit.ROLES)
    optional = {ANNOTATOR: texts.any_credited(db), AUDIT_COLUMN: audited}
    return [ITEM_ID, "text", "label", *(name for name, used in optional.items() if used)]
