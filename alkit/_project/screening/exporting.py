"""A review's records in the order that a reviewer wants them, with what is known of each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from alkit._io.columns import ANNOTATOR, ITEM_ID, fold
from alkit._io.formats.bibliographic import ris
from alkit._io.formats.bibliographic.citation import PLACES, Citation
from alkit._io.formats.bibliographic.decisions import IRRELEVANT, RELEVANT
from alkit._project.labels.from_files import REVISION_COLUMN, revision, stamp
from alkit._project.screening.arrival import source_names
from alkit._project.screening.sameness import citation_of
from alkit._project.screening.task import CONFLICT, DUPLICATE_OF, FILE, NOTE, RANK, SHOWN_IN_BATCH
from alkit._project.store import citations, notes, settings, texts
from alkit._project.store.file import Db

Row = dict[str, Any]

_OWN_COLUMNS = (RANK, CONFLICT, DUPLICATE_OF, NOTE, FILE)
# What an export may have beside the records' own columns, when it is read again.
ALL_COLUMNS = (*_OWN_COLUMNS, *Citation._fields, *SHOWN_IN_BATCH, *ris.NAMES.values())


def arranged(
    db: Db, columns: list[str], rows: Iterable[Row], ranking: Sequence[int]
) -> tuple[list[str], Iterator[Row]]:
    """Relevant records, conflicts, unread records by rank, and then irrelevant ones.

    `ranking` has the ids of unread texts, best first. A duplicate follows the record it repeats.
    """
    # Scopus's "Title" and our "title" are one column, since other programs ignore case.
    spelled = {fold(name): name for name in reversed(columns) if fold(name) in Citation._fields}
    spellings = {f: sorted(c for c in columns if fold(c) == f) for f in Citation._fields}
    common = [spelled.get(field, field) for field in Citation._fields]
    first = [ITEM_ID, "label", *common, *_OWN_COLUMNS]
    names = [*first, *(c for c in columns if c not in first and fold(c) not in spelled)]
    places, files = citations.places(db), source_names(settings.get(db, "sources", []))
    ranks = {text_id: rank for rank, text_id in enumerate(ranking, 1)}
    disputed, written = {row.id for row in texts.disputed(db, -1)}, _notes(db)
    undecided = stamp(revision(db), None)

    def completed(row: Row) -> tuple[tuple[Any, ...], Row]:
        text_id, shown, source = places[row[ITEM_ID]]
        if text_id in disputed:  # The latest answer stands for training, but is no decision.
            row |= {"label": None, ANNOTATOR: None, REVISION_COLUMN: undecided}
        for name, value in zip(common, citation_of(row["text"], row), strict=True):
            as_it_came = (row.get(other) for other in spellings[fold(name)])
            row[name] = next(filter(None, as_it_came), value)
        row |= {
            RANK: None if row["label"] else ranks.get(text_id),
            CONFLICT: "yes" if text_id in disputed else None,
            DUPLICATE_OF: None if shown == row[ITEM_ID] else shown,
            NOTE: "\n".join(filter(None, [row.get(NOTE), *written[text_id]])) or None,
            FILE: files[source] or None,
        }
        group = {RELEVANT: 0, IRRELEVANT: 3}.get(row["label"], 1 if row[CONFLICT] else 2)
        place = (group, row[RANK] or len(ranks) + 1, shown, shown != row[ITEM_ID])
        return place, {name: row[name] for name in names if name in row}

    return names, (row for _, row in sorted(map(completed, rows), key=lambda pair: pair[0]))


def as_cells(row: Row) -> Row:
    """For a table, where a list of authors or keywords reads better without JSON's brackets."""
    return {k: "; ".join(map(str, v)) if isinstance(v, list) else v for k, v in row.items()}


def included(rows: Iterable[Row]) -> Iterator[Row]:
    """Each relevant paper of arranged rows once. Its duplicates fill the gaps in its citation."""
    relevant = (row for row in rows if row["label"] == RELEVANT)
    for _, (kept, *duplicates) in groupby(relevant, lambda row: row[DUPLICATE_OF] or row[ITEM_ID]):
        for names in map(str.split, (*Citation._fields, *PLACES)) if duplicates else ():
            cells = (
                {name: cell for name, cell in row.items() if cell and fold(name) in names}
                for row in (kept, *duplicates)
            )
            kept.update(next(filter(None, cells), {}))
        yield kept


def _notes(db: Db) -> dict[int, list[str]]:
    found = defaultdict(list)
    for text_id, annotator, note in notes.stream(db):
        found[text_id].append(f"{annotator}: {note}" if annotator else note)
    return found
