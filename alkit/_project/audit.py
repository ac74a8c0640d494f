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
from typing import Any

from alkit._contracts.capabilities import Label
from alkit._contracts.estimates import wilson, worth
from alkit._project.classes import Classes
from alkit._project.store import Db, one

ENOUGH_PER_CLASS = 10
_NEXT_FREE = "FROM texts WHERE role = 'free' AND class_id IS NULL ORDER BY key LIMIT 1"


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


def draw(db: Db) -> int | None:
    text_id: int | None = one(db, f"SELECT id {_NEXT_FREE}")
    db.execute("UPDATE texts SET role = 'audit' WHERE id = ?", (text_id,))
    return text_id


def retire(db: Db, text_id: int) -> None:
    db.execute("UPDATE texts SET role = 'retired' WHERE id = ? AND role = 'audit'", (text_id,))


def sample(db: Db, classes: Classes) -> Sample:
    if (frontier := one(db, f"SELECT key {_NEXT_FREE}")) is None:
        held_out = _labeled(db, classes, "role IN ('audit', 'retired')")
        return Sample(*held_out, "held_out", 0)
    # Added texts leave gaps in the drawn order. Only the stretch before the first gap is uniform.
    last = one(db, "SELECT max(id) FROM texts")
    scope, (texts, labels) = "rest", _labeled(db, classes, "role = 'audit' AND key < ?", frontier)
    earlier_last = one(
        db,
        "SELECT max(last_text_id) FROM imports WHERE last_text_id < ("
        " SELECT min(id + 0) FROM texts WHERE role = 'free' AND class_id IS NULL"
        " AND key < (SELECT max(key) FROM texts WHERE role = 'audit'))",
    )
    earlier = _labeled(db, classes, "role = 'audit' AND t.id <= ?", earlier_last)
    if len(earlier[0]) > 2 * len(texts):
        scope, (texts, labels), last = "earlier", earlier, earlier_last
    # Ids have no gaps, so the few that were singled out give the count of the rest.
    singled_out = one(
        db, "SELECT count(*) FROM texts WHERE role IN ('picked', 'retired') AND +id <= ?", last
    )
    return Sample(texts, labels, scope, last - singled_out - len(texts))


def accuracy(audit: Sample, predicted: Sequence[Label]) -> dict[str, Any] | None:
    """The figures for one model's predictions, or None without audit labels."""
    if not audit.labels:
        return None
    right = Counter(a for a, b in zip(audit.labels, predicted, strict=True) if a == b)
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


def _labeled(db: Db, classes: Classes, where: str, *values: Any) -> tuple[list[str], list[Label]]:
    rows = db.execute(
        "SELECT text, class_id FROM texts t JOIN items i ON i.id = t.item_id"
        f" WHERE class_id IS NOT NULL AND {where} ORDER BY key",
        values,
    ).fetchall()
    return [text for text, _ in rows], [classes.names[class_id] for _, class_id in rows]
