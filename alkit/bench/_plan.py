"""A suite's cells, checked before any data loads or any model trains."""

import hashlib
import inspect
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, product
from typing import Any

from alkit._contracts.errors import AlkitError, InputError, suggest
from alkit._contracts.kinds import DataSource, Model
from alkit._contracts.task import ONE_OF, Task, task_named
from alkit._learning.given_model import resolve_model
from alkit._plugins.needs import needs_in, require
from alkit._plugins.registry import complete, make, registry, resolve, spec_of
from alkit._plugins.spec import Spec, parameters
from alkit.bench._suite import Suite

FULL_DATA = "(all labels)"
EXACT = "exact"
# The columns of rounds.csv, before and after the metrics.
FIRST_COLUMNS = ["dataset", "model", "strategy", "seed", "round", "labels"]
LAST_COLUMNS = ["fit_seconds", "query_seconds", "exploration"]
SETTING_COLUMNS = ["oracle", "batch_size"]


@dataclass(frozen=True)
class Cell:
    """One run. Its data set, model, strategy and oracle are as in the suite; specs are complete."""

    dataset: str
    model: str
    strategy: str
    seed: int
    model_spec: str
    strategy_spec: str | None
    metric_specs: dict[str, str]
    obstacle: str | None = None
    oracle: str = EXACT
    oracle_spec: str = EXACT
    batch_size: int | None = None
    setting: str = ""  # The oracle and the batch size, where the suite has several.
    task: str = ONE_OF.name
    pinned: dict[str, Any] = field(default_factory=dict)  # Model options, outside its identity.

    @property
    def name(self) -> str:
        return f"{self.dataset} / {self.model} / {self.strategy}{self.setting} / seed {self.seed}"


@dataclass(frozen=True)
class Plan:
    cells: list[Cell]
    sources: dict[str, DataSource]
    problems: list[str]
    left_out: list[str]


def plan(suite: Suite) -> Plan:
    sources = {entry: _source(entry, suite) for entry in suite.datasets}
    _check_model_options(suite)
    _check_metric_names(suite)
    columns = metric_columns(suite.metrics)
    for rule in suite.stopping:
        resolve("stopping", rule)
    cells, problems, left_out = [], [], []
    for dataset, model in product(suite.datasets, suite.models):
        model_spec = _model_spec(model, suite.model_options.get(dataset, {}))
        task = _task_of(dataset, sources[dataset], suite)
        instance, metrics = resolve_model(model_spec, task), {}
        for column, spec in zip(columns, suite.metrics, strict=True):
            _check_has_test_texts(spec, task)
            if obstacle := _obstacle("metric", spec, instance, task):
                problems.append(f"{obstacle.splitlines()[0]} Its column stays empty.")
            else:
                metrics[column] = str(complete("metric", spec))
        base = Cell(dataset, model, FULL_DATA, 0, model_spec, None, metrics, task=task.name)
        arms = []
        for strategy in suite.strategies:
            if obstacle := _obstacle("strategy", strategy, instance, task):
                if suite.skip_incompatible:
                    left_out.append(obstacle.splitlines()[0])
                    continue
                problems.append(f"{obstacle} Or set skip_incompatible = true to leave it out.")
            spec = str(complete("strategy", strategy))
            arms.append(replace(base, strategy=strategy, strategy_spec=spec, obstacle=obstacle))
        arms += [base] if suite.full_data else []
        varied = [cell for arm in arms for cell in _in_each_setting(arm, suite)]
        cells += [replace(cell, seed=seed) for seed in suite.seeds for cell in varied]
    if not any(cell.strategy_spec for cell in cells):
        raise InputError(f"no pair is left to run: {left_out[0]} Change the models or strategies.")
    return Plan(cells, sources, list(dict.fromkeys(problems)), list(dict.fromkeys(left_out)))


def _in_each_setting(arm: Cell, suite: Suite) -> Iterator[Cell]:
    for oracle in suite.oracles:
        resolve("oracle", oracle)
        spec = str(complete("oracle", oracle))
        setting = f" / {oracle}" if len(suite.oracles) > 1 else ""
        cell = replace(arm, oracle=oracle, oracle_spec=spec, setting=setting)
        if not arm.strategy_spec:
            yield cell
            continue
        for size in suite.batch_sizes:
            batch = f" / batch {size}" if len(suite.batch_sizes) > 1 else ""
            yield replace(cell, batch_size=size, setting=setting + batch)


def plugin_version(kind: str, spec: str) -> str:
    """A plugin's `version`, or else a digest of its source, so that an edit reruns its cells."""
    plugin = make(kind, spec)
    # A plugin such as mix holds others, and knows only the versions that they declare.
    held = [v if isinstance(v, list) else [v] for v in getattr(plugin, "__dict__", {}).values()]
    members = [each for each in chain(*held) if spec_of(each) and not hasattr(each, "version")]
    return " ".join(map(_own_version, [plugin, *members]))


def _own_version(plugin: Any) -> str:
    own = type(plugin)
    declaring = next((cls for cls in own.__mro__ if "version" in vars(cls)), own)
    # A version inherited from another package says nothing of the subclass's own code.
    ours = declaring.__module__.split(".")[0] == own.__module__.split(".")[0]
    if ours and hasattr(plugin, "version"):
        return str(plugin.version)
    try:
        # The whole module, since the functions that the class calls shape its results too.
        source = inspect.getsource(inspect.getmodule(own) or own)
    except (OSError, TypeError):  # A notebook's class has only its compiled methods.
        codes = [getattr(member, "__code__", None) for member in vars(own).values()]
        source = repr([_compiled(code) for code in codes if code])
    return hashlib.sha256(source.encode()).hexdigest()[:16]


def metric_columns(specs: list[str]) -> list[str]:
    """A metric's name, or its spec where the name comes twice."""
    names = [Spec.parse(spec).name for spec in specs]
    return [n if names.count(n) == 1 else spec for n, spec in zip(names, specs, strict=True)]


def _check_metric_names(suite: Suite) -> None:
    varies = len(suite.oracles) * len(suite.batch_sizes) > 1
    names = [Spec.parse(spec).name for spec in suite.metrics]
    reserved = FIRST_COLUMNS + LAST_COLUMNS + (SETTING_COLUMNS if varies else [])
    if taken := [name for name in names if name in reserved]:
        raise InputError(f'the results already have a column "{taken[0]}". Rename the metric.')


def _check_has_test_texts(spec: str, task: Task) -> None:
    metric = resolve("metric", spec)
    reads_test = needs_in(task, "metric", metric) and not getattr(metric, "of_batch", False)
    if reads_test and not task.has_audit:
        raise InputError(
            f'the metric "{spec}" needs test texts, and the task "{task.name}" has none. '
            'Set metrics = ["found", "loss", "wss", "recall_at"].'
        )


def _compiled(code: Any) -> Any:
    constants = [_compiled(c) if inspect.iscode(c) else c for c in code.co_consts]
    return code.co_code, code.co_names, constants


def _obstacle(kind: str, spec: str, model: Model, task: Task) -> str | None:
    plugin = resolve(kind, spec)
    try:
        require(kind, plugin, model, task)
    except AlkitError as error:
        return str(error)
    return None


def _source(entry: str, suite: Suite) -> Any:
    names, name = registry().names("dataset"), entry.partition("(")[0].strip()
    if name in names:
        spec = Spec.parse(entry)
        if isinstance(path := spec.options.get("path"), str):
            spec.options["path"] = str(suite.locate(path))
        return resolve("dataset", str(_with_task(spec, suite)))
    if not (located := suite.locate(entry)).exists():
        if name and suite.locate(name).exists():
            options = entry.partition("(")[2]
            raise InputError(f"to give a file options, write file(path={name!r}, {options}.")
        raise InputError(f'"{entry}" is neither a data set nor a file. {suggest(name, names)}')
    return resolve("dataset", str(_with_task(Spec("file", {"path": str(located)}), suite)))


def _with_task(source: Spec, suite: Suite) -> Spec:
    if suite.task and "task" in parameters(registry().factory("dataset", source.name)):
        return replace(source, options={"task": suite.task} | source.options)
    return source


def _task_of(entry: str, source: object, suite: Suite) -> Task:
    """The suite's, or else the data set's own."""
    own = task_named(getattr(source, "task", ONE_OF.name))
    task = own if suite.task is None else task_named(suite.task)
    if own.several and not task.several:
        raise InputError(f'{entry} is for the task "{own.name}". Leave task out of the suite.')
    return task


def _options_of(model: str) -> dict[str, Any]:
    return parameters(registry().factory("model", Spec.parse(model).name))


def _model_spec(model: str, options: dict[str, Any]) -> str:
    spec = Spec.parse(model)
    taken = {name: value for name, value in options.items() if name in _options_of(model)}
    return str(complete("model", str(replace(spec, options=taken | spec.options))))


def _check_model_options(suite: Suite) -> None:
    known = [name for model in suite.models for name in _options_of(model)]
    for dataset, options in suite.model_options.items():
        if dataset not in suite.datasets:
            hint = suggest(dataset, suite.datasets)
            raise InputError(f'model_options names "{dataset}", which the suite lacks. {hint}')
        for name in options:
            if name not in known:
                raise InputError(f'no model here has the option "{name}". {suggest(name, known)}')
