"""PubMed's own format, which it also calls MEDLINE and saves as .nbib or .txt."""

import re
from dataclasses import replace

from alkit._io.formats.bibliographic import tagged
from alkit._io.source import Source
from alkit._io.table import Table, Wanted

_NAMES = {
    "PMID": "pubmed_id",
    "PMC": "pubmed_PMC",
    "OWN": "pubmed_OWN",
    "TI": "title",
    "BTI": "book_title",
    "TT": "original_title",
    "AB": "abstract",
    "OAB": "other_abstract",
    "FAU": "authors",
    "AU": "author_names",
    "CN": "group_authors",
    "AD": "author_address",
    "DP": "publication_date",
    "JT": "journal",
    "TA": "journal_abbreviation",
    "VI": "volume",
    "IP": "issue",
    "PG": "pages",
    "IS": "issn",
    "LA": "language",
    "PT": "document_type",
    "MH": "mesh_terms",
    "OT": "keywords",
    "AID": "article_ids",
    "LID": "location_ids",
}
_DIALECT = tagged.Dialect(
    "PubMed records",
    # The hyphen is in the fifth column, and a wrapped line begins with spaces.
    re.compile(r"(?=.{4}-)([A-Z][A-Z0-9]{1,3})\s*-(.*)"),
    start="PMID",
    names=_NAMES,
    prefix="pubmed_",
    lists=("FAU", "AU", "CN", "AD", "PT", "MH", "OT", "AID", "LID"),
    closed=False,
)
# PubMed Central and ERIC begin a record with other tags, and it may have no PMID.
_START = re.compile(
    r"^(PMID(?=-\s*\d+$)|PMC(?= - PMC\d+$)|OWN(?= - ERIC$)).*\n+[A-Z][A-Z0-9\s]{3}-\s",
    re.MULTILINE,
)


def read(source: Source, _: Wanted) -> Table | None:
    if not (start := _START.search(tagged.opening(source))):
        return None
    return tagged.to_table(source, replace(_DIALECT, start=start[1]))
