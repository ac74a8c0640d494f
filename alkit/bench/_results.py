"""A results folder, read back and grouped for comparison."""

import math
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import numpy as np

from alkit._contracts.capabilities import Array
from alkit.bench import _store
from alkit.bench._plan import EXACT, FULL_DATA, SETTING_COLUMNS, metric_columns
from alkit.bench._statistics import curve_mean
from alkit.bench._store import CellFile, Json

# What a suite of format 1 meant by leaving these unsaid.
_LATER_SETTINGS: Json = {"oracles": [EXACT], "initial": "random", "baseline": None, "names": {}}


@dataclass
class Arm:
    """One model and strategy in one setting: each seed's rounds, and each rule's stops by seed."""

    model: str
    strategy: str
    name: str = ""
    runs: dict[int, list[Json]] = field(default_factory=dict)
    stops: dict[str, dict[int, Json]] = field(default_factory=dict)

    @property
    def labels(self) -> list[int]:
        """The label counts that every seed has reached."""
        reached = [{line["labels"] for line in run} for run in self.runs.values()]
        return sorted(set.intersection(*reached))

    def scores(self, column: str, labels: list[int]) -> Array:
        """Shape (seeds, labels), with NaN where there is no value."""
        runs = [{line["labels"]: line["scores"] for line in run} for run in self.runs.values()]
        return np.array([[run[count].get(column) for count in labels] for run in runs], float)

    def finals(self, column: str) -> Array:
        """Each seed's score in its last round, with NaN where there is none."""
        return np.array([run[-1]["scores"].get(column) for run in self.runs.values()], float)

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
    """One setting: everything that ran on one data set, with one oracle and batch size."""

    dataset: str
    sizes: Json
    arms: list[Arm] = field(default_factory=list)
    full: dict[str, Arm] = field(default_factory=dict)
    lower_is_better: set[str] = field(default_factory=set)
    dataset_name: str = ""
    oracle: str = EXACT
    batch_size: int = 0
    title: str = ""
    key: tuple[str, ...] = ()  # The setting as the suite spells it, whatever else the suite has.
    models: list[str] = field(default_factory=list)  # These two are the whole suite's.
    strategies: list[str] = field(default_factory=list)
    metrics: list[str] = field(default_factory=list)
    of_run: set[str] = field(default_factory=set)

    def metric_of(self, column: str) -> str:
        """A metric that returns a dict has a column for each key."""
        owners = [metric for metric in self.metrics if f"{column}_".startswith(f"{metric}_")]
        return max(owners, key=len, default=column)

    def is_curve(self, column: str) -> bool:
        """False for a score that is one number for a whole run."""
        return self.metric_of(column) not in self.of_run

    def measure(self, column: str) -> str:
        """What `totals` holds, in words."""
        return f"the area under the {column} curve" if self.is_curve(column) else column

    def direction(self, column: str) -> int:
        """1 where a higher score is better, else -1. A metric's extra columns follow it."""
        return -1 if any(f"{column}_".startswith(f"{m}_") for m in self.lower_is_better) else 1

    def columns(self, part: str) -> list[str]:
        """The names under a line's "scores" or "batch" that have a value, in the suite's order.

        A whole run's score is listed even before it is known, so that no other takes its place.
        """
        lines = [line for arm in self.arms for run in arm.runs.values() for line in run]
        names = [name for line in lines for name, value in line[part].items() if value is not None]
        if part == "scores":
            names += self.of_run - set(map(self.metric_of, set(names)))
        place = {metric: at for at, metric in enumerate(self.metrics)}
        return sorted(dict.fromkeys(names), key=lambda name: place.get(self.metric_of(name), 0))

    def curves(self, column: str) -> tuple[list[Arm], list[int]]:
        """The arms that have this score, and the label counts at which all of them do."""
        arms, shared = [], []
        for arm in self.arms:
            known = np.isfinite(arm.scores(column, arm.labels)).all(axis=0)
            if known.any():
                arms.append(arm)
                shared.append(set(np.array(arm.labels)[known].tolist()))
        return arms, sorted(set.intersection(*shared)) if arms else []

    def undecided(self, column: str) -> list[Json]:
        """The last line of each run that measures this whole run's score, and has none yet."""
        lasts = [run[-1] for arm in self.arms for run in arm.runs.values()]
        return [
            line
            for line in ([] if self.is_curve(column) else lasts)
            if line["scores"].get(column) is None
            and self.metric_of(column) in map(self.metric_of, line["scores"])
        ]

    def rounds_to_finish(self, line: Json) -> int:
        """The round in which this line's run has labelled the whole pool."""
        return int(
            line["round"] + math.ceil((self.sizes["pool"] - line["labels"]) / self.batch_size)
        )

    def totals(self, column: str) -> dict[str, dict[int, float]]:
        """The area under each curve or the whole run's score, by the arm's name and the seed.

        An arm needs all its seeds: those that have a score first are the lucky ones.
        """
        if not self.is_curve(column):
            return {
                arm.name: dict(zip(arm.runs, arm.finals(column), strict=True))
                for arm in self.arms
                if np.isfinite(arm.finals(column)).all()
            }
        arms, labels = self.curves(column)
        return {
            arm.name: dict(
                zip(arm.runs, curve_mean(labels, arm.scores(column, labels)), strict=True)
            )
            for arm in arms
            if labels
        }


@dataclass
class Folder:
    suite: Json
    comparisons: list[Comparison] = field(default_factory=list)
    rows: list[Json] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    failed_rules: set[str] = field(default_factory=set)  # Among the failures.
    unfinished: list[str] = field(default_factory=list)
    headers: list[Json] = field(default_factory=list)
    warnings: dict[str, str] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    data_notes: dict[str, list[str]] = field(default_factory=dict)

    @property
    def batch_sizes(self) -> list[int]:
        sizes = self.suite["batch_size"]
        return sizes if isinstance(sizes, list) else [sizes]

    @property
    def setting_columns(self) -> list[str]:
        return SETTING_COLUMNS if isinstance(self.suite["batch_size"], list) else ["oracle"]

    def shown(self, entry: str) -> str:
        return str(self.suite["names"].get(entry, entry))


def read_folder(path: Path) -> Folder:
    manifest = _store.read_manifest(path)
    folder = Folder(_LATER_SETTINGS | manifest["suite"], left_out=manifest.get("left_out", []))
    folder.data_notes = manifest.get("data_notes", {})
    comparisons: dict[tuple[str, str, int], Comparison] = {}
    for listed in manifest["cells"]:
        only_size = None if listed["strategy"] == FULL_DATA else folder.batch_sizes[0]
        entry = {"oracle": EXACT, "batch_size": only_size, "setting": ""} | listed
        columns = "dataset", "model", "strategy", "seed", *folder.setting_columns
        keys = {column: entry[column] for column in columns}
        name = "{dataset} / {model} / {strategy}{setting} / seed {seed}".format(**entry)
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
            folder.warnings["{dataset} / {model}".format(**entry)] = said[-1]
        if name in folder.failures:  # Its short curve would cut every comparison short.
            continue
        for size in [entry["batch_size"]] if entry["batch_size"] else folder.batch_sizes:
            setting = entry["dataset"], entry["oracle"], size
            if setting not in comparisons:
                comparisons[setting] = _comparison(folder, *setting, file.header["sizes"])
            comparisons[setting].lower_is_better.update(file.header.get("lower_is_better", []))
            comparisons[setting].of_run.update(file.header.get("of_run", []))
            arm = _arm(folder, comparisons[setting], entry["model"], entry["strategy"])
            arm.runs[entry["seed"]] = lines
            for rule, stop in entry.get("stops", {}).items():
                if "error" in stop:
                    folder.failures[f"{name} / {rule}"] = stop["error"]
                    folder.failed_rules.add(f"{name} / {rule}")
                else:
                    arm.stops.setdefault(folder.shown(rule), {})[entry["seed"]] = stop
    order = product(folder.suite["datasets"], folder.suite["oracles"], folder.batch_sizes)
    found = [comparisons[setting] for setting in order if setting in comparisons]
    folder.comparisons = [comparison for comparison in found if comparison.arms]
    return folder


def _comparison(folder: Folder, dataset: str, oracle: str, size: int, sizes: Json) -> Comparison:
    name, answering = folder.shown(dataset), folder.shown(oracle)
    title = name + (f", {answering}" if folder.suite["oracles"] != [EXACT] else "")
    title += f", batch {size}" if len(folder.batch_sizes) > 1 else ""
    return Comparison(
        dataset,
        sizes,
        dataset_name=name,
        oracle=answering,
        batch_size=size,
        title=title,
        key=(dataset, oracle, f"batch {size}"),
        models=folder.suite["models"],
        strategies=folder.suite["strategies"],
        metrics=metric_columns(folder.suite["metrics"]),
    )


def _arm(folder: Folder, comparison: Comparison, model: str, strategy: str) -> Arm:
    for arm in [*comparison.arms, *comparison.full.values()]:
        if (arm.model, arm.strategy) == (model, strategy):
            return arm
    models, strategies = len(folder.suite["models"]), len(folder.suite["strategies"])
    arm = Arm(model, strategy, f"{folder.shown(model)} + {folder.shown(strategy)}")
    if models == 1 and strategies > 1:
        arm.name = folder.shown(strategy)
    elif models > 1 and strategies == 1 and strategy != FULL_DATA:
        arm.name = folder.shown(model)
    if strategy == FULL_DATA:
        comparison.full[model] = arm
    else:
        comparison.arms.append(arm)
    return arm


def _flat(line: Json) -> Json:
    return {
        "round": line["round"],
        "labels": line["labels"],
        **line["scores"],
        **line["batch"],
        **{key: line[key] for key in ("fit_seconds", "query_seconds", "exploration")},
    }
