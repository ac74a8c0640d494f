"""What a new project holds, so that a wrong column is seen before anyone labels."""

import json
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from alkit._contracts.capabilities import Label
from alkit._io.choosing import names_a_class
from alkit._io.columns import holds_classes, is_machine_made
from alkit._io.table import keys_of
from alkit._project.labels.classes import Classes, slips, twins
from alkit._project.store import items, settings, texts
from alkit._project.store.file import Db

_ROWS = 3
_NAMED = 5
_SAMPLE = 200
_FEWEST_TO_JUDGE = 20
_MOST_TO_COMPARE = 300


class FirstLook(NamedTuple):
    """The first rows as (own id, label, text), each class's count of texts, and what is odd."""

    rows: list[tuple[str | None, Any, str]]
    counts: dict[Label, int]
    oddities: list[str]


def first_look(db: Db) -> FirstLook:
    classes, first = Classes(db), items.first(db, _SAMPLE)
    rows = [
        (item.own_id, classes.shown(texts.label_of(db, item.text_id)), item.text)
        for item in first[:_ROWS]
    ]
    counts = classes.tally(texts.count_by_class(db))
    declared = settings.get(db, "declared", False)
    oddities = [
        *_odd_texts([item.text for item in first], items.count(db), texts.count(db)),
        *_odd_classes(counts, texts.count_labeled(db), declared),
        *_machine_columns([json.loads(item.fields or "{}") for item in first], list(counts)),
    ]
    return FirstLook(rows, counts, oddities)


def _odd_texts(sample: list[str], rows: int, distinct: int) -> Iterator[str]:
    check = "Check the text column, and name it with --text."
    if rows >= _FEWEST_TO_JUDGE and distinct < rows / 2:
        yield f"The {rows:,} rows hold only {distinct:,} distinct texts. {check}"
    if sum(not any(map(str.isalpha, text)) for text in sample) > len(sample) / 2:
        yield f"Most of the first texts have no letters. {check}"


def _odd_classes(counts: Mapping[Label, int], labeled: int, declared: bool) -> Iterator[str]:
    once = [name for name, count in counts.items() if count == 1]
    if labeled >= _FEWEST_TO_JUDGE and len(once) > labeled / 2 and not declared:
        yield "Most labels occur only once. Check the label column, or give --label none."
    elif once:
        yield f"{_listed(once)} {'occurs' if len(once) == 1 else 'occur'} only once."
    if labeled and (unused := [name for name, count in counts.items() if not count]):
        yield f"No text has {_listed(unused)} yet."
    if len(counts) == 1:
        yield "There is only one class, and a model needs two."
    by_size = sorted(counts, key=counts.__getitem__, reverse=True)[:_MOST_TO_COMPARE]
    alike = (pair for at, name in enumerate(by_size) for pair in slips([name], by_size[:at]))
    for name, meant in islice(twins(counts) if declared else alike, _NAMED):
        yield f'"{name}" looks like "{meant}". To merge them, run alkit serve and open Progress.'


def _machine_columns(rows: list[dict[str, Any]], classes: list[Label]) -> Iterator[str]:
    for column in filter(is_machine_made, keys_of(rows)):
        cells = [cell for row in rows if (cell := row.get(column)) not in (None, "")]
        if names_a_class(cells, classes) if classes else holds_classes(cells):
            yield (
                f'"{column}" may hold a model\'s labels, which were not read. To use them, run '
                f'alkit add on the same file with --label "{column}" --machine NAME.'
            )


def _listed(names: list[Label]) -> str:
    more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(f'"{name}"' for name in names[:_NAMED]) + more
