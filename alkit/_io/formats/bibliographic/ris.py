"""RIS, as databases, reference managers and screening tools write it."""

import re
from dataclasses import replace

from rispy.config import TAG_KEY_MAPPING

from alkit._io.formats.bibliographic import tagged
from alkit._io.formats.bibliographic.citation import cite
from alkit._io.source import Source
from alkit._io.table import Table, Values, Wanted

PREFIX = "ris_"
# rispy calls LB "label", but it is a shelf mark and no class.
NAMES = {tag: name for tag, name in TAG_KEY_MAPPING.items() if tag not in ("LB", "ER", "UK")}
# ASReview keeps its decision in a note. alkit does too, and any field that has no tag.
DECISIONS = {
    "relevant": "ASReview_relevant",
    "irrelevant": "ASReview_irrelevant",
    None: "ASReview_not_seen",
}
_OWN_NOTE = re.compile(r"(alkit_machine_.+|alkit_[a-z_]+): (.*)")
_OLD_NAMES = {"primary_title": "title", "notes_abstract": "abstract", "first_authors": "authors"}

_LISTS = ("A1", "A2", "A3", "A4", "AU", "KW", "N1", "UR")
_DIALECT = tagged.Dialect(
    "RIS",
    re.compile(r"\s*([A-Z][A-Z0-9](?=\s\s-)|ER(?=\s*-?$))\s*-?(.*)"),
    start="TY",
    names=NAMES,
    prefix=PREFIX,
    lists=_LISTS,
    by_line=(*_LISTS, "AD", "SN"),
)
# Only where TY is written so, since "MS - a review" may also begin a wrapped line.
_ONE_SPACE = replace(_DIALECT, line=re.compile(r"\s*([A-Z][A-Z0-9])(?:\s+-(\s.*)?|(?<=ER))"))
_START = re.compile(r"^[^\S\n]*TY([^\S\n]{1,2})-(?:[^\S\n][\w /-]{0,40})?$", re.MULTILINE)
_SECOND_SIGN = re.compile(r"^\s*(?:TI|T1|AU|A1|AB|ER)[^\S\n]{1,2}-(?:\s|$)", re.MULTILINE)


def read(source: Source, _: Wanted) -> Table | None:
    opening = tagged.opening(source)
    if not ((start := _START.search(opening)) and _SECOND_SIGN.search(opening)):
        return None
    return tagged.to_table(source, _DIALECT if len(start[1]) == 2 else _ONE_SPACE, _finished)


def _finished(record: Values) -> Values:
    for old, name in _OLD_NAMES.items():
        if old in record and name not in record:
            record[name] = record.pop(old)
    citation = cite(record)
    # The five common fields are tidied, so what they were is kept where it said more.
    for tag, name in (("TI", "title"), ("PY", "year"), ("DO", "doi")):
        if record.get(name, "") not in ("", getattr(citation, name)):
            record[PREFIX + tag], record[name] = record[name], getattr(citation, name)
    notes = []
    for note in record.pop("notes", []):
        bare = note.removeprefix("<p>").removesuffix("</p>")  # Zotero's notes are HTML.
        if own := _OWN_NOTE.fullmatch(bare):
            record[own[1]] = own[2]
        elif said := [label for label, mark in DECISIONS.items() if mark in bare]:
            record.setdefault("label", said[0])
            rest = bare.replace(DECISIONS[said[0]], "").strip(" ;,|")
            notes += [rest] if rest else []
        else:
            notes.append(note)
    return record | ({"notes": notes} if notes else {})
