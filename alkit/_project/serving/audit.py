"""The audit sample: uniform over the texts that nothing has singled out, and never trained on.

A text has one of four roles:

- free: nobody has been shown it.
- picked: the strategy, a search or an imported label singled it out. Its label trains the model.
- audit: drawn from the free texts in the order of their keys, which is a random one.
- retired: drawn, and later singled out. Its label is neither trained on nor counted.

Strategies pick hard texts, so the rest of the pool gets easier, and a sample that was shielded from
them would not. So the strategy is not told which texts are drawn, and one that it picks is retired.
Whatever it picks, the audit texts that remain are then a uniform sample of the texts that remain.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

from alkit._contracts.capabilities import Label
from alkit._contracts.estimates import wilson, worth
from alkit._contracts.task import Task
from alkit._project.labels.classes import Classes
from alkit._project.store import imports, texts
from alkit._project.store.file import Db

ROLES = ("audit", "retired")
ENOUGH_PER_CLASS = 10


@dataclass(frozen=True)
class Sample:
    """The audit texts that count, and what they stand for.

    Attributes:
        scope: "rest" of the pool; its "earlier" texts, while the audit catches up with added ones;
            or, once no free text is left, only the "held_out" texts themselves.
        population: How many distinct texts that is, besides these.
    """

    texts: list[str]
    labels: list[Label]
    scope: str
    population: int


def next_text(db: Db, annotator: str) -> int | None:
    """One that still lacks a label, or else a new one."""
    text_id = texts.unlabeled(db, "audit", annotator) or texts.unlabeled(db, "free", annotator)
    if text_id is not None:
        texts.change_role(db, text_id, "free", "audit")
    return text_id


def retire(db: Db, text_id: int) -> None:
    texts.change_role(db, text_id, "audit", "retired")


def sample(db: Db, classes: Classes) -> Sample:
    def of(rows: list[texts.Labeled], scope: str, population: int) -> Sample:
        labels = [classes.names[row.class_id] for row in rows]
        return Sample([row.text for row in rows], labels, scope, population)

    drawn = texts.labeled(db, "audit")
    if (next_free := texts.unlabeled(db, "free", "")) is None:
        return of(drawn + texts.labeled(db, "retired"), "held_out", 0)
    # Added texts leave gaps in the drawn order. Only the stretch before the first gap is uniform.
    frontier, earlier_last = texts.get(db, next_free).key, imports.end_before_audit_gap(db) or 0
    scope, rows, last = "rest", [row for row in drawn if row.key < frontier], texts.count(db)
    earlier = [row for row in drawn if row.id <= earlier_last]
    if len(earlier) > 2 * len(rows):
        scope, rows, last = "earlier", earlier, earlier_last
    singled_out = texts.count_in(db, "picked", last) + texts.count_in(db, "retired", last)
    return of(rows, scope, last - singled_out - len(rows))


def accuracy(task: Task, audit: Sample, predicted: Sequence[Label]) -> dict[str, Any] | None:
    """The figures for one model's predictions, or None without audit labels."""
    if not audit.labels:
        return None
    right = Counter(compress(audit.labels, task.hits(audit.labels, predicted)))
    given, said = Counter(audit.labels), Counter(predicted)
    each = worth(len(audit.labels), audit.population)

    def if_enough(name: Label, counts: Counter[Label]) -> dict[str, Any] | None:
        return share(right[name], counts[name], each) if counts[name] >= ENOUGH_PER_CLASS else None

    per_class = [
        {"name": name, "recall": if_enough(name, given), "precision": if_enough(name, said)}
        for name, count in (given | said).most_common()
        if count >= ENOUGH_PER_CLASS
    ]
    about = {"scope": audit.scope, "population": audit.population, "classes": per_class}
    return share(right.total(), given.total(), each) | about


def share(correct: int, size: int, each: float) -> dict[str, Any]:
    low, high = wilson(correct * each, size * each)
    return {"estimate": correct / size, "low": low, "high": high, "correct": correct, "size": size}
