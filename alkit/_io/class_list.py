"""A file of classes and their descriptions."""

import json
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from alkit._contracts.errors import InputError
from alkit._io import columns
from alkit._io.class_lines import class_lines
from alkit._io.formats import open_table
from alkit._io.formats.json_syntax import without_spare_commas
from alkit._io.reading import explained
from alkit._io.source import Source
from alkit._io.table import Wanted
from alkit._io.values import cell_text

SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".txt", ".md")
_NAME_COLUMNS = ("name", "class", "class_name", "label", "category", "intent")
_DESCRIPTION_COLUMNS = ("description", "definition", "meaning")

_Pairs = Iterable[tuple[Any, Any]]


def read_classes(path: Path) -> dict[str, str | None]:
    """Each class, in the file's order, with its description if it has one."""
    classes: dict[str, str | None] = {}
    with explained(path):
        if (suffix := path.suffix.lower()) not in SUFFIXES:
            raise InputError(
                f"a file of classes is one of {', '.join(SUFFIXES)}. "
                'Save it as .txt, with "name: description" on each line.'
            )
        read = {".txt": class_lines, ".md": class_lines, ".json": _json}.get(suffix, _table)
        for given, description in read(path):
            # As the reader spells labels.
            name = unicodedata.normalize("NFC", cell_text(given)).replace("\xa0", " ").strip()
            if not name:
                raise InputError("a class has no name. Give it one, or remove its row.")
            if name in classes:
                raise InputError(f'it lists "{name[:80]}" twice. List each class once.')
            classes[name] = cell_text(description).strip() or None
        if not classes:
            raise InputError("it lists no classes.")
    return classes


def _json(path: Path) -> _Pairs:
    with Source.at(path).text() as file:
        text = without_spare_commas(file.read())
        try:
            # Tuples keep a name that comes twice.
            content = json.loads(text, object_pairs_hook=tuple, strict=False)
        except json.JSONDecodeError as error:
            if error.pos < len(text.rstrip()):  # Or else it is only cut off.
                open_table(path, Wanted())  # It can name a likelier cause, such as a code fence.
            raise InputError(f"it is not valid JSON ({error}).") from None
    if isinstance(content, list) and all(isinstance(name, str | int) for name in content):
        return [(name, None) for name in content]
    if isinstance(content, tuple) and all(isinstance(said, str | None) for _, said in content):
        return content
    return _table(path)


def _table(path: Path) -> _Pairs:
    table = open_table(path, Wanted(("description",)))
    name, description = (
        next(filter(None, (columns.named(table.columns, each) for each in known)), None)
        for known in (_NAME_COLUMNS, _DESCRIPTION_COLUMNS)
    )
    if table.columns == ["column 1", "column 2"]:
        name, description = table.columns
    if name is None or (description is None and len(table.columns) > 1):
        raise InputError('a table of classes needs the columns "name" and "description".')
    return [(row.get(name), row.get(description or "")) for _, row in table.rows()]
