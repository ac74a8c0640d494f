"""Classes as people list them in plain text or Markdown, one on each line."""

import re
from pathlib import Path

from alkit._contracts.errors import InputError
from alkit._io.source import Source

_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+(?=[^\s:])")
_LAYOUT = re.compile(r"#+\s|\|.*\|$")
_EMPHASIS = re.compile(r"^(\*\*|`)(.+?)\1")
_COLON = re.compile(r"\t|:(?:\s|$)|：")
# Any of these may also stand inside a name, as in "Billing - refund" or "NUM:date".
_DOUBTFUL = re.compile(r"\s+(?:-+|–|=>?|->|→|\|)\s+|\s*—+\s*|:(?=\S*\s)|,\s*(?=\S+\s\S+\s)")
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|\w+")
_WORDS_IN_A_DESCRIPTION = 3  # At least, on average.


def class_lines(path: Path) -> list[tuple[str, str]]:
    """Each line's name, and its description or ""."""
    lines = [line.strip() for _, line in Source.at(path).lines() if line.strip()]
    if lines and lines[0].startswith("# "):  # A title.
        del lines[0]
    if layout := next(filter(_LAYOUT.match, lines), None):
        raise InputError(
            f'"{layout[:80]}" is a heading or a table row. Write "name: description" on each line.'
        )
    lines = [_EMPHASIS.sub(r"\2", _BULLET.sub("", line)) for line in lines]
    by_colon = [_split(line, _COLON) for line in lines]
    doubtful = [line for line in lines if _DOUBTFUL.search(line) and not _COLON.search(line)]
    if not doubtful:
        return by_colon
    names = [_split(name, _DOUBTFUL)[0] for name, _ in by_colon]
    described = [_split(line, _DOUBTFUL)[1] for line in doubtful]
    wordy = len(_WORD.findall(" ".join(described))) >= _WORDS_IN_A_DESCRIPTION * len(described)
    distinct = len(set(names)) == len(names)
    marked = sum(bool(_DOUBTFUL.search(name)) for name, _ in by_colon)
    if wordy and distinct and 2 * marked >= len(lines):
        either = re.compile(f"{_COLON.pattern}|{_DOUBTFUL.pattern}")
        return [_split(line, either) for line in lines]
    if not (wordy or distinct):  # Such as several kinds of "Billing".
        return by_colon
    raise InputError(
        f'"{doubtful[0][:80]}" may be one name, or a name and a description. '
        'Put a colon after each name, as in "food: Orders a meal" or "food:".'
    )


def _split(line: str, after_name: re.Pattern[str]) -> tuple[str, str]:
    name, *description = after_name.split(line, maxsplit=1)
    return name, "".join(description)
