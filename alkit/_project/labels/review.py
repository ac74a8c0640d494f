"""Looking back at texts and labels. Each list holds JSON-able rows of `id`, `text` and `label`."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, compress, groupby, islice
from operator import itemgetter
from typing import Any

import numpy as np

from alkit._contracts.inputs import as_texts
from alkit._project.labels.answers import standing_of
from alkit._project.labels.classes import Classes
from alkit._project.labels.folding import folded
from alkit._project.labels.marks import marks_of
from alkit._project.labels.people import Person
from alkit._project.store import answers, events, items, suspects, texts
from alkit._project.store.classes import NO_CLASS
from alkit._project.store.file import Db

Row = dict[str, Any]
Match = tuple[int, str, int | None]  # The item's id, the words and the label.


def history(db: Db, person: Person, limit: int) -> list[Row]:
    classes = Classes(db)

    def whole(past: events.Past) -> int | None:
        """A second look speaks of some classes only. Correcting it must not drop the others."""
        if not (past.class_id and classes.unknown(past.class_id)):
            return past.class_id
        return classes.codes.filled(past.class_id, texts.label_of(db, past.text_id))

    return [
        _row(classes, past.item_id, past.text, whole(past)) | {"at": past.at}
        for past in events.history(db, *person, limit)
    ]


def matches(db: Db, words: str) -> Iterator[Match]:
    if wanted := folded(as_texts([words])[0]).split():
        for row in items.that_may_hold(db, wanted):
            if all(map(folded(row[1]).__contains__, wanted)):
                yield row


def page_of(db: Db, found: Iterator[Match], limit: int, offset: int) -> list[Row]:
    classes = Classes(db)
    return [_row(classes, *match) for match in islice(islice(found, offset, None), limit)]


def skipped(db: Db, name: str, limit: int, offset: int) -> tuple[list[Row], int]:
    classes = Classes(db)
    read_once = classes.task.needs_consensus  # Its second answer is owed.
    found = answers.skipped_by(db, name, limit, offset, read_once=read_once)
    rows = [_row(classes, *row, None) for row in found]
    return rows, answers.count_skipped_by(db, name, read_once=read_once)


def count_doubts(db: Db) -> int:
    """The conflicts and the likely errors."""
    return texts.count_disputed(db) + len(likely_errors(db, texts.count(db)))


def conflicts(db: Db, limit: int) -> list[Row]:
    classes = Classes(db)

    def conflict(row: texts.Row) -> Row:
        views = sorted(standing_of(db, classes, row.id).views)
        given = [{"annotator": name} | _answer(classes, class_id) for name, class_id in views]
        marks = marks_of(classes, [class_id for _, class_id in views])
        differ = compress(classes.names.values(), (marks == 1).any(0) & (marks == 0).any(0))
        # Where the latest answer is no decision, it would only sway whoever settles the conflict.
        standing = None if classes.task.needs_consensus else row.class_id
        shown = _row(classes, row.item_id, row.text, standing)
        return shown | {"answers": given, "classes": list(differ)}

    return list(map(conflict, texts.disputed(db, limit)))


def likely_errors(db: Db, limit: int) -> list[Row]:
    classes, found = Classes(db), []
    for item_id, text, class_id, other in suspects.likeliest(db, limit):
        answer = classes.name(class_id)
        likelier = classes.task.corrected(answer, classes.names[classes.current(other)])
        if likelier != answer:  # Or they have been merged since.
            suggestion = {"suggestion": classes.task.shown(likelier)}
            found.append(_row(classes, item_id, text, class_id) | suggestion)
    return found


def agreement(db: Db) -> list[Row]:
    """Cohen's kappa for each pair of annotators who labelled the same texts, also by class."""
    shared: dict[tuple[str, str], Counter[tuple[int, int]]] = defaultdict(Counter)
    for _, given in groupby(answers.named(db), key=lambda row: row[0]):
        for (_, first, one_class), (_, second, other_class) in combinations(given, 2):
            shared[first, second][one_class, other_class] += 1
    classes = Classes(db)
    rows = (
        {"annotators": list(names)} | _agreement(classes, pairs)
        for names, pairs in sorted(shared.items())
    )
    return [row for row in rows if row["texts"]]


def _agreement(classes: Classes, pairs: Counter[tuple[int, int]]) -> Row:
    """A class counts for the texts on which both were asked about it."""
    first, second = (marks_of(classes, side) for side in zip(*pairs, strict=True))
    times, asked = np.array(list(pairs.values())), ~np.isnan(first + second)
    # A second look and the answer before it may have no class in common.
    times *= asked[:, :-1].any(axis=1) | asked.all(axis=1)
    differs = asked & (first != second)
    size, one, other, differ = (
        times @ (asked & on) for on in (True, first == 1, second == 1, differs)
    )
    by_chance = (one * (size - other) + other * (size - one)) / np.maximum(size, 1)

    def kappa(at: int | slice) -> float | None:
        return float(1 - differ[at].sum() / by_chance[at].sum()) if by_chance[at].any() else None

    by_class = [
        {"name": name, "texts": int(size[at]), "differ": int(differ[at]), "kappa": kappa(at)}
        for at, name in enumerate(classes.names.values())
        if one[at] or other[at]
    ]
    return {
        "texts": int(times.sum()),
        "agreed": int(times @ ~differs.any(axis=1)),
        "kappa": kappa(slice(None)),
        "classes": sorted(by_class, key=itemgetter("differ"), reverse=True),
    }


def _row(classes: Classes, item_id: int, text: str, class_id: int | None) -> Row:
    return {"id": item_id, "text": text} | _answer(classes, class_id)


def _answer(classes: Classes, class_id: int | None) -> Row:
    return {"label": classes.shown(class_id)} | ({"no_class": True} if class_id == NO_CLASS else {})
