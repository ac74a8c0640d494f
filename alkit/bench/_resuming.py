"""A folder goes on with the defaults that it began with, though a plugin's have changed since."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from alkit._contracts.errors import AlkitError
from alkit._plugins.former import restored
from alkit._plugins.registry import complete, make
from alkit.bench import _store
from alkit.bench._plan import EXACT, Cell, plugin_version
from alkit.bench._store import CellFile, Json
from alkit.bench._suite import Suite


def with_stored_specs(cells: list[Cell], suite: Suite, folder: Path) -> list[Cell]:
    """Whatever the suite writes as it did last time means what it meant then."""
    try:
        manifest = _store.read_manifest(folder)
    except AlkitError:
        return cells
    before, specs = manifest["suite"], dict[tuple[str, ...], str]()
    options = before.get("model_options", {})
    for entry in manifest["cells"]:
        name = entry.get("file")
        if not (header := name and CellFile.read(_store.cell_path(folder, name)).header):
            continue
        written: dict[tuple[str, ...], str | None] = {
            ("model", entry["model"], repr(options.get(entry["dataset"], {}))): header["model"],
            ("strategy", entry["strategy"]): header["strategy"],
            ("oracle", entry.get("oracle", EXACT)): header.get("oracle"),
        }
        if before.get("metrics") == suite.metrics:
            written |= {("metric", column): spec for column, spec in header["metrics"].items()}
        for key, stored in written.items():
            if stored and key not in specs and (spec := _still_valid(key[0], stored, header)):
                specs[key] = spec

    def as_stored(cell: Cell) -> Cell:
        model = ("model", cell.model, repr(suite.model_options.get(cell.dataset, {})))
        model_spec = specs.get(model, cell.model_spec)
        return replace(
            cell,
            model_spec=model_spec,
            pinned={} if model_spec == cell.model_spec else _as_first_released(model_spec),
            strategy_spec=specs.get(("strategy", cell.strategy), cell.strategy_spec),
            oracle_spec=specs.get(("oracle", cell.oracle), cell.oracle_spec),
            metric_specs={c: specs.get(("metric", c), s) for c, s in cell.metric_specs.items()},
        )

    return [as_stored(cell) for cell in cells]


def _as_first_released(model_spec: str) -> dict[str, Any]:
    """A model whose defaults have changed since also reads its encoder as release 1 did."""
    ask = getattr(make("model", model_spec), "pinned_options", None)
    return dict(ask(first_release=True)) if ask else {}


def _still_valid(kind: str, stored: str, header: Json) -> str | None:
    """None if the plugin has changed, since its cells then run again, with its new defaults."""
    try:
        spec = str(complete(kind, restored(kind, stored)))
        version = plugin_version(kind, spec)
    except AlkitError:
        return None
    return spec if version == header.get("plugin_versions", {}).get(f"{kind} {stored}") else None
