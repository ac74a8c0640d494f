"""Files with a row for each of a text's labels, as an SQL join or `explode()` gives them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import blake2b

from alkit._io.labels import NO_CLASS_FITS
from alkit._io.records import Label, Record


def joined(rows: Iterable[Record]) -> tuple[Iterable[Record], int]:
    """Rows that differ only in their one label become one. Also returns how many rows that saves.

    `rows` are read twice. Where any has several labels, a repeated text is a second opinion.
    """
    found: dict[bytes, list[Label | None]] = defaultdict(list)
    for record in rows:
        names = _names(record)
        if len(names) > 1 or record.asked is not None or record.item_id is not None:
            return rows, 0
        if record.label is not None:
            found[_key(record)].append(next(iter(names), None))
    counts = (Counter(labels) for labels in found.values())
    sets = {key: each for key, each in zip(found, counts, strict=True) if _is_one_set(each)}

    def merged() -> Iterator[Record]:
        for record in rows:
            if record.label is None or not (labels := sets.get(_key(record))):
                yield record
            elif _names(record) == [next(iter(labels))]:
                yield replace(record, label=[name for name in labels if name is not None])

    spare = sum(each.total() - max(each.values()) for each in sets.values())
    return (merged() if sets else rows), spare


def _is_one_set(counts: Counter[Label | None]) -> bool:
    """Copies that mostly agree, or of which one has no class, are answers that differ."""
    return len(counts) > 1 and None not in counts and len(set(counts.values())) == 1


def _names(record: Record) -> list[Label]:
    if record.label is None or str(record.label).casefold() == NO_CLASS_FITS:
        return []
    return record.label if isinstance(record.label, list) else [record.label]


def _key(record: Record) -> bytes:
    row = ascii((record.text, record.annotator, record.fields))
    return blake2b(row.encode(), digest_size=16).digest()
