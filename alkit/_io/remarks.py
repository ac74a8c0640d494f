"""Telling the user which columns were read, and what may be amiss with that."""

import unicodedata
from collections.abc import Iterator, Sequence

from alkit._io import columns, guessing
from alkit._io.choosing import names_a_class
from alkit._io.columns import ITEM_ID
from alkit._io.formats.bibliographic import citation, tables
from alkit._io.label_cells import are_flags
from alkit._io.records import Columns, Label
from alkit._io.table import Table


def doubt(table: Table, chosen: Columns, usual: Columns) -> str | None:
    """For a text that nobody named: what it may lack."""
    if table.text or table.ours or columns.named(table.columns, ITEM_ID) is not None:
        return None
    text, fix = chosen.text[0], "Name each text column with --text (text= in Python)."
    lost = [name for name in usual.text if columns.named(table.columns, name) is None]
    joined_already = len(lost) == len(usual.text) and columns.fold(text) == "text"
    if lost and len(usual.text) > 1 and not joined_already:
        return (
            f'the text is "{text}" alone. The project joins {_all(usual.text)}, '
            f"but these rows lack {_all(lost)}. {fix}"
        )
    if others := guessing.other_texts(table, text, chosen.text + chosen.label + chosen.id):
        return f'the text is "{text}" alone, without {_all(others)}. {fix}'
    return None


def notes(table: Table, chosen: Columns, labels: bool, classes: Sequence[Label]) -> list[str]:
    said = [f"Read as {table.format}.", *table.notes, f"The text is in {_all(chosen.text)}."]
    if chosen.id:
        said.append(f"The id is in {_all(chosen.id)}.")
    if chosen.label:
        said.append(f"The label is in {_all(chosen.label)}.")
        said += () if table.holds_replies else _odd_labels(table, chosen.label)
    elif labels:
        said.append("There is no label column.")
        taken = chosen.text + chosen.id
        worth_a_hint = not table.ours and table.text != citation.TEXT
        if table.text == citation.TEXT and (decided := tables.decision_column(table)):
            said.append(
                f'If "{decided}" holds earlier decisions, give --label "{decided}" '
                "(label= in Python)."
            )
        elif worth_a_hint and (flags := guessing.flag_columns(table, taken)):
            said.append(
                f"If {_all(flags)} are classes, name each with --label (label= in Python). "
                "For several labels a text, the project needs --task multi_label."
            )
        elif worth_a_hint and (numbered := guessing.numbered_labels(table, taken)):
            said.append(_name_each(numbered))
        elif worth_a_hint and (likely := _label_columns(table, taken, classes)):
            said.append(f'If "{likely[0]}" holds labels, name it with --label (label= in Python).')
    return said


def passed_over(table: Table, chosen: Columns) -> list[str]:
    if not (others := guessing.unread_flags(table, [*chosen.text, *chosen.label, *chosen.id])):
        return []
    listed = ", ".join(f'"{column}"' for column in others[:10])
    return [f"Not read as a class: {listed}. To choose, name each class's column with --label."]


def further_labels(table: Table, chosen: Columns) -> list[str]:
    """For a label column that nobody named."""
    alike = guessing.numbered_alike(table, chosen.text + chosen.id, chosen.label[0])
    return [] if set(alike) <= set(chosen.label) else [_name_each(alike)]


def _name_each(names: Sequence[str]) -> str:
    return (
        f"If {_all(names)} are several labels a text, name each with --label (label= in Python). "
        "The project then needs --task multi_label."
    )


def _odd_labels(table: Table, label: Sequence[str]) -> Iterator[str]:
    per_class = len(label) > 1 or columns.named(table.classes, label[0])
    flags_only = per_class and are_flags(table.sample, label)
    if not flags_only and (mark := _placeholder(table, label[0])):
        yield f'"{mark}" is read as a class. If it means no label, empty those cells.'
    if len(label) == 1 and (alike := _look_alikes(table, label[0])):
        yield f'"{alike[0]}" and "{alike[1]}" are read as different labels.'


def _label_columns(table: Table, taken: Sequence[str], classes: Sequence[Label]) -> list[str]:
    """Once there are classes, a column that names none of them is something else."""
    return [
        column
        for column in guessing.class_columns(table, taken)
        if not classes or names_a_class((row.get(column) for row in table.sample), classes)
    ]


def _look_alikes(table: Table, column: str) -> tuple[str, str] | None:
    """Two of the sample's labels that differ only as slips of typing do."""
    first: dict[str, str] = {}
    for value in table.filled(column):
        if isinstance(value, str):
            label = unicodedata.normalize("NFC", " ".join(value.split()))
            key = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
            if first.setdefault(key, label) != label:
                return first[key], label
    return None


def _placeholder(table: Table, column: str) -> str | None:
    """A label in the sample that some programs write for none."""
    marks = ("NA", "N/A", "n/a", "#N/A", "<NA>", "nan", "NaN", "NULL", "null", "None", "\\N")
    return next((value for value in table.filled(column) if value in marks), None)


def _all(names: Sequence[str]) -> str:
    *first, last = [f'"{name}"' for name in names]
    if len(first) > 10:
        first, last = first[:10], f"{len(names) - 10} more"
    return f"{', '.join(first)} and {last}" if first else last
