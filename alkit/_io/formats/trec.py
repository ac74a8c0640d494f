"""The lines of TREC's questions: `HUM:ind Who wrote this ?`."""

import re
from typing import Any

from alkit._io.formats import delimited, lines
from alkit._io.source import Source
from alkit._io.table import Table, Wanted

# Only TREC's own six classes: any "WORD:word" would also match "RE:invoice".
_LINE = re.compile(r"((ABBR|DESC|ENTY|HUM|LOC|NUM):[a-z]+)\s+(.*)", re.DOTALL)


def read(source: Source, wanted: Wanted) -> Table | None:
    labeled = [line for line in source.first_lines if _LINE.match(line)]
    if len(labeled) <= 0.8 * len(source.first_lines) or delimited.has_columns(source, wanted):
        return None
    return lines.to_table("TREC lines", source, _parse)


def _parse(line: str) -> dict[str, Any]:
    if match := _LINE.match(line):
        return {"text": match[3], "label": match[2], "fine": match[1]}
    return {"text": line}
