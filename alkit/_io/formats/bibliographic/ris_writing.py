"""Writing RIS. A field that has no tag goes into a note, so that none is lost."""

from collections import defaultdict
from collections.abc import Iterable
from typing import IO, Any

from rispy import RisWriter

from alkit._io.columns import ITEM_ID, fold
from alkit._io.formats.bibliographic.citation import Citation, cite
from alkit._io.formats.bibliographic.ris import DECISIONS, NAMES, PREFIX
from alkit._io.values import cell_text

# What PubMed, Web of Science, Scopus and Embase call the fields that RIS has a tag for.
_OTHER_NAMES = {
    "T2": "journal source_title publication_name publication_title",
    "J2": "journal_abbreviation iso_source_abbreviation abbreviated_source_title",
    "IS": "issue",
    "SP": "pages page_start first_page beginning_page",
    "EP": "page_end last_page ending_page",
    "KW": "author_keywords index_keywords keywords_plus mesh_terms",
    "AN": "pubmed_id pmid eid",
    "UR": "url link",
    "M3": "document_type",
    "AD": "affiliations",
}
_TAGS = {name: tag for tag, name in NAMES.items()} | {
    name: tag for tag, names in _OTHER_NAMES.items() for name in names.split()
}
_COMMON = ("TI", "AB", "AU", "PY", "DO")
_OWN_NOTES = (ITEM_ID, "alkit_rank", "alkit_duplicate_of", "alkit_conflict", "alkit_note")
_NOT_WRITTEN = ("text", "label", "alkit_revision")


class _Writer(RisWriter):  # type: ignore[misc]
    def set_header(self, count: int) -> str:
        return ""  # rispy numbers the records, which is no part of RIS.


def write(file: IO[bytes], _: list[str], rows: Iterable[dict[str, Any]]) -> None:
    writer = _Writer()
    for row in rows:
        tags = _tags(row)
        record = {"type_of_reference": tags.pop("TY", ["JOUR"])[0], "unknown_tag": tags}
        file.write(f"{writer.formats([record])}\n".replace("\n", "\r\n").encode())


def _tags(row: dict[str, Any]) -> dict[str, list[str]]:
    citation = cite(row)
    if not (citation.title or citation.abstract):
        title, _, abstract = cell_text(row.get("text")).partition("\n\n")
        citation = citation._replace(title=title, abstract=abstract)
    tags = defaultdict[str, list[str]](list)
    for common, value in zip(_COMMON, citation, strict=True):
        tags[common] = _values(row.get(PREFIX + common) or value)
    untagged = []
    if (label := row.get("label")) in list(DECISIONS):
        tags["N1"].append(DECISIONS[label])  # ASReview heeds the first note that names a decision.
    else:
        untagged.append(f"label: {'; '.join(_values(label))}")
    for name, value in row.items():
        if not (values := _values(value)) or name in _NOT_WRITTEN or name in Citation._fields:
            continue
        tag = _tag_of(name)
        if name in _OWN_NOTES or name.startswith(("alkit_machine_", "alkit_batch_")):
            tags["N1"].append(f"{name}: {'; '.join(values)}")
        elif tag is None or (tag in _COMMON and values != tags[tag]):
            untagged.append(f"{name}: {'; '.join(values)}")
        elif tag == "KW" and isinstance(value, str):
            tags[tag] += _values(value.split(";"))
        elif values != tags[tag]:
            tags[tag] += values
    tags["N1"] += _values(" | ".join(untagged))
    return {tag: values for tag, values in tags.items() if values}


def _tag_of(name: str) -> str | None:
    tag = name.removeprefix(PREFIX)
    is_tag = tag != name and len(tag) == 2 and tag.isascii() and tag.isalnum() and tag.isupper()
    return tag if is_tag and tag != "ER" else _TAGS.get(fold(name))


def _values(value: Any) -> list[str]:
    """On one line each, since a line of a user's text must not be taken for a tag."""
    parts = value if isinstance(value, list) else [value]
    return list(filter(None, (" ".join(cell_text(part).splitlines()).strip() for part in parts)))
