"""Running a suite. Only this process writes, so a run can be killed at any point and resumed."""

import hashlib
import json
import math
import warnings
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache
from os import PathLike
from pathlib import Path

from filelock import FileLock, Timeout

from alkit._contracts.capabilities import Dataset
from alkit._contracts.errors import AlkitError, AlkitWarning
from alkit._contracts.progress import progress
from alkit._plugins.registry import make
from alkit._workers import WorkerDiedError, Workers, open_workers
from alkit.bench import _store
from alkit.bench._plan import Cell, Plan, plan, plugin_version
from alkit.bench._report import Results, report
from alkit.bench._split import Split, initial_rows, split
from alkit.bench._step import Batch, Outcome, Step, run_step
from alkit.bench._store import CellFile, Json
from alkit.bench._suite import Suite, SuiteSource, load_suite


@dataclass(frozen=True)
class _Job:
    split: Split
    file: CellFile
    header: Json


def run(
    suite: SuiteSource,
    *,
    out: str | PathLike[str],
    workers: int | None = None,
    scheduler: str | None = None,
) -> Results:
    """Run whatever of a suite the folder does not hold yet, and write the report.

    A cell that fails is recorded in `failures`, and the others go on.

    ```python
    suite = {"datasets": ["demo"], "models": ["tfidf"], "strategies": ["random", "margin"]}
    print(alkit.bench.run(suite, out="results").summary)
    ```

    Args:
        suite: A TOML file, the name of a built-in suite, or the same settings as a dict.
        out: The folder for results.
        workers: How many cells to run at once, each in its own process.
        scheduler: The address of a Dask scheduler, to run cells on its workers instead.

    Returns:
        Every round, the failures and the report's path.

    Raises:
        AlkitError: The suite is not valid, or the folder or the workers cannot be used.
    """
    settings, folder = load_suite(suite), Path(out)
    planned = plan(settings)
    for problem in planned.problems:
        warnings.warn(problem, AlkitWarning, stacklevel=2)
    with open_workers(workers, scheduler) as pool:
        try:
            _store.check_writable(folder)
            (folder / "cells").mkdir(parents=True, exist_ok=True)
            with FileLock(folder / ".lock", timeout=0):
                _execute(_prepare(settings, planned, folder), pool)
                return report(folder)
        except Timeout:
            raise AlkitError(f"another run is writing to {folder}. Wait, or use another.") from None
        except OSError as error:
            message = f"cannot write to {folder} ({error}). Fix that and run again."
            raise AlkitError(message) from error


def _prepare(suite: Suite, planned: Plan, folder: Path) -> list[tuple[_Job, Step]]:
    """List every cell in the folder, and return the next step of each that is unfinished."""

    @cache
    def data(dataset: str) -> Dataset | AlkitError:
        try:
            return planned.sources[dataset].load()
        except AlkitError as error:
            return error

    @cache
    def split_of(dataset: str, seed: int) -> Split:
        if isinstance(loaded := data(dataset), AlkitError):
            raise loaded
        return split(loaded, suite, seed)

    entries, work = [], {}
    for cell in planned.cells:
        entry: Json = {k: getattr(cell, k) for k in ("dataset", "model", "strategy", "seed")}
        entries.append(entry)
        try:
            if cell.obstacle:
                raise AlkitError(cell.obstacle)
            part = split_of(cell.dataset, cell.seed)
        except AlkitError as error:
            entry["error"] = str(error)
            continue
        header = _header(cell, suite, part)
        job = _Job(part, CellFile.read(_store.cell_path(folder, _file_name(header))), header)
        if any(
            line["fields"] != part.fields_digest for line in job.file.rounds if "fields" in line
        ):
            job = _Job(part, CellFile(job.file.path), header)  # Fields that it read have changed.
        step = _next_step(cell, suite, job)
        entry |= {"file": job.file.path.name, "last_round": step.last}
        if step.number <= step.last:
            work[job.file.path] = job, step  # Two spellings of one spec share a file.
    _store.write_manifest(folder, suite.model_dump(), entries)
    return list(work.values())


def _file_name(header: Json) -> str:
    model, strategy = (str(header[k] or "all").partition("(")[0] for k in ("model", "strategy"))
    return f"{model}-{strategy}-{header['seed']}-{header['key'][:12]}.jsonl"


def _header(cell: Cell, suite: Suite, part: Split) -> Json:
    specs = [("model", cell.model_spec), *(("metric", s) for s in cell.metric_specs.values())]
    identity: Json = {"data": part.digest, "model": cell.model_spec, "seed": cell.seed}
    identity |= {"strategy": cell.strategy_spec, "metrics": cell.metric_specs}
    if cell.strategy_spec:
        specs.append(("strategy", cell.strategy_spec))
        identity |= suite.model_dump(include={"initial_size", "batch_size", "candidates"})
    identity["plugin_versions"] = {f"{k} {spec}": plugin_version(k, spec) for k, spec in specs}
    key = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()
    sizes = {"pool": len(part.pool), "test": len(part.test), "classes": len(part.classes)}
    metrics = {column: make("metric", spec) for column, spec in cell.metric_specs.items()}
    losses = [name for name, each in metrics.items() if getattr(each, "lower_is_better", False)]
    described = {"dataset": cell.dataset, "sizes": sizes, "lower_is_better": losses}
    return {"key": key, **identity, **described}


def _next_step(cell: Cell, suite: Suite, job: _Job) -> Step:
    pool_size = len(job.split.pool)
    initial_size = suite.initial_size if cell.strategy_spec else pool_size
    # With no initial set there is nothing to train in round 0, so it has no line.
    number = max(job.file.last_round + 1, 0 if initial_size else 1)
    return Step(
        cell=cell,
        number=number,
        last=min(suite.rounds, math.ceil((pool_size - initial_size) / suite.batch_size)),
        labeled=[line["picks"] for line in job.file.rounds],
        batch=None if number else Batch(initial_rows(job.split, initial_size, cell.seed)),
        batch_size=suite.batch_size,
        candidates=suite.candidates,
    )


def _execute(work: list[tuple[_Job, Step]], workers: Workers) -> None:
    waiting, total = deque(work), sum(step.last - step.number + 1 for _, step in work)
    running: dict[Future[Outcome], _Job] = {}
    causes: set[str] = set()
    workers.send(run_step)
    with progress("Benchmark", total, "round") as bar:
        while waiting or running:
            while waiting and len(running) < workers.slots:
                job, step = waiting.popleft()
                running[workers.submit(step, job.split)] = job
            for future in workers.finished(running):
                job = running.pop(future)
                try:
                    outcome: Outcome = workers.result(future)
                except WorkerDiedError as error:
                    outcome = Outcome(error=str(error))
                if following := _record(job, outcome):
                    waiting.appendleft((job, following))
                # The rest may take hours, which is too long to wait to hear of a missing file.
                if outcome.error and (waiting or running) and outcome.error not in causes:
                    causes.add(outcome.error)
                    message = f"a cell failed, and the others go on: {outcome.error}"
                    warnings.warn(message, AlkitWarning, stacklevel=3)
                bar.update()


def _record(job: _Job, outcome: Outcome) -> Step | None:
    if not job.file.rounds:
        job.file.start(job.header | outcome.environment)
    if outcome.line:
        job.file.add_round(outcome.line)
    if outcome.error:
        job.file.add_error(outcome.error)
    return outcome.following
