"""What names a cell's file, and which other files hold the same picks."""

import hashlib
import json
from collections import defaultdict
from pathlib import Path

from alkit._contracts.task import ONE_OF
from alkit._plugins.former import as_first_stored
from alkit._plugins.registry import make
from alkit.bench._plan import EXACT, Cell, plugin_version
from alkit.bench._split import Split
from alkit.bench._store import CellFile, Json
from alkit.bench._suite import Suite

_DECIDE_PICKS = (
    *("data", "model", "seed", "strategy", "oracle", "task"),
    *("initial", "initial_size", "batch_size", "candidates"),
)


def header_of(cell: Cell, suite: Suite, part: Split) -> Json:
    """A setting added since format 1 enters the key only when it is used, so old keys hold."""
    specs = [("model", cell.model_spec), *(("metric", s) for s in cell.metric_specs.values())]
    model = as_first_stored("model", cell.model_spec)
    measured = {name: as_first_stored("metric", spec) for name, spec in cell.metric_specs.items()}
    identity: Json = {"data": part.digest, "model": model, "seed": cell.seed}
    identity |= {"strategy": None, "metrics": measured}
    if cell.strategy_spec:
        identity["strategy"] = as_first_stored("strategy", cell.strategy_spec)
        specs.append(("strategy", cell.strategy_spec))
        identity |= {"initial_size": suite.initial_size, "batch_size": cell.batch_size}
        identity["candidates"] = suite.candidates
        if suite.initial != "random":
            identity["initial"] = suite.initial
        if suite.stopping:
            identity["predictions"] = True
    if cell.task != ONE_OF.name:
        identity["task"] = cell.task
    if cell.oracle_spec != EXACT:
        specs.append(("oracle", cell.oracle_spec))
        identity["oracle"] = as_first_stored("oracle", cell.oracle_spec)
    identity["plugin_versions"] = {
        f"{kind} {as_first_stored(kind, spec)}": plugin_version(kind, spec) for kind, spec in specs
    }
    key = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()
    sizes = {"pool": len(part.pool), "test": len(part.test), "classes": len(part.classes)}
    metrics = {column: make("metric", spec) for column, spec in cell.metric_specs.items()}
    described: Json = {"dataset": cell.dataset, "sizes": sizes}
    for trait in ("lower_is_better", "of_run"):
        described[trait] = [name for name, each in metrics.items() if getattr(each, trait, False)]
    return {"key": key, **identity, **described}


def file_name(header: Json) -> str:
    model, strategy = (str(header[k] or "all").partition("(")[0] for k in ("model", "strategy"))
    return f"{model}-{strategy}-{header['seed']}-{header['key'][:12]}.jsonl"


def has_same_fields(lines: list[Json], part: Split) -> bool:
    """The rows' other fields are no part of the key, and matter only to rounds that read them."""
    return all(line["fields"] == part.fields_digest for line in lines if "fields" in line)


class EarlierPicks:
    """A folder's cells, by all that decides their picks. What is measured does not."""

    def __init__(self, folder: Path) -> None:
        self._paths: dict[str, list[Path]] = defaultdict(list)
        for path in sorted((folder / "cells").glob("*.jsonl")):
            if header := CellFile.read(path).header:
                self._paths[_picks_key(header)].append(path)

    def beyond(self, header: Json, done: list[Json], part: Split) -> dict[int, Json]:
        """By number, the later rounds of the longest such cell that began with the same picks."""
        runs = [CellFile.read(path).rounds for path in self._paths[_picks_key(header)]]
        runs = [run for run in runs if has_same_fields(run, part)]
        alike = [run for run in runs if _choices(run[: len(done)]) == _choices(done)]
        return {line["round"]: line for line in max(alike, key=len, default=[])[len(done) :]}


def _choices(lines: list[Json]) -> list[object]:
    return [(line["picks"], line.get("answers")) for line in lines]


def _picks_key(header: Json) -> str:
    versions = header.get("plugin_versions", {})
    picking = {name: each for name, each in versions.items() if not name.startswith("metric ")}
    return json.dumps([[header.get(name) for name in _DECIDE_PICKS], picking], sort_keys=True)
