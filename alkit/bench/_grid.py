"""Spelling out a suite's grid: a spec for each combination of its options' values."""

from itertools import product
from typing import Any

from alkit._contracts.errors import InputError, suggest
from alkit._plugins.spec import Spec

_LISTS = ("datasets", "models", "strategies", "oracles", "metrics", "stopping")

Grid = dict[str, dict[str, list[Any]]]


def spelt_out(settings: dict[str, Any]) -> dict[str, Any]:
    """The same suite with no grid."""
    grid: Grid = settings["grid"]
    listed = [_name(entry) for key in _LISTS for entry in settings[key]]
    for name in grid:
        if name not in listed:
            raise InputError(f'grid names "{name}", which the suite lacks. {suggest(name, listed)}')
    changes: dict[str, Any] = {"grid": {}, "model_options": {}}
    for key in _LISTS:
        specs = [spec for entry in settings[key] for spec in _variants(entry, grid)]
        changes[key] = list(dict.fromkeys(specs))
    for dataset, options in settings["model_options"].items():
        changes["model_options"] |= dict.fromkeys(_variants(dataset, grid), options)
    return settings | changes


def _name(entry: str) -> str:
    return entry.partition("(")[0].strip()


def _variants(entry: str, grid: Grid) -> list[str]:
    """An entry keeps any option that it sets itself."""
    if _name(entry) not in grid:
        return [entry]
    spec = Spec.parse(entry)
    free = {name: values for name, values in grid[spec.name].items() if name not in spec.options}
    chosen = [dict(zip(free, values, strict=True)) for values in product(*free.values())]
    return [str(Spec(spec.name, spec.options | each)) for each in chosen] if free else [entry]
