"""A row's other fields, such as a cost or a group, as a strategy may see them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from alkit._contracts.errors import InputError

Fields = Mapping[str, Any]

# The text itself, and the names under which data carries a label or the evidence for one.
_HIDDEN = re.compile(r"text|rationales|suggestion|(.*[\W_])?labels?([\W_].*)?", re.IGNORECASE)


class _Visible(Mapping[str, Any]):
    def __init__(self, row: Fields) -> None:
        self._row = row

    def __getitem__(self, name: str) -> Any:
        if _HIDDEN.fullmatch(str(name)):
            raise KeyError(f"{name} is hidden from strategies")
        return self._row[name]

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._row if not _HIDDEN.fullmatch(str(name)))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))


def visible(row: Fields) -> Fields:
    """A read-only view."""
    return _Visible(row)


def as_fields(given: Any, size: int) -> list[Fields]:
    """A mapping for each text, from rows, from a dict of columns or from a data frame."""
    if hasattr(given, "columns") and not hasattr(given, "column_names"):
        given = {name: given[name] for name in given.columns}
    if isinstance(given, Mapping):
        columns = {name: _sized(each, size, f'field "{name}"') for name, each in given.items()}
        return [{name: each[row] for name, each in columns.items()} for row in range(size)]
    rows = _sized(given, size, "fields")
    if not all(isinstance(row, Mapping) for row in rows):
        raise InputError('fields must be a dict for each text, or columns such as {"cost": costs}.')
    return [dict(row) for row in rows]


def _sized(given: Any, size: int, what: str) -> list[Any]:
    if isinstance(given, str | bytes | Mapping | set) or not isinstance(given, Iterable):
        raise InputError(f"{what} must be a list, not {type(given).__name__}.")
    values = list(given.to_pylist() if hasattr(given, "to_pylist") else given)
    if len(values) != size:
        raise InputError(f"{what} has {len(values)} entries for {size} texts. Give one for each.")
    return values
