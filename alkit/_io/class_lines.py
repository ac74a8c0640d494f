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
_COMMA = re.compile(r",\s*(?=[^\s\d])")
_OWN_NAME = re.compile(rf"\S+(?: \S+)?(?:{_COLON.pattern})")
_HEADER = re.compile(r"(?:name|class)\W+description", re.IGNORECASE)
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|\w+")
_WORDS_IN_A_DESCRIPTION = 3  # At least, on average.


def class_lines(path: Path) -> list[tuple[str, str]]:
    """Each line's name, and its description or ""."""
    lines = [line.rstrip() for _, line in Source.at(path).lines() if line.strip()]
    if lines and (lines[0].lstrip().startswith("# ") or _HEADER.fullmatch(lines[0])):  # A title.
        del lines[0]
    if layout := next(filter(_LAYOUT.match, map(str.strip, lines)), None):
        raise InputError(
            f'"{layout[:80]}" is a heading or a table row. Write "name: description" on each line.'
        )
    lines = _unwrapped(lines)
    by_colon = [_split(line, _COLON) for line in lines]
    # Few lists of names have a comma in most of them.
    is_table = 2 * sum(bool(_COMMA.search(name)) for name, _ in by_colon) > len(lines)
    mark = re.compile(f"{_DOUBTFUL.pattern}|{_COMMA.pattern}") if is_table else _DOUBTFUL
    doubtful = [line for line in lines if mark.search(line) and not _COLON.search(line)]
    if not doubtful:
        return by_colon
    names = [_split(name, mark)[0] for name, _ in by_colon]
    described = [_split(line, mark)[1] for line in doubtful]
    wordy = len(_WORD.findall(" ".join(described))) >= _WORDS_IN_A_DESCRIPTION * len(described)
    distinct = len(set(names)) == len(names)
    marked = sum(bool(mark.search(name)) for name, _ in by_colon)
    if wordy and distinct and 2 * marked >= len(lines):
        either = re.compile(f"{_COLON.pattern}|{mark.pattern}")
        return [_split(line, either) for line in lines]
    if not (wordy or distinct):  # Such as several kinds of "Billing".
        return by_colon
    raise InputError(
        f'"{doubtful[0][:80]}" may be one name, or a name and a description. '
        'Give each class a line, and a colon after its name: "food: Orders a meal" or "food:".'
    )


def _unwrapped(lines: list[str]) -> list[str]:
    """Without bullets and emphasis. An indented line goes on with the description above it."""
    whole: list[str] = []
    margin = 0
    for line in lines:
        words = line.lstrip()
        indent = len(line.expandtabs()) - len(line.expandtabs().lstrip())
        if not whole or indent <= margin:
            whole.append(_EMPHASIS.sub(r"\2", _BULLET.sub("", words)))
            margin = indent
        elif _goes_on(whole[-1], words, indent - margin):
            whole[-1] += f" {words}"
        else:
            raise InputError(
                f'"{words[:80]}" is indented, and may be a class or a description. Start each '
                'class at the margin, as in "food: Orders a meal".'
            )
    return whole


def _goes_on(above: str, words: str, indent: int) -> bool:
    mark = _COLON.search(above) or _DOUBTFUL.search(above)
    if not mark or _BULLET.match(words) or _OWN_NAME.match(words):
        return False
    is_wrapped = indent > 1 and mark.end() < len(above)  # One space may be a slip.
    return is_wrapped or len(_WORD.findall(words)) >= _WORDS_IN_A_DESCRIPTION


def _split(line: str, after_name: re.Pattern[str]) -> tuple[str, str]:
    name, *description = after_name.split(line, maxsplit=1)
    return name, "".join(description)
