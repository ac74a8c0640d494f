"""Which columns are read: those named, an earlier file's, the format's own, or else a guess."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from numbers import Integral

from alkit._contracts.errors import InputError
from alkit._io import columns
from alkit._io.columns import ITEM_ID, NO_LABEL
from alkit._io.formats.bibliographic import citation, tables
from alkit._io.label_cells import are_flags
from alkit._io.records import Columns, Label
from alkit._io.table import Column, Table, Wanted, keys_of

Named = Column | Sequence[Column] | None


def listed(given: Named) -> tuple[Column, ...]:
    if given is None:
        return ()
    names = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    if not all(isinstance(column, str | Integral) for column in names):
        raise InputError("a column is given by its name or its number, and not by its values.")
    return tuple(column if isinstance(column, str) else int(column) for column in names)


def as_before(table: Table, wanted: Wanted, usual: Columns, labels: bool) -> Wanted:
    if columns.named(table.columns, ITEM_ID) is not None:
        return wanted

    def taken(names: Sequence[str]) -> tuple[Column, ...]:
        named = {columns.fold(name) for name in wanted.columns}
        found = (n == NO_LABEL or columns.named(table.columns, n) is not None for n in names)
        return tuple(names) if all(found) and named.isdisjoint(map(columns.fold, names)) else ()

    return wanted._replace(
        text=wanted.text or taken(usual.text),
        label=wanted.label or (taken(usual.label) if labels else ()),
        id=wanted.id or taken(usual.id),
    )


def choose(table: Table, wanted: Wanted, labels: bool) -> tuple[Table, Columns]:
    if table.sparse:
        # In a partly labelled JSON file, the first label may come long after the sample.
        with suppress(InputError):
            chosen = _chosen(table, wanted, labels)
            if chosen.label or not labels:
                return table, chosen
        table = replace(table, columns=keys_of(row for _, row in table.rows()))
    return table, _chosen(table, wanted, labels)


def _chosen(table: Table, wanted: Wanted, labels: bool) -> Columns:
    text, label, id = (_found(table, given) for given in (wanted.text, wanted.label, wanted.id))
    text = text or tuple(column for column in table.text if column not in label)
    text = text or (columns.choose_text(table, taken=label + id),)
    if both := [column for column in text if column in label]:
        raise InputError(f'"{both[0]}" cannot be both the text and the label. Name two columns.')
    if labels and not label:
        label = _found(table, [column for column in table.label if column not in text + id])
        label = label or columns.choose_label(table, text, text + id, wanted.several)
    return Columns(text, label, id)


def _found(table: Table, given: Iterable[Column]) -> tuple[str, ...]:
    return tuple({name: None for column in given for name in columns.find(table, column)})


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
    if others := columns.other_texts(table, text, chosen.text + chosen.label + chosen.id):
        return f'the text is "{text}" alone, without {_all(others)}. {fix}'
    return None


def notes(table: Table, chosen: Columns, labels: bool, classes: Sequence[Label]) -> list[str]:
    said = [f"Read as {table.format}.", *table.notes, f"The text is in {_all(chosen.text)}."]
    if chosen.id:
        said.append(f"The id is in {_all(chosen.id)}.")
    if chosen.label:
        said.append(f"The label is in {_all(chosen.label)}.")
        per_class = len(chosen.label) > 1 or columns.named(table.classes, chosen.label[0])
        flags_only = per_class and are_flags(table.sample, chosen.label)
        if not flags_only and (mark := columns.placeholder(table, chosen.label[0])):
            said.append(f'"{mark}" is read as a class. If it means no label, empty those cells.')
        if len(chosen.label) == 1 and (alike := columns.look_alikes(table, chosen.label[0])):
            said.append(f'"{alike[0]}" and "{alike[1]}" are read as different labels.')
    elif labels:
        said.append("There is no label column.")
        taken = chosen.text + chosen.id
        worth_a_hint = not table.ours and table.text != citation.TEXT
        if table.text == citation.TEXT and (decided := tables.decision_column(table)):
            said.append(
                f'If "{decided}" holds earlier decisions, give --label "{decided}" '
                "(label= in Python)."
            )
        elif worth_a_hint and (flags := columns.flag_columns(table, taken)):
            said.append(
                f"If {_all(flags)} are classes, name each with --label (label= in Python). "
                "For several labels a text, the project needs --task multi_label."
            )
        elif worth_a_hint and (likely := _label_columns(table, taken, classes)):
            said.append(f'If "{likely[0]}" holds labels, name it with --label (label= in Python).')
    return said


def _label_columns(table: Table, taken: Sequence[str], classes: Sequence[Label]) -> list[str]:
    """Once there are classes, a column that names none of them is something else."""
    return [
        column
        for column in columns.class_columns(table, taken)
        if not classes or names_a_class((row.get(column) for row in table.sample), classes)
    ]


def names_a_class(cells: Iterable[object], classes: Iterable[Label]) -> bool:
    known, values = set(map(columns.fold, classes)), set(map(str, cells))
    parts = (part for value in values for part in (value, *re.split(r"[,;|]", value)))
    return not known.isdisjoint(map(columns.fold, parts))


def _all(names: Sequence[str]) -> str:
    *first, last = [f'"{name}"' for name in names]
    if len(first) > 10:
        first, last = first[:10], f"{len(names) - 10} more"
    return f"{', '.join(first)} and {last}" if first else last
