"""Reading a file or a table for a project, in the way that its earlier ones were read."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from os import PathLike
from typing import Any, NamedTuple

from alkit._contracts.errors import InputError
from alkit._io import Columns, Record, Records, Scan, scan
from alkit._io.columns import NO_LABEL, fold, is_machine_made
from alkit._io.frames import is_frame
from alkit._project.labels.classes import Classes
from alkit._project.own_ids import IdColumn, Updates
from alkit._project.store import settings
from alkit._project.store.file import Db

NO_ID = "none"
_Named = str | int | Sequence[str | int] | None


class Named(NamedTuple):
    """The columns that the user named, by name or by number."""

    text: _Named = None
    label: _Named = None
    id: str | int | None = None


class Source(NamedTuple):
    """Rows to add.

    Attributes:
        ids: None if the rows are to have no ids.
        to_keep: The columns by which to read later files, if these rows are news.
        name: That of their file.
        label_columns: Where their labels were read.
        doubt: The reader's, about their text.
    """

    rows: Iterable[Record | str]
    ids: IdColumn | None
    to_keep: Columns
    name: str = ""
    label_columns: tuple[str, ...] = ()
    doubt: str | None = None


def scanned(
    db: Db, data: Any, named: Named, *, labels: bool = True, task_chosen: bool = True
) -> Scan:
    """Until a task is chosen, a cell that could be one class or several is refused."""
    classes, usual = Classes(db), usual_columns(db)
    no_id = isinstance(named.id, str) and named.id == NO_ID
    rows = scan(
        data,
        named.text,
        named.label,
        id=None if no_id else named.id,
        task=classes.task.name if task_chosen else None,
        classes=classes.spellings(),
        usual=usual._replace(id=()) if no_id else usual,
        labels=labels,
        more_classes=not settings.get(db, "declared", False),
    )
    if named.label is None and rows.columns.label == (NO_LABEL,):
        rows.notes.append("No labels are read, as before. To read some, give --label COLUMN.")
    return rows


def from_table(db: Db, rows: Scan | Records, named: Named) -> Source:
    taken, usual = rows.columns, usual_columns(db)
    other_text = bool(usual.text) and [*map(fold, taken.text)] != [*map(fold, usual.text)]
    ids = IdColumn(" / ".join(taken.id) or None, named.id is not None, other_text)
    # Without ids, a later file may well be the same texts with labels at last.
    keeps_label = taken.id or (named.label and taken.label != (NO_LABEL,))
    keeps_text = taken.id or named.text or len(taken.text) > 1
    to_keep = Columns(
        taken.text if keeps_text else (), taken.label if keeps_label else (), taken.id
    )
    return Source(
        rows, None if named.id == NO_ID else ids, to_keep, rows.source, taken.label, rows.doubt
    )


def from_python(db: Db, data: Any, named: Named) -> Source:
    """Strings and records are taken as they are. Anything with columns is read as a file is."""
    if isinstance(data, str | bytes | PathLike) or not (
        is_frame(data) or isinstance(data, Iterable)
    ):
        raise InputError(
            f"cannot add a {type(data).__name__}. "
            "Give a list of strings, a DataFrame, or alkit.read(path)."
        )
    if is_frame(data):
        return from_table(db, scanned(db, data, named), named)
    if len(getattr(data, "shape", (0,))) != 1:
        raise InputError(f"cannot add a {type(data).__name__} of that shape. Give one column.")
    rows = iter(data)
    first = list(islice(rows, 1))
    if first and isinstance(first[0], Mapping):
        return from_table(db, scanned(db, [*first, *rows], named), named)
    if first and named not in (Named(), Named(id=NO_ID)):
        raise InputError(
            "text, label and id name the columns of a table, and these rows have none. "
            "For a file, give them to alkit.read."
        )
    if isinstance(data, Records | Scan):
        source = from_table(
            db, data, named._replace(id=named.id or next(iter(data.columns.id), None))
        )
        return source._replace(rows=chain(first, rows))
    return Source(chain(first, rows), None if named.id == NO_ID else IdColumn(), Columns())


def doubts(source: Source, updates: Updates, peoples_labels: int) -> Iterator[str]:
    """What was done as asked, and yet is probably not what the user meant."""
    if source.doubt:
        yield source.doubt
    # Beside other classes' columns, a name such as "ai" is a topic.
    if peoples_labels and (columns := source.label_columns) and all(map(is_machine_made, columns)):
        yield (
            f'the labels in "{columns[0]}" were taken as people\'s, so the accuracy will be '
            "measured against them. If a model made them, start again without them, and then add "
            "them with --machine NAME (machine= in Python)."
        )
    if updates.look_renumbered():
        yield (
            f"{updates.texts:,} of the {updates.known:,} rows with a known id have another text, "
            "and any labels went with the ids. Check that the ids have not shifted and that the "
            "text columns are right. The page's Review view lists the labels that moved."
        )


def keep(db: Db, columns: Columns) -> None:
    """A file without ids, from some other source, does not displace the columns of one with."""
    usual = usual_columns(db)
    if columns.id or not usual.id:
        settings.put(db, "read_as", [new or old for new, old in zip(columns, usual, strict=True)])


def usual_columns(db: Db) -> Columns:
    return Columns(*map(tuple, settings.get(db, "read_as", ())))
