"""Finding a record by its id, its words, its authors, its DOI or a note."""

import re
from collections import defaultdict
from collections.abc import Iterator

from alkit._contracts.inputs import as_texts
from alkit._project.labels.folding import folded
from alkit._project.labels.review import Match
from alkit._project.screening.blinding import hidden_from, is_hidden_from
from alkit._project.store import citations, items, notes
from alkit._project.store.file import Db

_ID = re.compile(r"(?:#|id |record )?([0-9]{1,18})")
_BEFORE_DOI = re.compile(r"(?:https?://)?(?:\w+\.)?doi\.org/|\bdoi:")


def matches(db: Db, words: str, viewer: str) -> Iterator[Match]:
    """The record with that id comes first. A conflict has no label, nor has a blind decision."""
    if not (wanted := _BEFORE_DOI.sub("", folded(as_texts([words])[0])).split()):
        return
    as_id = _ID.fullmatch(" ".join(wanted))
    named = items.text_id(db, int(as_id[1])) if as_id else None
    hidden, noted = hidden_from(db, viewer), defaultdict[int, str](str)
    for text_id, annotator, note in notes.stream(db):
        if annotator == viewer or not is_hidden_from(db, text_id, viewer):
            noted[text_id] += f"\n{note}"

    def row(paper: citations.Searched) -> Match:
        return paper.item_id, paper.text, None if paper.text_id in hidden else paper.class_id

    if named:
        yield from map(row, citations.searched(db, named))
    for paper in citations.searched(db):
        held = folded(f"{paper.text}\n{paper.cited_as}{noted.get(paper.text_id, '')}")
        if paper.text_id != named and all(word in held for word in wanted):
            yield row(paper)
