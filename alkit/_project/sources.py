"""Reading a file or a table for a project, in the way that its earlier ones were read."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from os import PathLike
from typing import Any, NamedTuple

from alkit._contracts.errors import InputError
from alkit._contracts.task import Task
from alkit._io import Columns, Record, Records, Scan, scan
from alkit._io.choosing import listed
from alkit._io.columns import NO_LABEL, fold, is_machine_made
from alkit._io.frames import is_frame
from alkit._project import label_rows
from alkit._project.labels.classes import Classes, task_of
from alkit._project.labels.from_files import Outcome
from alkit._project.own_ids import IdColumn, Updates
from alkit._project.store import settings
from alkit._project.store.file import Db

NO_ID = "none"
_MANY_CONFLICTS = 0.02  # Of a file's labels. Fewer are the slips that any set has.
_Named = str | int | Sequence[str | int] | None


class Named(NamedTuple):
    """The columns that the user named, by name or by number."""

    text: _Named = None
    label: _Named = None
    id: _Named = None

    @classmethod
    def of(cls, *given: _Named) -> "Named":
        """From any collections of columns, such as a pandas Index."""
        return cls(
            *(names[0] if len(names) == 1 else names or None for names in map(listed, given))
        )


class Source(NamedTuple):
    """Rows to add.

    Attributes:
        ids: None if the rows are to have no ids.
        to_keep: The columns by which to read later files, if these rows are news.
        name: That of their file.
        label_columns: Where their labels were read.
        doubt: The reader's, about their text.
        joined: How many of the file's rows became a further label of another.
        notes: The reader's, which grow as the rows are read.
    """

    rows: Iterable[Record | str]
    ids: IdColumn | None
    to_keep: Columns
    name: str = ""
    label_columns: tuple[str, ...] = ()
    doubt: str | None = None
    joined: int = 0
    notes: Sequence[str] = ()


def scanned(
    db: Db,
    data: Any,
    named: Named,
    *,
    labels: bool = True,
    task_chosen: bool = True,
    machine: bool = False,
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
        replies=machine and bool(classes.names),
    )
    if named.label is None and rows.columns.label == (NO_LABEL,):
        rows.notes.append("No labels are read, as before. To read some, give --label COLUMN.")
    return rows


def from_table(db: Db, rows: Scan | Records, named: Named) -> Source:
    taken, usual = rows.columns, usual_columns(db)
    task, basis = task_of(db), rows.basis
    text, usual_text = [*map(fold, taken.text)], [*map(fold, usual.text)]
    is_by_choice = basis.text_named and {*usual_text} <= {*map(fold, basis.header)}
    is_part = {*text} < {*usual_text} and not is_by_choice
    ids = IdColumn(
        " / ".join(taken.id) or None,
        named.id is not None,
        bool(usual_text) and text != usual_text,
        taken.text,
        usual.text if is_part and not task.sought else (),
    )
    # Without ids, a later file may well be the same texts with labels at last.
    keeps_label = taken.id or (named.label and taken.label != (NO_LABEL,))
    keeps_text = taken.id or named.text or len(taken.text) > 1
    # What one odd file forced on the reader does not displace the usual columns.
    keeps_label = keeps_label and (basis.label_named or not usual.label)
    keeps_text = keeps_text and (basis.text_named or not usual.text) and not is_part
    to_keep = Columns(
        taken.text if keeps_text else (), taken.label if keeps_label else (), taken.id
    )
    has_sets = task.several and taken.label not in ((), (NO_LABEL,))
    records, joined = label_rows.joined(rows) if has_sets else (rows, 0)
    own_ids = None if named.id == NO_ID else ids
    return Source(
        records, own_ids, to_keep, rows.source, taken.label, rows.doubt, joined, rows.notes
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
        id = named.id or next(iter(data.columns.id), None)
        return from_table(db, data, named._replace(id=id))
    return Source(chain(first, rows), None if named.id == NO_ID else IdColumn(), Columns())


def doubts(source: Source, task: Task, updates: Updates, outcome: Outcome) -> Iterator[str]:
    """What was done as asked, and yet is probably not what the user meant."""
    if source.doubt:
        yield source.doubt + " Rows with a known id keep their other parts." * bool(
            updates.completed
        )
    # Beside other classes' columns, a name such as "ai" is a topic.
    if outcome.labels and (columns := source.label_columns) and all(map(is_machine_made, columns)):
        so = (
            "nobody will screen those records"
            if task.sought
            else "the accuracy will be measured against them"
        )
        yield (
            f'the labels in "{columns[0]}" were taken as people\'s, so {so}. If a model made them, '
            "start again without them, and then add them with --machine NAME (machine= in Python)."
        )
    yield from _of_repeated_rows(source, task, updates, outcome)
    if updates.look_renumbered():
        yield (
            f"{updates.texts:,} of the {updates.known:,} rows with a known id have another text, "
            "and any labels went with the ids. Check that the ids have not shifted and that the "
            "text columns are right. The page's Review view lists the labels that moved."
        )


def _of_repeated_rows(
    source: Source, task: Task, updates: Updates, outcome: Outcome
) -> Iterator[str]:
    people = 'If different people gave them, name each in a column "annotator".'
    if task.several:
        fix = "If all of them apply, put a text's labels in one cell, as in a;b."
    else:
        fix = 'If all of them apply, make the project with --task multi_label (task="multi_label").'
    fix = people if task.sought else f"{fix} {people}"
    if source.joined and not source.to_keep.id:
        yield f"rows that differ only in their label were read as one text with them all. {people}"
    if updates.relabeled:
        yield (
            f"rows that repeat an id with another label: {updates.relabeled:,}. Only an id's last "
            f"label counts. {fix}"
        )
    elif outcome.repeated > _MANY_CONFLICTS * outcome.labels and not task.sought:
        yield f"some texts come in several rows with different labels. {fix}"


def keep(db: Db, columns: Columns) -> None:
    """A file without ids, from some other source, does not displace the columns of one with."""
    usual = usual_columns(db)
    if columns.id or not usual.id:
        settings.put(db, "read_as", [new or old for new, old in zip(columns, usual, strict=True)])


def usual_columns(db: Db) -> Columns:
    return Columns(*map(tuple, settings.get(db, "read_as", ())))
