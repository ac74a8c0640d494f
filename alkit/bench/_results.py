"""A results folder, read back and grouped for comparison."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from alkit._contracts.capabilities import Array
from alkit.bench import _store
from alkit.bench._plan import FULL_DATA
from alkit.bench._store import CellFile, Json


@dataclass
class Arm:
    """One model and strategy on one data set: each seed's rounds."""

    model: str
    strategy: str
    name: str = ""
    runs: dict[int, list[Json]] = field(default_factory=dict)

    @property
    def labels(self) -> list[int]:
        """The label counts that every seed has reached."""
        reached = [{line["labels"] for line in run} for run in self.runs.values()]
        return sorted(set.intersection(*reached))

    def scores(self, column: str, labels: list[int]) -> Array:
        """Shape (seeds, labels), with NaN where there is no value."""
        runs = [{line["labels"]: line["scores"] for line in run} for run in self.runs.values()]
        return np.array([[run[count].get(column) for count in labels] for run in runs], float)

    def batch_values(self, column: str) -> dict[tuple[int, int], float]:
        """By seed and round."""
        return {
            (seed, line["round"]): line["batch"][column]
            for seed, run in self.runs.items()
            for line in run
            if line["batch"].get(column) is not None
        }


@dataclass
class Comparison:
    """Everything that ran on one data set."""

    dataset: str
    sizes: Json
    arms: list[Arm] = field(default_factory=list)
    full: dict[str, Arm] = field(default_factory=dict)
    lower_is_better: set[str] = field(default_factory=set)

    def direction(self, column: str) -> int:
        """1 where a higher score is better, else -1. A metric's extra columns follow it."""
        return -1 if any(f"{column}_".startswith(f"{m}_") for m in self.lower_is_better) else 1

    def columns(self, part: str) -> list[str]:
        """The names under a line's "scores" or "batch" that have a value somewhere."""
        lines = [line for arm in self.arms for run in arm.runs.values() for line in run]
        names = [name for line in lines for name, value in line[part].items() if value is not None]
        return list(dict.fromkeys(names))

    def curves(self, column: str) -> tuple[list[Arm], list[int]]:
        """The arms that have this score, and the label counts at which all of them do."""
        arms, shared = [], []
        for arm in self.arms:
            known = np.isfinite(arm.scores(column, arm.labels)).all(axis=0)
            if known.any():
                arms.append(arm)
                shared.append(set(np.array(arm.labels)[known].tolist()))
        return arms, sorted(set.intersection(*shared)) if arms else []


@dataclass
class Folder:
    suite: Json
    comparisons: list[Comparison] = field(default_factory=list)
    rows: list[Json] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    unfinished: list[str] = field(default_factory=list)
    headers: list[Json] = field(default_factory=list)
    warnings: dict[str, str] = field(default_factory=dict)


def read_folder(path: Path) -> Folder:
    manifest = _store.read_manifest(path)
    folder = Folder(manifest["suite"])
    comparisons: dict[str, Comparison] = {}
    arms: dict[tuple[str, str, str], Arm] = {}
    for entry in manifest["cells"]:
        keys = {key: entry[key] for key in ("dataset", "model", "strategy", "seed")}
        dataset, model, strategy, seed = keys.values()
        name = f"{dataset} / {model} / {strategy} / seed {seed}"
        if "error" in entry:
            folder.failures[name] = entry["error"]
            continue
        file = CellFile.read(_store.cell_path(path, entry["file"]))
        lines = [line for line in file.rounds if line["round"] <= entry["last_round"]]
        if file.last_round < entry["last_round"]:
            if file.error:
                folder.failures[name] = file.error
            else:
                folder.unfinished.append(name)
        if not (lines and file.header):
            continue
        folder.headers.append(file.header)
        folder.rows += [keys | _flat(line) for line in lines]
        if said := [text for line in lines for text in line.get("warnings", [])]:
            folder.warnings[f"{dataset} / {model}"] = said[-1]
        if name in folder.failures:  # Its short curve would cut every comparison short.
            continue
        comparison = comparisons.setdefault(dataset, Comparison(dataset, file.header["sizes"]))
        comparison.lower_is_better.update(file.header.get("lower_is_better", []))
        if (arm := arms.get((dataset, model, strategy))) is None:
            arm = arms[dataset, model, strategy] = Arm(model, strategy)
            arm.name = _arm_name(arm, folder.suite)
            if strategy == FULL_DATA:
                comparison.full[model] = arm
            else:
                comparison.arms.append(arm)
        arm.runs[seed] = lines
    folder.comparisons = [comparison for comparison in comparisons.values() if comparison.arms]
    return folder


def _arm_name(arm: Arm, suite: Json) -> str:
    if len(suite["models"]) == 1:
        return arm.strategy
    alone = len(suite["strategies"]) == 1 and arm.strategy != FULL_DATA
    return arm.model if alone else f"{arm.model} + {arm.strategy}"


def _flat(line: Json) -> Json:
    return {
        "round": line["round"],
        "labels": line["labels"],
        **line["scores"],
        **line["batch"],
        **{key: line[key] for key in ("fit_seconds", "query_seconds", "exploration")},
    }
