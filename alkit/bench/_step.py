"""One round of one cell. It needs nothing but its arguments, so any process can run it."""

import math
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from alkit._contracts.capabilities import Array
from alkit._contracts.errors import PluginError, naming
from alkit._contracts.fields import Fields
from alkit._contracts.kinds import Metric
from alkit._contracts.task import Task
from alkit._learning.access import Constant, ModelAccess
from alkit._learning.corpus import HeldCorpus
from alkit._learning.engine import Engine
from alkit._learning.outputs import Labeled
from alkit._learning.pool import Pool
from alkit._plugins.faults import caught
from alkit._plugins.files import loaded
from alkit._plugins.needs import needs_in
from alkit._plugins.registry import describe, make
from alkit._plugins.spec import with_options
from alkit.bench._environment import environment
from alkit.bench._oracle import answers
from alkit.bench._plan import EXACT, Cell
from alkit.bench._round import Round
from alkit.bench._split import Split


@dataclass(frozen=True)
class Batch:
    rows: list[int]
    seconds: float = 0.0
    exploration: bool = False
    metrics: dict[str, float | None] = field(default_factory=dict)
    answers: list[Any] | None = None  # The oracle's, as stored, unless they are the truth.
    read_fields: bool = False

    @classmethod
    def stored(cls, line: dict[str, Any]) -> "Batch":
        timing = line["query_seconds"], line["exploration"]
        return cls(
            line["picks"], *timing, answers=line.get("answers"), read_fields="fields" in line
        )


@dataclass(frozen=True)
class Step:
    """`batch` is None when it has yet to be picked, as after an interruption.

    `replayed` holds, by round, the batches that a run with other metrics has picked already.
    """

    cell: Cell
    number: int
    last: int
    labeled: list[Batch]
    batch: Batch | None
    batch_size: int
    candidates: int | str | None
    replayed: dict[int, Batch]
    keeps_predictions: bool


@dataclass(frozen=True)
class Outcome:
    line: dict[str, Any] | None = None
    following: Step | None = None
    error: str | None = None
    environment: dict[str, Any] = field(default_factory=dict)


def run_step(step: Step, split: Split) -> Outcome:
    """Train on the batch and score; then pick the next one while the model is at hand."""
    line = following = None
    with caught(loaded) as faults:  # A plugin's own fault must not stop the other cells.
        batch = step.batch or _Run(step, split, step.number).pick()
        if batch.answers is None and step.cell.oracle_spec != EXACT:
            given = answers(step.cell.oracle_spec, batch.rows, split, step.cell.seed)
            batch = replace(batch, answers=given, read_fields=True)
        run = _Run(step, split, step.number + 1)
        line = run.train(batch)
        if step.number < step.last:
            labeled, number = [*step.labeled, batch], step.number + 1
            following = replace(step, number=number, labeled=labeled, batch=run.pick())
    if line and (batch.read_fields or run.corpus.fields_read):
        line["fields"] = split.fields_digest
    if line and faults.warnings:
        line["warnings"] = list(dict.fromkeys(faults.warnings))
    return Outcome(line, following, faults.error, environment())


class _SplitCorpus(HeldCorpus):
    """The pool's texts. It notes whether a plugin read their other fields."""

    def __init__(self, split: Split) -> None:
        super().__init__([text for text, _ in split.pool.values()])
        self._rows, self._by_row, self.fields_read = list(split.pool), split.fields, False

    def fields_at(self, positions: Iterable[int]) -> list[Fields]:
        self.fields_read = True
        return [self._by_row.get(self._rows[position], {}) for position in positions]


class _Run:
    def __init__(self, step: Step, split: Split, picks_round: int) -> None:
        self.replayed = step.replayed.get(picks_round)
        known = [split.pool[row][0] for row in self.replayed.rows] if self.replayed else []
        self.step, self.split, cell = step, split, step.cell
        self.rows = list(split.pool)
        self.position_of = {row: position for position, row in enumerate(self.rows)}
        self.metrics = {column: make("metric", spec) for column, spec in cell.metric_specs.items()}
        self.corpus = _SplitCorpus(split)
        self.engine = Engine(
            self.corpus,
            classes=split.classes,
            model=with_options(cell.model_spec, cell.pinned),
            strategy=_Replay(known) if known or not cell.strategy_spec else cell.strategy_spec,
            seed=cell.seed,
            candidates=step.candidates,
            task=split.task,
        )
        self.labeled: list[int] = []
        for batch in step.labeled:
            self._teach(batch)

    def pick(self) -> Batch:
        metrics = self._metrics(of_batch=True)
        if self.replayed and not metrics:
            return self.replayed
        task = self.split.task
        needs = [need for metric in metrics.values() for need in needs_in(task, "metric", metric)]
        query = self.engine.pick(self.step.batch_size, also_needs=needs)
        rows = [self.rows[position] for position in query.positions]
        seen = replace(self._round(self.labeled + rows, rows), pool=query.pool, picks=query.indices)
        batch = self.replayed or Batch(rows, query.seconds, self.engine.exploring)
        measured = _measure(metrics, seen, task)
        read = batch.read_fields or self.corpus.fields_read
        return replace(batch, metrics=measured, read_fields=read)

    def train(self, batch: Batch) -> dict[str, Any]:
        self._teach(batch)
        started = time.perf_counter()
        if self.engine.can_predict:
            _ = self.engine.classifier
        fit_seconds = time.perf_counter() - started
        seen = self._round(self.labeled, batch.rows if self.step.number else [])
        line: dict[str, Any] = {
            "round": self.step.number,
            "labels": len(self.labeled),
            "scores": _measure(self._metrics(of_batch=False), seen, self.split.task),
            "batch": batch.metrics,
            "fit_seconds": round(fit_seconds, 4),
            "query_seconds": round(batch.seconds, 4),
            "exploration": batch.exploration,
            "picks": batch.rows,
        }
        if batch.answers is not None:
            line["answers"] = batch.answers
        if self.step.keeps_predictions:
            line["predictions"] = list(map(self.split.stored, self.engine.fixed_predictions()))
        return line

    def _teach(self, batch: Batch) -> None:
        labels = [self.split.pool[row][1] for row in batch.rows]
        if batch.answers is not None:
            labels = list(map(self.split.restored, batch.answers))
        taught = dict(zip([self.position_of[row] for row in batch.rows], labels, strict=True))
        self.engine.set_labels(self.engine.labels | taught)
        self.labeled += batch.rows

    def _metrics(self, *, of_batch: bool) -> dict[str, Metric]:
        return {
            column: metric
            for column, metric in self.metrics.items()
            if bool(getattr(metric, "of_batch", False)) == of_batch
        }

    def _y(self, rows: Sequence[int]) -> Array:
        labels = [self.split.pool[row][1] for row in rows]
        return self.engine.task.targets(labels, self.split.classes)

    def _round(self, labeled: list[int], batch: list[int]) -> Round:
        classes, test = self.split.classes, self.split.test
        if not self.engine.can_predict:
            taught = self.engine.task.targets(self.engine.labels.values(), classes)
            model: object = Constant(self.engine.task.shares(taught, len(classes)))
        else:
            model = self.engine.classifier.model_
        task = self.split.task
        access = ModelAccess(model, lambda: model, classes, task=task)
        test_y = task.targets(task.parse([row["label"] for row in test]), classes)
        labeled_y, labeled_targets = task.for_plugins(self._y(labeled))
        batch_y, batch_targets = task.for_plugins(self._y(batch))
        return Round(
            test=Labeled([row["text"] for row in test], test_y, access),
            test_rows=test,
            prior=task.shares(self._y(self.rows), len(classes)),
            labeled_y=labeled_y,
            batch_y=batch_y,
            labeled_targets=labeled_targets,
            batch_targets=batch_targets,
            pool_size=len(self.rows),
            _access=access,
        )


@dataclass(frozen=True)
class _Replay:
    """Picks what was picked before, so that a batch metric sees the pool as it was."""

    texts: list[str]

    def query(self, pool: Pool, n: int) -> list[int]:
        index_of = {text: index for index, text in enumerate(pool.texts)}
        return [index_of[text] for text in self.texts]


def _measure(metrics: dict[str, Metric], seen: Round, task: Task) -> dict[str, float | None]:
    values: dict[str, float | None] = {}
    # Class names can give a model that the strategy, and so the pool, was not offered.
    outputs = seen.test if seen.pool is None else seen.pool
    for column, metric in metrics.items():
        if not all(map(outputs.offers, needs_in(task, "metric", metric))):
            values[column] = None  # No model is trained yet.
            continue
        with naming(describe("metric", metric)):
            result = metric.measure(seen)
        for part, value in result.items() if isinstance(result, Mapping) else [("", result)]:
            try:
                number = None if value is None or not math.isfinite(value) else float(value)
            except TypeError:
                raise PluginError(
                    f'metric "{column}" gave {type(value).__name__}. Return one number.'
                ) from None
            values[f"{column}_{part}" if part else column] = number
    return values
