"""What can be told of a file only from all of its rows."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Any

from alkit._io.records import Record
from alkit._io.values import cell_text
from alkit._project.screening.sameness import Paper
from alkit._project.screening.task import ADDED_COLUMNS, DUPLICATE_OF


def citation_key(paper: Paper) -> bytes:
    """Alike for a row and its copy, whichever other columns were read or added."""
    return blake2b(ascii((paper.text, paper.citation)).encode(), digest_size=16).digest()


def digest_of(papers: Sequence[Paper]) -> str:
    """Names a search by its records, in any order."""
    return blake2b(b"".join(sorted(map(citation_key, papers))), digest_size=16).hexdigest()


def is_export(records: Sequence[Record]) -> bool:
    """Whether a review wrote the file, and so says which of its records are one paper."""
    return any(name in record.fields for record in records for name in ADDED_COLUMNS)


def source_names(sources: Sequence[Mapping[str, Any]]) -> list[str]:
    """Databases give every export one name, so those are numbered in the order that they came."""
    names = [source["name"] for source in sources]
    return [
        f"{name} ({names[:at].count(name)} of {names.count(name)})"
        if name and names.count(name) > 1
        else name
        for at, name in enumerate(names, 1)
    ]


def exported_paper(record: Record) -> str | None:
    """The id that the record's paper had in the review that exported it."""
    kept = cell_text(record.fields.get(DUPLICATE_OF)).strip().removesuffix(".0")
    return kept or (None if record.item_id is None else str(record.item_id))
