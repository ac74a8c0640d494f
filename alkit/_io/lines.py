"""Files with one text a line: bare, or labelled as fastText or TREC do it."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from alkit._io.source import Source
from alkit._io.table import Row, Table

_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S*[^\s,])(?:\s*,(?!\S))?")
# Only TREC's own six classes: any "WORD:word" would also match "RE:invoice".
_TREC_LINE = re.compile(r"((ABBR|DESC|ENTY|HUM|LOC|NUM):[a-z]+)\s+(.*)", re.DOTALL)


def read_labeled(source: Source, first_lines: list[str]) -> Table | None:
    """The table of a fastText or TREC file, or None for any other."""
    if sum(bool(_TREC_LINE.match(line)) for line in first_lines) > 0.8 * len(first_lines):
        return _table("TREC lines", source, _trec)
    if _FASTTEXT_LABEL.match(first_lines[0]) or (
        sum(bool(_FASTTEXT_LABEL.search(line)) for line in first_lines) > len(first_lines) / 2
    ):
        return _table("fastText lines", source, _fasttext)
    return None


def read_bare(source: Source) -> Table:
    return _table("one text a line", source, lambda line: {"text": line})


def _table(format: str, source: Source, parse: Callable[[str], dict[str, Any]]) -> Table:
    def rows() -> Iterator[Row]:
        for number, line in source.lines():
            if text := line.strip():
                yield f"line {number}", parse(text)

    return Table.of(format, rows)


def _fasttext(line: str) -> dict[str, Any]:
    labels = _FASTTEXT_LABEL.findall(line)
    return {"text": _FASTTEXT_LABEL.sub("", line).strip(), "label": labels}


def _trec(line: str) -> dict[str, Any]:
    if match := _TREC_LINE.match(line):
        return {"text": match[3], "label": match[2], "fine": match[1]}
    return {"text": line}
