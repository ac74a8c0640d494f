"""Hugging Face's ClassLabel: the rows hold numbers, and the data set's features hold the names."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from alkit._contracts.errors import InputError
from alkit._io.table import Row, Table


def named(table: Table, features: dict[str, Any]) -> Table:
    """The table with names in place of the numbers."""
    names = {column: found for column, kind in features.items() if (found := _names(kind))}
    if not names:
        return table

    def rows() -> Iterator[Row]:
        for place, row in table.rows():
            yield place, row | {c: _name(row[c], names[c], place) for c in names if c in row}

    # The names are whole, whatever commas they hold.
    return replace(
        table.with_rows(rows), classes=[name for each in names.values() for name in each]
    )


def _names(feature: Any) -> list[str] | None:
    if isinstance(feature, list) and feature:
        return _names(feature[0])
    if not isinstance(feature, dict):
        return None
    if feature.get("_type") == "ClassLabel":
        return feature.get("names")
    return _names(feature.get("feature"))


def _name(value: Any, names: list[str], place: str) -> Any:
    if isinstance(value, list):
        return None if value == [-1] else [_name(item, names, place) for item in value]
    if isinstance(value, float) and value.is_integer():  # As pandas leaves a column with a blank.
        value = int(value)
    if type(value) is not int:
        return value
    if value >= len(names):
        raise InputError(
            f"{place} has the class number {value}, but the data set names only {len(names)} "
            "classes. Correct its features."
        )
    return names[value] if value >= 0 else None  # A test split hides its labels as -1.
