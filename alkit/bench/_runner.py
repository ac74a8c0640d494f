"""Running a suite. Only this process writes, so a run can be killed at any point and resumed."""

import math
import warnings
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import cache
from os import PathLike
from pathlib import Path

from filelock import FileLock, Timeout

from alkit._contracts.capabilities import Dataset
from alkit._contracts.errors import AlkitError, AlkitWarning
from alkit._contracts.kinds import DataSource
from alkit._contracts.progress import progress
from alkit._contracts.task import task_named
from alkit._workers import WorkerDiedError, Workers, open_workers
from alkit.bench import _store
from alkit.bench._identity import EarlierPicks, file_name, has_same_fields, header_of
from alkit.bench._plan import Cell, Plan, plan
from alkit.bench._report import Results, report
from alkit.bench._resuming import with_stored_specs
from alkit.bench._split import Split, initial_rows, split
from alkit.bench._step import Batch, Outcome, Step, run_step
from alkit.bench._stopping import first_stop
from alkit.bench._store import CellFile, Json
from alkit.bench._suite import Suite, SuiteSource, load_suite

_LISTED = ("dataset", "model", "strategy", "seed", "oracle", "batch_size", "setting")


@dataclass(frozen=True)
class _Job:
    split: Split
    file: CellFile
    header: Json
    first_step: Step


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
                entries, jobs, notes = _prepare(settings, planned, folder)
                remarks = {"left_out": planned.left_out, "data_notes": notes}
                _store.write_manifest(folder, settings.model_dump(), entries, remarks)
                _execute(list(jobs.values()), pool)
                if settings.stopping:
                    entries = [_with_stops(entry, jobs, settings.stopping) for entry in entries]
                    _store.write_manifest(folder, settings.model_dump(), entries, remarks)
                return report(folder)
        except Timeout:
            raise AlkitError(f"another run is writing to {folder}. Wait, or use another.") from None
        except OSError as error:
            message = f"cannot write to {folder} ({error}). Fix that and run again."
            raise AlkitError(message) from error


def _prepare(
    suite: Suite, planned: Plan, folder: Path
) -> tuple[list[Json], dict[str, _Job], dict[str, list[str]]]:
    """Every cell's entry for the folder's list, each that can run by file name, and data notes."""
    notes: dict[str, list[str]] = {}

    @cache
    def data(dataset: str) -> Dataset | AlkitError:
        try:
            loaded, notes[dataset] = _with_warnings(planned.sources[dataset])
        except AlkitError as error:
            return error
        return loaded

    @cache
    def split_of(dataset: str, seed: int, task: str) -> Split:
        if isinstance(loaded := data(dataset), AlkitError):
            raise loaded
        part = split(loaded, suite, seed, task_named(task))
        note = f"left out {part.copies:,} of {len(loaded.train):,} rows that are copies or blank."
        if part.copies and note not in notes[dataset]:
            notes[dataset].append(note)
        return part

    entries: list[Json] = []
    jobs: dict[str, _Job] = {}
    unusable: list[str] = []
    earlier = EarlierPicks(folder)
    for cell in with_stored_specs(planned.cells, suite, folder):
        entry: Json = {key: getattr(cell, key) for key in _LISTED}
        entries.append(entry)
        if cell.obstacle:
            entry["error"] = cell.obstacle
            continue
        try:
            part = split_of(cell.dataset, cell.seed, cell.task)
        except AlkitError as error:
            entry["error"] = str(error)
            unusable.append(f"cannot use {cell.dataset}, and any other cells go on: {error}")
            continue
        header = header_of(cell, suite, part)
        file = CellFile.read(_store.cell_path(folder, file_name(header)))
        if not has_same_fields(file.rounds, part):
            file = CellFile(file.path)
        step = _next_step(cell, suite, part, file)
        if step.number <= step.last:
            lines = earlier.beyond(header, file.rounds, part)
            replayed = {number: Batch.stored(line) for number, line in lines.items()}
            batch = None if step.number else replayed.get(0, step.batch)
            step = replace(step, batch=batch, replayed=replayed)
        entry |= {"file": file.path.name, "last_round": step.last}
        jobs[file.path.name] = _Job(part, file, header, step)  # Two spellings may share a file.
    if jobs:  # Otherwise the failures are told at once anyway.
        for message in dict.fromkeys(unusable):
            warnings.warn(message, AlkitWarning, stacklevel=3)
    return entries, jobs, notes


def _with_warnings(source: DataSource) -> tuple[Dataset, list[str]]:
    """What loading warns of is said now, and again in the report."""
    with warnings.catch_warnings(record=True, action="always", category=AlkitWarning) as said:
        loaded = source.load()
    for each in said:
        warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)
    return loaded, [str(each.message) for each in said if each.category is AlkitWarning]


def _next_step(cell: Cell, suite: Suite, part: Split, file: CellFile) -> Step:
    pool_size, batch_size = len(part.pool), cell.batch_size or 1
    initial_size = suite.initial_size if cell.strategy_spec else pool_size
    stratified = bool(cell.strategy_spec) and suite.initial == "stratified"
    # With no initial set there is nothing to train in round 0, so it has no line.
    number = max(file.last_round + 1, 0 if initial_size else 1)
    first = None if number else initial_rows(part, initial_size, cell.seed, stratified=stratified)
    return Step(
        cell=cell,
        number=number,
        last=min(suite.rounds, math.ceil((pool_size - initial_size) / batch_size)),
        labeled=[Batch.stored(line) for line in file.rounds],
        batch=Batch(first) if first else None,
        batch_size=batch_size,
        candidates=suite.candidates,
        replayed={},
        keeps_predictions=bool(suite.stopping and cell.strategy_spec),
    )


def _with_stops(entry: Json, jobs: dict[str, _Job], rules: list[str]) -> Json:
    job = jobs.get(entry.get("file", ""))
    if not (job and job.first_step.keeps_predictions):
        return entry
    lines = [line for line in job.file.rounds if line["round"] <= entry["last_round"]]
    return entry | {"stops": {rule: first_stop(rule, lines, job.split) for rule in rules}}


def _execute(jobs: list[_Job], workers: Workers) -> None:
    work = [(job, job.first_step) for job in jobs if job.first_step.number <= job.first_step.last]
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
