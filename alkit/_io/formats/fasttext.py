"""fastText's lines: `__label__food two pizzas`."""

import re
from typing import Any

from alkit._io.formats import delimited, lines
from alkit._io.source import Source
from alkit._io.table import Table, Wanted

_LABEL = re.compile(r"(?<!\S)__label__(\S*[^\s,])(?:\s*,(?!\S))?")


def read(source: Source, wanted: Wanted) -> Table | None:
    first = source.first_lines
    labeled = [line for line in first if _LABEL.search(line)]
    if not labeled or (len(labeled) <= len(first) / 2 and not _LABEL.match(first[0])):
        return None
    if "__label__" not in first[0] and delimited.has_columns(source, wanted):
        return None
    return lines.to_table("fastText lines", source, _parse)


def _parse(line: str) -> dict[str, Any]:
    return {"text": _LABEL.sub("", line).strip(), "label": _LABEL.findall(line) or None}
