"""One round of one cell. It needs nothing but its arguments, so any process can run it."""

import math
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from alkit._contracts.capabilities import Array
from alkit._contracts.errors import PluginError
from alkit._contracts.fields import Fields
from alkit._contracts.kinds import Metric
from alkit._learning.access import Constant
from alkit._learning.corpus import HeldCorpus
from alkit._learning.engine import Engine
from alkit._learning.outputs import Labeled, ModelAccess
from alkit._plugins.faults import caught
from alkit._plugins.files import loaded
from alkit._plugins.needs import needs_of
from alkit._plugins.registry import make
from alkit.bench._environment import environment
from alkit.bench._plan import Cell
from alkit.bench._round import Round
from alkit.bench._split import Split


@dataclass(frozen=True)
class Batch:
    rows: list[int]
    seconds: float = 0.0
    exploration: bool = False
    metrics: dict[str, float | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Step:
    """`batch` is None when it has yet to be picked, as after an interruption."""

    cell: Cell
    number: int
    last: int
    labeled: list[list[int]]  # The rows of each earlier round.
    batch: Batch | None
    batch_size: int
    candidates: int | str | None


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
        run = _Run(step, split)
        batch = step.batch or run.pick()
        line = run.train(batch)
        if step.number < step.last:
            labeled, number = [*step.labeled, batch.rows], step.number + 1
            following = replace(step, number=number, labeled=labeled, batch=run.pick())
    if line and run.corpus.fields_read:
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
    def __init__(self, step: Step, split: Split) -> None:
        self.step, self.split, cell = step, split, step.cell
        self.rows = list(split.pool)
        self.position_of = {row: position for position, row in enumerate(self.rows)}
        self.metrics = {column: make("metric", spec) for column, spec in cell.metric_specs.items()}
        self.corpus = _SplitCorpus(split)
        self.engine = Engine(
            self.corpus,
            classes=split.classes,
            model=cell.model_spec,
            strategy=cell.strategy_spec or _NoStrategy(),
            seed=cell.seed,
            candidates=step.candidates,
        )
        self.labeled: list[int] = []
        for rows in step.labeled:
            self._teach(rows)

    def pick(self) -> Batch:
        metrics = self._metrics(of_batch=True)
        needs = [need for metric in metrics.values() for need in needs_of("metric", metric)]
        query = self.engine.pick(self.step.batch_size, also_needs=needs)
        rows = [self.rows[position] for position in query.positions]
        seen = replace(self._round(self.labeled + rows, rows), pool=query.pool, picks=query.indices)
        return Batch(rows, query.seconds, self.engine.exploring, _measure(metrics, seen))

    def train(self, batch: Batch) -> dict[str, Any]:
        self._teach(batch.rows)
        started = time.perf_counter()
        if not self.engine.exploring:
            _ = self.engine.classifier
        fit_seconds = time.perf_counter() - started
        seen = self._round(self.labeled, batch.rows if self.step.number else [])
        return {
            "round": self.step.number,
            "labels": len(self.labeled),
            "scores": _measure(self._metrics(of_batch=False), seen),
            "batch": batch.metrics,
            "fit_seconds": round(fit_seconds, 4),
            "query_seconds": round(batch.seconds, 4),
            "exploration": batch.exploration,
            "picks": batch.rows,
        }

    def _teach(self, rows: list[int]) -> None:
        taught = {self.position_of[row]: self.split.pool[row][1] for row in rows}
        self.engine.set_labels(self.engine.labels | taught)
        self.labeled += rows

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
        if self.engine.exploring:
            model: object = Constant(self._y(self.labeled), len(classes))
        else:
            model = self.engine.classifier.model_
        access = ModelAccess(model, lambda: model, classes)
        test_y = self.engine.task.targets([row["label"] for row in test], classes)
        return Round(
            test=Labeled([row["text"] for row in test], test_y, access),
            test_rows=test,
            prior=np.bincount(self._y(self.rows), minlength=len(classes)) / len(self.rows),
            labeled_y=self._y(labeled),
            batch_y=self._y(batch),
            _access=access,
        )


class _NoStrategy:
    """For the run that has every label from the start."""

    def query(self, pool: object, n: int) -> list[int]:
        return list(range(n))


def _measure(metrics: dict[str, Metric], seen: Round) -> dict[str, float | None]:
    values: dict[str, float | None] = {}
    for column, metric in metrics.items():
        if not all(map(seen.test.offers, needs_of("metric", metric))):
            values[column] = None  # No model is trained yet.
            continue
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
