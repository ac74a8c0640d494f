"""What can be told of a file only from all of its rows."""

from collections.abc import Sequence
from hashlib import blake2b

from alkit._contracts.errors import InputError
from alkit._io.records import Record
from alkit._io.values import cell_text
from alkit._project.screening.sameness import Paper
from alkit._project.screening.task import ADDED_COLUMNS, DUPLICATE_OF

# Known records are a handful. More than this many, and this share, looks like a search.
_FEW_KNOWN, _LARGEST_KNOWN_SHARE, _MOST_KNOWN_IN_A_SEARCH = 10, 0.25, 50


def citation_key(paper: Paper) -> bytes:
    """Alike for a row and its copy, whichever other columns were read or added."""
    return blake2b(ascii((paper.text, paper.citation)).encode(), digest_size=16).digest()


def digest_of(papers: Sequence[Paper]) -> str:
    """Names a search by its records, in any order."""
    return blake2b(b"".join(sorted(map(citation_key, papers))), digest_size=16).hexdigest()


def is_export(records: Sequence[Record]) -> bool:
    """Whether a review wrote the file, and so says which of its records are one paper."""
    return any(name in record.fields for record in records for name in ADDED_COLUMNS)


def exported_paper(record: Record) -> str | None:
    """The id that the record's paper had in the review that exported it."""
    kept = cell_text(record.fields.get(DUPLICATE_OF)).strip().removesuffix(".0")
    return kept or (None if record.item_id is None else str(record.item_id))


def check_known(name: str, marked: int, records: int, *, is_search: bool) -> None:
    """`marked` of the project's `records` would be relevant. That would bring a false stop."""
    is_much = marked >= _FEW_KNOWN and marked > _LARGEST_KNOWN_SHARE * records
    if is_much or (is_search and marked > _MOST_KNOWN_IN_A_SEARCH):
        raise InputError(
            f"nothing was added, because --relevant would mark {marked:,} of the project's "
            f"{records:,} records as relevant, and {name} looks like a whole search. Give it a "
            "file of only the records that you know. If they really all are relevant, say so in "
            "the label column of an export, and add that."
        )
