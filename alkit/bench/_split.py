"""A data set cut into a pool and a test set."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from alkit._contracts import inputs
from alkit._contracts.capabilities import Dataset, Label
from alkit._contracts.errors import InputError, PluginError
from alkit._contracts.fields import visible
from alkit._contracts.task import ONE_OF, Answer, Task, task_named
from alkit._learning.seeds import stream
from alkit.bench._suite import Suite

_TEST_SHARE = 0.2

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Split:
    """`pool` is keyed by each text's row number in the training data, which results record."""

    pool: dict[int, tuple[str, Answer]]
    test: list[Row]
    classes: list[Label]
    task: Task
    fields: dict[int, Row] = field(default_factory=dict)
    copies: int = 0  # The training rows that were dropped as copies, or as blank.

    @cached_property
    def digest(self) -> str:
        pool = [(row, (text, self.task.shown(answer))) for row, (text, answer) in self.pool.items()]
        content = [pool, [dict(row) for row in self.test], self.classes]
        return hashlib.sha256(json.dumps(content, default=str).encode()).hexdigest()

    @cached_property
    def fields_digest(self) -> str:
        """Apart from `digest`, since the pool's fields matter only to a cell that reads them."""
        return hashlib.sha256(json.dumps(self.fields, default=str).encode()).hexdigest()[:16]

    def stored(self, answer: Answer) -> Any:
        """As results hold an answer: its class or classes, by index."""
        return self.task.shown(
            self.task.answer(map(self.classes.index, self.task.present_in(answer)))
        )

    def restored(self, stored: Any) -> Answer:
        return self.task.answer(self.classes[index] for index in np.atleast_1d(stored))


def split(data: Dataset, suite: Suite, seed: int, task: Task | None = None) -> Split:
    """The task is by default the suite's. A data set that has its own must come with that."""
    task = task or task_named(suite.task or ONE_OF.name)
    if not isinstance(data, Dataset):
        raise PluginError("a data set's load method must return an alkit.Dataset. Fix it.")
    # Copies are dropped before splitting, so that no text is both trained and tested on.
    train = _usable(data.train, task, distinct=True)
    order = [int(row) for row in stream(seed, "split").permutation(list(train))]
    test: list[Row]
    if not task.has_audit:  # It is judged by what is found in the pool, and not by a model.
        pool, test = order[: suite.pool_size], []
    elif suite.pool_size:
        pool, test = order[: suite.pool_size], [train[row] for row in order[suite.pool_size :]]
    elif data.test is None:
        held = suite.test_size or round(_TEST_SHARE * len(order))
        pool, test = order[held:], [train[row] for row in order[:held]]
    else:
        pool, test = order, list(_usable(data.test, task, distinct=False).values())
        test = [test[row] for row in stream(seed, "test").permutation(len(test))]
    test = test[: suite.test_size]
    if (task.has_audit and not test) or len(pool) < max(2, suite.initial_size):
        raise InputError(
            f"the data gives a pool of {len(pool)} and {len(test)} test texts, too few for this "
            "suite. Lower initial_size, pool_size or test_size, or add labelled texts."
        )
    if not task.can_train(train[row]["label"] for row in pool):
        raise InputError("the pool has only one class. Give data with at least two.")
    classes = task.classes_in(row["label"] for row in [*train.values(), *test])
    labeled = {row: (train[row]["text"], train[row]["label"]) for row in sorted(pool)}
    fields: dict[int, Row] = {}
    for row in labeled:
        if others := {k: v for k, v in visible(train[row]).items() if k not in data.hidden}:
            fields[row] = others
    test = [{**row, "label": task.shown(row["label"])} for row in test]
    return Split(labeled, test, classes, task, fields, len(data.train) - len(train))


def initial_rows(split: Split, size: int, seed: int, *, stratified: bool = False) -> list[int]:
    """Stratified, they are one text of each class, and then the classes in the pool's shares."""
    order: list[int] = stream(seed, "initial").permutation(np.array(list(split.pool))).tolist()
    if stratified:
        classes_of = {row: split.task.present_in(answer) for row, (_, answer) in split.pool.items()}
        counts = Counter(chain(*classes_of.values()))
        # A text with several classes stands for its rarest.
        rarest = {
            row: min(each, key=counts.__getitem__, default=None) for row, each in classes_of.items()
        }
        sizes, met = Counter(rarest.values()), Counter[Label | None]()
        turns = {}
        for row in order:
            label = rarest[row]
            turns[row] = (met[label] + 0.5) / sizes[label] if met[label] else 0.0
            met[label] += 1
        order.sort(key=turns.__getitem__)
    return order[:size]


def _usable(rows: Sequence[Row], task: Task, *, distinct: bool) -> dict[int, Row]:
    texts = inputs.as_texts([row["text"] for row in rows])
    labels = task.parse([row["label"] for row in rows])
    kept: dict[int, Row] = {}
    seen = {""}
    for number, (row, text, label) in enumerate(zip(rows, texts, labels, strict=True)):
        if (key := inputs.copy_key(text)) not in seen:
            kept[number] = {**row, "text": text, "label": label}
            if distinct:
                seen.add(key)
    return kept
