"""Which columns are read: those named, an earlier file's, the format's own, or else a guess."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from numbers import Integral

from alkit._contracts.errors import InputError
from alkit._io import columns, guessing
from alkit._io.columns import ITEM_ID, NO_LABEL
from alkit._io.records import Columns, Label
from alkit._io.table import Column, Table, Wanted, keys_of
from alkit._io.values import plain

Named = Column | Sequence[Column] | None


def listed(given: Named) -> tuple[Column, ...]:
    if given is None:
        return ()
    # An Index or an array becomes a list, and a set gets one order for every run.
    value = (
        plain(given) if hasattr(given, "tolist") or isinstance(given, set | frozenset) else given
    )
    names = [value] if isinstance(value, str) or not isinstance(value, Iterable) else list(value)
    if not all(isinstance(name, str | Integral) and not isinstance(name, bool) for name in names):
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
    # Where a text has several labels, a repeated name stands for all its columns.
    repeats = columns.repeats(table.columns) if wanted.several else {}
    labeled = replace(table, aliases=repeats | table.aliases)
    text, id = _found(table, wanted.text), _found(table, wanted.id)
    label = _found(labeled, wanted.label)
    text = text or tuple(column for column in table.text if column not in label)
    text = text or (guessing.choose_text(table, taken=label + id),)
    if both := [column for column in text if column in label]:
        raise InputError(f'"{both[0]}" cannot be both the text and the label. Name two columns.')
    if labels and not label:
        label = _found(table, [column for column in table.label if column not in text + id])
        label = label or guessing.choose_label(table, text, text + id, wanted.several)
        label = _found(labeled, label)
    return Columns(text, label, id)


def _found(table: Table, given: Iterable[Column]) -> tuple[str, ...]:
    return tuple({name: None for column in given for name in columns.find(table, column)})


def names_a_class(cells: Iterable[object], classes: Iterable[Label]) -> bool:
    known, values = set(map(columns.fold, classes)), set(map(str, cells))
    parts = (part for value in values for part in (value, *re.split(r"[,;|]", value)))
    return not known.isdisjoint(map(columns.fold, parts))
