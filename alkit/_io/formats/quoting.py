"""What a delimited file's quotes say of the program that wrote it."""

import re
from collections.abc import Iterator, Sequence

_NO_WORD = re.compile(r"|NA|NaN|-?Inf|TRUE|FALSE|[-+.,:/\deETZ ]+")

# A row as it stands in the file, and its cells.
Raw = tuple[str, list[str]]


def quoted(raw: str, cells: Sequence[str]) -> Iterator[bool]:
    """Whether each cell stood in quotes, which the csv module does not tell before Python 3.13."""
    at = 0
    for cell in cells:
        while raw.startswith(" ", at):
            at += 1
        yield (is_quoted := raw.startswith('"', at))
        at += len(cell) + 1 + (cell.count('"') + 2 if is_quoted else 0)


def writes_na(sample: list[Raw]) -> bool:
    """Whether a bare NA is a missing value, as from R, and not a word such as North America."""
    cells = [pair for raw, row in sample for pair in zip(row, quoted(raw, row), strict=True)]
    in_quotes = sum(is_quoted for _, is_quoted in cells)
    bare_words = sum(not is_quoted and not _NO_WORD.fullmatch(cell) for cell, is_quoted in cells)
    # write.csv quotes every word. readr quotes few, but NA is among them if it is a word.
    quotes_header = bool(sample) and all(quoted(*sample[0]))
    return (quotes_header and in_quotes > 4 * bare_words) or ("NA", True) in cells


def escapes_quotes(raw: str, separator: str) -> bool:
    """Whether a quoted cell has a backslash before each quote in it, as from Spark and MySQL."""
    edge = re.escape(separator)
    escaped = r'(?:[^"]|"")*+(?<=\\)"(?:[^"]*(?<=\\)")*+[^"]*'
    cell = rf'(?:\A|{edge})"{escaped}(?:"(?:{edge}|$)|\n\Z)'
    return '\\"' in raw and bool(re.search(cell, raw.replace("\r", "")))


def are_rows(lines: Sequence[str], separator: str, width: int) -> bool:
    """Whether what two stray quotes made one row is really a row on each line."""
    full = [line.count(separator) == width - 1 for line in lines if line.strip()]
    if width < 2 or len(full) < 2 or not (full[0] and full[-1]):
        return False
    if separator == "\t":  # A row with no label may lack its last tab.
        return sum(full) >= len(full) / 2
    # A text's own lines may each have a comma, but then a space follows it.
    return len(full) > 2 and all(full) and not any(f"{separator} " in line for line in lines)


def never_quotes(sample: list[Raw], separator: str) -> bool:
    """Whether quotation marks only ever belong to the texts."""
    marked = [
        (raw, cells) for raw, cells in sample if any(c[:1] == '"' for c in raw.split(separator))
    ]
    strays = [raw for raw, cells in marked if raw.rstrip("\r\n").split(separator) == cells]
    needed = any(
        re.search(f'["\n{separator}]', cell)
        for raw, cells in marked
        if raw not in strays
        for cell in cells
    )
    return bool(strays) and not needed and len(marked) - len(strays) < len(sample) / 2
