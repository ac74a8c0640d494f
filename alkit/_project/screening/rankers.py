"""What ranked the records that were handed out. The settings may have changed since."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping

from alkit._project.choices import chosen_model
from alkit._project.store import settings
from alkit._project.store.file import Db
from alkit._project.store.readings import Reading

_CHANGES = "rankers"  # The last turn before each change, and what ranked from then on.


def chosen(db: Db) -> dict[str, str]:
    return {"model": chosen_model(db), "strategy": settings.get(db, "strategy")}


def note(db: Db, specs: Mapping[str, str], labelers: list[str]) -> None:
    """A new ranking is in the queue. `specs` are what was `chosen` when its round began."""
    ranker = {kind: [spec] for kind, spec in specs.items()} | {"labeler": labelers}
    changes = settings.get(db, _CHANGES, [])
    if not changes or changes[-1][1] != ranker:
        settings.put(db, _CHANGES, [*changes, [settings.get(db, "turn", 0), ranker]])


def count(db: Db, read: Iterable[Reading]) -> dict[str, Counter[str]]:
    """How many of the records each `model`, `strategy` and `labeler` had a part in handing out."""
    changes = settings.get(db, _CHANGES, [])
    turns = [turn for turn, _ in changes]
    per_change = Counter(bisect_left(turns, r.turn) - 1 for r in read if r.turn is not None)
    counts = {kind: Counter[str]() for kind in ("model", "strategy", "labeler")}
    for at, (_, ranker) in enumerate(changes):
        for kind, names in ranker.items():
            counts[kind] += Counter(dict.fromkeys(names, per_change[at]))
    return counts
