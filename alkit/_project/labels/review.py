"""Looking back at texts and labels. Each list holds JSON-able rows of `id`, `text` and `label`."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, groupby, islice
from typing import Any

from alkit._contracts.estimates import kappa
from alkit._contracts.inputs import as_texts
from alkit._project.labels.answers import standing_of
from alkit._project.labels.classes import Classes
from alkit._project.labels.folding import folded
from alkit._project.labels.people import Person
from alkit._project.store import answers, events, items, suspects, texts
from alkit._project.store.classes import NO_CLASS
from alkit._project.store.file import Db

Row = dict[str, Any]


def history(db: Db, person: Person, limit: int) -> list[Row]:
    classes = Classes(db)
    return [
        _row(classes, past.item_id, past.text, past.class_id) | {"at": past.at}
        for past in events.history(db, *person, limit)
    ]


def search(db: Db, words: str, limit: int, offset: int) -> list[Row]:
    classes = Classes(db)
    return [_row(classes, *row) for row in islice(islice(_holding(db, words), offset, None), limit)]


def count_matches(db: Db, words: str) -> int:
    return sum(1 for _ in _holding(db, words))


def skipped(db: Db, name: str, limit: int, offset: int) -> tuple[list[Row], int]:
    classes, found = Classes(db), answers.skipped_by(db, name, limit, offset)
    return [_row(classes, *row, None) for row in found], answers.count_skipped_by(db, name)


def count_doubts(db: Db) -> int:
    """The conflicts and the likely errors."""
    return texts.count_disputed(db) + len(likely_errors(db, texts.count(db)))


def conflicts(db: Db, limit: int) -> list[Row]:
    classes = Classes(db)

    def given(text_id: int) -> list[Row]:
        views = sorted(standing_of(db, classes, text_id).views)
        return [{"annotator": name} | _answer(classes, class_id) for name, class_id in views]

    return [
        _row(classes, row.item_id, row.text, row.class_id) | {"answers": given(row.id)}
        for row in texts.disputed(db, limit)
    ]


def likely_errors(db: Db, limit: int) -> list[Row]:
    classes = Classes(db)
    return [
        _row(classes, item_id, text, class_id) | {"suggestion": classes.name(other)}
        for item_id, text, class_id, other in suspects.likeliest(db, limit)
        if classes.current(other) != class_id  # Merged since.
    ]


def agreement(db: Db) -> list[Row]:
    """Cohen's kappa for each pair of annotators who labelled the same texts."""
    shared: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
    for _, given in groupby(answers.named(db), key=lambda row: row[0]):
        for (_, first, one_class), (_, second, other_class) in combinations(given, 2):
            shared[first, second].append((one_class, other_class))
    return [
        {
            "annotators": list(names),
            "texts": len(pairs),
            "agreed": sum(a == b for a, b in pairs),
            "kappa": kappa([a for a, _ in pairs], [b for _, b in pairs]),
        }
        for names, pairs in sorted(shared.items())
    ]


def _holding(db: Db, words: str) -> Iterator[tuple[int, str, int | None]]:
    if wanted := folded(as_texts([words])[0]).split():
        for row in items.that_may_hold(db, wanted):
            if all(map(folded(row[1]).__contains__, wanted)):
                yield row


def _row(classes: Classes, item_id: int, text: str, class_id: int | None) -> Row:
    return {"id": item_id, "text": text} | _answer(classes, class_id)


def _answer(classes: Classes, class_id: int | None) -> Row:
    return {"label": classes.name(class_id)} | ({"no_class": True} if class_id == NO_CLASS else {})
