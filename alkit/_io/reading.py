"""The one reader: from a path to records."""

import json
import os
import re
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from gzip import BadGzipFile
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from alkit._contracts.errors import InputError
from alkit._io import columns
from alkit._io.columns import ANNOTATOR, ITEM_ID, NO_LABEL
from alkit._io.formats import open_table
from alkit._io.limits import MAX_TEXT_CHARS, too_long
from alkit._io.records import Label, Record, Records, Scan
from alkit._io.table import Column, Table, Wanted, keys_of
from alkit._io.values import cell_text

_ID = re.compile(r"([0-9]{1,18})(?:\.0*)?")


def read(
    path: str | os.PathLike[str], *, text: Column | None = None, label: Column | None = None
) -> Records:
    """Read texts, and labels if there are any, from a file or a folder of documents.

    Args:
        path: CSV, TSV, xlsx, JSON, JSONL, Parquet, lines of text or a labelling tool's export,
            plain or gzipped.
        text: The text column's name, or its number from 1. By default it is found.
        label: The same for the label column, or "none" to read no labels.

    Returns:
        A sequence of records with `text`, `label` and `fields`. Its `notes` say what was chosen.

    Raises:
        AlkitError: The file cannot be read, or a column is missing or cannot be told apart.
    """
    records = scan(path, text, label)
    return Records(list(records), records.notes)


def scan(
    path: str | os.PathLike[str],
    text: Column | None = None,
    label: Column | None = None,
    *,
    labels: bool = True,
) -> Scan:
    """Like `read`, as a stream in bounded memory. A bad row raises when it is reached.

    With `labels=False`, every column but the text goes into `fields`.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Give the path of a file or a folder, not a {type(path).__name__}.")
    if path == "":
        raise InputError("The path is empty. Give the path of a file or a folder.")
    with explained(path):
        wanted = Wanted(text, label if labels else None)
        table = open_table(Path(path).expanduser(), wanted)
        if not labels or (label == NO_LABEL and columns.named(table.columns, NO_LABEL) is None):
            wanted, labels = Wanted(text), False
        table, text_column, label_column = _choose(table, wanted, labels)
    id_column = columns.named(table.columns, ITEM_ID)
    annotator_column = columns.named(table.columns, ANNOTATOR) or ANNOTATOR

    def stream() -> Iterator[Record]:
        with explained(path):
            for place, row in table.rows():
                content = _text(row.pop(text_column, None), place)
                answer = (
                    None if label_column is None else _label(row.pop(label_column, None), place)
                )
                take = row.pop if labels else row.get
                item_id = None if id_column is None else _item_id(take(id_column, None), place)
                if isinstance(answer, str) and item_id is None:
                    # Spellings that look the same must not become two classes.
                    answer = unicodedata.normalize("NFC", answer).replace("\xa0", " ")
                annotator = cell_text(take(annotator_column, None)).strip() or None
                yield Record(content, answer, row, item_id, annotator, place)

    notes = [f"Read as {table.format}.", *table.notes, f'The text is in "{text_column}".']
    if label_column is not None:
        notes.append(f'The label is in "{label_column}".')
        if alike := columns.look_alikes(table, label_column):
            notes.append(f'"{alike[0]}" and "{alike[1]}" are read as different labels.')
    elif labels:
        notes.append("There is no label column.")
        if not table.ours and (likely := columns.class_columns(table, text_column)):
            notes.append(f'If "{likely[0]}" holds labels, name it with --label (label= in Python).')
    return Scan(stream, notes)


def _choose(table: Table, wanted: Wanted, labels: bool) -> tuple[Table, str, str | None]:
    if table.sparse:
        # In a partly labelled JSON file, the first label may come long after the sample.
        with suppress(InputError):
            text, label = _text_and_label(table, wanted, labels)
            if label is not None or not labels:
                return table, text, label
        table = replace(table, columns=keys_of(row for _, row in table.rows()))
    return table, *_text_and_label(table, wanted, labels)


def _text_and_label(table: Table, wanted: Wanted, labels: bool) -> tuple[str, str | None]:
    text, label = (None if column is None else columns.find(table, column) for column in wanted)
    if text is None:
        text = columns.choose_text(table, taken=label)
    if text == label:
        raise InputError(f'"{text}" cannot be both the text and the label. Name two columns.')
    if label is None and labels:
        label = columns.choose_label(table, text)
    return text, label


def _text(value: Any, place: str) -> str:
    if isinstance(value, list | dict):
        raise InputError(
            f"the text at {place} is a list or an object. Make it a string, or name another column."
        )
    text = cell_text(value)
    if len(text) > MAX_TEXT_CHARS:
        raise too_long(f"the text at {place}", MAX_TEXT_CHARS)
    return "" if text.isspace() else text


def _label(value: Any, place: str) -> Label | None:
    if value is None or value == "":
        return None
    if isinstance(value, str) and value.startswith(('["', "['", '{"choices"')):
        # A list that went through a spreadsheet's cell.
        with suppress(ValueError, RecursionError):
            value = json.loads(value.replace("'", '"') if value[1] == "'" else value)
    if isinstance(value, dict):
        # Label Studio's {"choices": [...]}, or spaCy's {class: 0 or 1}.
        flags = all(flag in (0, 1) for flag in value.values())
        value = [name for name in value if value[name]] if flags else value.get("choices", [value])
    if isinstance(value, list):
        if any(isinstance(item, list | dict) for item in value):
            raise InputError(
                f"the label at {place} is not a class name. Name another label column, "
                f'or give "{NO_LABEL}".'
            )
        names = list(dict.fromkeys(value))
        if len(names) > 1:
            shown = ", ".join(cell_text(name)[:40] for name in names[:5])
            raise InputError(f"{place} has several labels ({shown}). Keep one for each text.")
        value = next(iter(names), None)
    if isinstance(value, float) and value.is_integer():
        return int(value)  # pandas turns whole numbers into floats where some are missing.
    return value if type(value) is int else cell_text(value).strip() or None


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
