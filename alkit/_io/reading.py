"""The one reader: from a path to records."""

import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from gzip import BadGzipFile
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from alkit._contracts.errors import InputError
from alkit._contracts.task import task_named
from alkit._io import choosing, columns, exports, frames, odd_rows, remarks
from alkit._io.choosing import Named
from alkit._io.columns import ANNOTATOR, ITEM_ID, NO_LABEL
from alkit._io.formats import open_table
from alkit._io.formats.bibliographic import citation, tables
from alkit._io.formats.bibliographic.decisions import decision
from alkit._io.labels import Labels
from alkit._io.limits import MAX_TEXT_CHARS, too_long
from alkit._io.records import Basis, Columns, Label, Record, Records, Scan
from alkit._io.table import Column, Table, Values, Wanted
from alkit._io.values import cell_text

Data = str | os.PathLike[str] | Any

_ID = re.compile(r"([0-9]{1,18})(?:\.0*)?")
_FLOAT_ID = re.compile(r"[0-9]+\.0")


def read(
    path: Data,
    *,
    text: Named = None,
    label: Named = None,
    id: Column | None = None,
    task: str | None = None,
    classes: Iterable[Label] | None = None,
) -> Records:
    """Read texts, and labels if there are any, from a file, a folder or a table in memory.

    Args:
        path: CSV, TSV, xlsx, JSON, JSONL, Parquet, lines of text, a labelling tool's export or
            a literature database's, plain or gzipped. Or a pandas or polars frame, a Hugging Face
            data set or a list of dicts.
        text: The text column's name, or its number from 1. Several columns are joined with a
            blank line. By default it is found.
        label: The same for the label column, or "none" to read no labels. Several columns are
            one for each class.
        id: The column of your own ids.
        task: With "multi_label" every label is a list, and with "single_label" a row with several
            is refused. By default the labels are lists if some row plainly has several. With
            "screening", the text of any table is its title and abstract, and a label such as 1
            or "exclude" becomes "relevant" or "irrelevant".
        classes: Names that are one class each, whatever commas or other separators they hold.
            With "multi_label", they also say which columns of ones and zeros are classes.

    Returns:
        A sequence of records with `text`, `label`, `id` and `fields`. Its `notes` say what was
        chosen.

    Raises:
        AlkitError: The data cannot be read, a column is missing or cannot be told apart, or a
            cell could be one class or several.
    """
    stream = scan(path, text, label, id=id, task=task, classes=classes)
    records = list(stream)
    if len({isinstance(r.label, list) for r in records if r.label is not None}) > 1:
        records = list(stream)  # The first row with several labels came late.
    return Records(records, stream.notes, stream.columns, stream.source, stream.doubt, stream.basis)


def scan(
    path: Data,
    text: Named = None,
    label: Named = None,
    *,
    id: Named = None,
    task: str | None = None,
    classes: Iterable[Label] | None = None,
    usual: Columns | None = None,
    labels: bool = True,
    more_classes: bool = False,
    replies: bool = False,
) -> Scan:
    """Like `read`, as a stream in bounded memory. A bad row raises when it is reached.

    With `labels=False`, every column but the text goes into `fields`. With no `task`, single
    labels may come before the first list. `usual` holds an earlier file's columns, which are taken
    where the user names none and this file has them. `more_classes` may come beside `classes`.
    With `replies`, the label cells are a model's, and the caller finds the classes in them.
    """
    if isinstance(path, str) and not path:
        raise InputError("The path is empty. Give the path of a file or a folder.")
    if isinstance(classes, str):
        raise InputError(f'classes is a list of names. Write classes=["{classes[:40]}"].')
    if classes is not None and not isinstance(classes, Iterable):
        raise InputError(f"classes is a list of names, not {type(classes).__name__}.")
    several = None if task is None else task_named(task).several
    name = path if isinstance(path, str | os.PathLike) else f"the {type(path).__name__}"
    notes: list[str] = []
    with explained(name):
        wanted = Wanted(
            choosing.listed(text),
            choosing.listed(label) if labels else (),
            choosing.listed(id),
            several,
        )
        were_named = bool(wanted.text), bool(wanted.label)
        hinted = wanted._replace(hints=(*usual.text, *usual.label, *usual.id)) if usual else wanted
        hinted = hinted if labels else hinted._replace(label=(NO_LABEL,))
        if task == "screening":
            table = _open(path, hinted._replace(hints=(*hinted.hints, *citation.TEXT)), notes)
            named = choosing.as_before(table, wanted, usual, labels) if usual else wanted
            table = tables.for_screening(table, named)
        else:
            table = _open(path, hinted, notes)
        if usual is not None:
            wanted = choosing.as_before(table, wanted, usual, labels)
        unwanted = wanted.label == (NO_LABEL,) and columns.named(table.columns, NO_LABEL) is None
        if unwanted:
            wanted, labels = wanted._replace(label=()), False
        known = [] if classes is None else list(map(str, classes))
        closed = bool(known) and not more_classes
        table = replace(table, classes=[*known, *table.classes], has_every_class=closed)
        table, chosen = choosing.choose(replace(table, holds_replies=replies), wanted, labels)
        notes[:0] = remarks.notes(table, chosen, labels, known)
        doubt = None if wanted.text else remarks.doubt(table, chosen, usual or Columns())
        answers = Labels(table, chosen.label, several, notes) if chosen.label else None
        if several and answers and answers.flags:
            notes += remarks.passed_over(table, chosen)
        elif answers and not wanted.label:
            notes += remarks.further_labels(table, chosen)

    def stream() -> Iterator[Record]:
        with explained(name):
            records = _records(table, chosen, answers, labels, notes)
            yield from map(_decided, records) if task == "screening" else records

    taken = chosen._replace(label=(NO_LABEL,)) if unwanted else chosen
    basis = Basis(tuple(table.columns), *were_named)
    return Scan(stream, notes, taken, Path(name).name if name is path else "", doubt, basis)


def _open(data: Data, wanted: Wanted, notes: list[str]) -> Table:
    if isinstance(data, str | os.PathLike):
        table = open_table(Path(data).expanduser(), wanted)
    else:
        table = frames.to_table(data, wanted)
    return exports.recognize(odd_rows.without_layout(table, notes), wanted)


def _records(
    table: Table, chosen: Columns, answers: Labels | None, labels: bool, notes: list[str]
) -> Iterator[Record]:
    item_column = columns.named(table.columns, ITEM_ID)
    annotator_column = columns.named(table.columns, ANNOTATOR) or ANNOTATOR
    # Joined columns stay, since the text cannot be taken apart again.
    spent = (*chosen.label, *(chosen.text if len(chosen.text) == 1 else ()))
    for place, row in odd_rows.noting(table, chosen.text, notes):
        text = joined_text(row, chosen.text, place)
        label = answers.of(row, place) if answers else None
        asked = answers.asked(row) if answers and label is not None else None
        own_id = _own_id(row, chosen.id, place) if chosen.id else None
        for column in spent:
            row.pop(column, None)
        take = row.pop if labels else row.get
        item_id = None if item_column is None else _item_id(take(item_column, None), place)
        credited = take(annotator_column, None)
        annotator = None if credited is None else cell_text(credited).strip() or None
        yield Record(text, label, row, item_id, annotator, place, own_id, asked)


def _decided(record: Record) -> Record:
    return replace(record, label=decision(record.label, f"the label at {record.place}"))


def joined_text(row: Values, names: tuple[str, ...], place: str) -> str:
    parts = []
    for name in names:
        if not isinstance(part := row.get(name), str):
            if isinstance(part, list | dict):
                raise InputError(
                    f"the text at {place} is a list or an object. Make it a string, or name "
                    "another column."
                )
            part = cell_text(part)
        if part and not part.isspace():
            parts.append(part if len(names) == 1 else part.strip())
    if len(text := "\n\n".join(parts)) > MAX_TEXT_CHARS:
        raise too_long(f"the text at {place}", MAX_TEXT_CHARS)
    return text


def _own_id(row: Values, names: tuple[str, ...], place: str) -> str | None:
    """The same string whether the id was saved as 7, "7" or, by pandas, 7.0."""
    parts = []
    for value in map(row.get, names):
        if isinstance(value, float) and abs(value) >= 2**53:
            raise InputError(
                f"the id at {place} is {value}, which has lost digits. Load the ids as text."
            )
        part = cell_text(value).strip()
        parts.append(part[:-2] if _FLOAT_ID.fullmatch(part) else part)
    return " / ".join(parts) if any(parts) else None


def _item_id(value: Any, place: str) -> int | None:
    cell = cell_text(value).strip()
    if match := _ID.fullmatch(cell):
        return int(match[1])
    if cell:
        raise InputError(
            f"the {ITEM_ID} at {place} is {cell[:40]!r}, not a whole number. Restore or clear it."
        )
    return None


@contextmanager
def explained(path: str | os.PathLike[str]) -> Iterator[None]:
    """Name the file in every error, and put low-level ones into words."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Cannot read {path}: {error}") from error.__cause__
    except UnicodeError as error:
        near = ""
        if isinstance(error, UnicodeDecodeError):
            before = error.object[max(0, error.start - 40) : error.end]
            near = f" near {before.decode(error.encoding, 'replace')!r}"
        raise InputError(
            f"Cannot read {path}: it is not text, mixes encodings or is damaged{near}. "
            "Save it again as UTF-8."
        ) from error
    except (BadGzipFile, BadZipFile, EOFError, NotImplementedError, zlib.error) as error:
        raise InputError(
            f"Cannot read {path}: it cannot be unpacked ({error}). Export or copy it again."
        ) from error
    except FileNotFoundError:
        raise InputError(f"Cannot read {path}: there is no such file. Check the path.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
