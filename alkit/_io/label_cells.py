"""What one row's label cells hold: nothing, one name, or a list of names."""

import ast
import json
import re
import unicodedata
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from alkit._contracts.errors import InputError
from alkit._io.columns import NO_LABEL
from alkit._io.records import Label
from alkit._io.table import Values
from alkit._io.ticks import flag, is_unanswered, said_in
from alkit._io.values import cell_text

Cell = Label | list[Label] | None

_LITERAL = re.compile(r"""[\[({]\s*(?:["']|np\.)|\[[-\d\s,.]*\]\Z|(?:c|list)\(["']""")
# As Python and R print a collection with nothing in it.
_EMPTY = frozenset(("()", "set()", "frozenset()", "c()", "list()", "character(0)", "integer(0)"))
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# NumPy prints ['a' 'b'] and np.str_('a'), and R prints c("a", "b").
_PRINTED = re.compile(
    rf"(?:[\[({{]|c\(|list\()(?:\s*(?:np\.str_\((?:{_QUOTED})\)|{_QUOTED})\s*,?)*\s*[\])}}]"
)
_NUMBERS = re.compile(r"\[(?:\s*-?\d{1,18}(?:\.0*)?(?=[\s,\]]),?)*\s*\]")
_NUMBERS_IN_ROUND = re.compile(r"c?\((\s*-?\d+(?:\.0*)?\s*,[-\d\s,.]*)\)")
_BITS = re.compile(r"[01](?:\s*[,;| ]\s*[01]){2,}")  # Two could be a decimal comma.
_QUOTES = "\"'“”‘’„"
_LIST_LIKE = re.compile(rf"(?s)\[[^\]]*|[^\[]*\]|\[.*\]|[{_QUOTES}].*[,;].*[{_QUOTES}]")
_LOOSE_NAME = re.compile(
    rf"\s*(?:[{_QUOTES}]([^\[\]\"“”]+?)[{_QUOTES}]|(?![\s{_QUOTES}])([^\[\]\"“”,;]+?))\s*(?:[,;]\s*|\Z)"
)
_LONGEST_MENDED = 2_000  # The patterns take time by the square of a cell's length.
_OF_A_TAG = {"name", "id", "node_id", "gid", "url", "color", "default", "description"}
_IN_ANGLES = re.compile(r"(?:<[^<>]+>)+")  # As Stack Exchange writes tags.
_ENDS = ",;|，；、 "


def in_cell(value: Any, place: str) -> Cell:
    if isinstance(value, str):
        if not _LITERAL.match(value := value.strip()) and value not in _EMPTY:
            return value or None
        value = parsed(value)
    if isinstance(value, dict):
        # Label Studio's {"choices": [...]}, or spaCy's {class: 0 or 1}.
        if not value:
            return None
        flags = all(each in (0, 1, None) for each in value.values())
        value = [name for name in value if value[name]] if flags else value.get("choices", [value])
    if not isinstance(value, list):
        return _name(value)
    value = [item["name"] if _is_tag(item) else item for item in value]
    if any(isinstance(item, list | dict) for item in value):
        raise InputError(
            f"the label at {place} is not a class name, and may be a span or a score. Name another "
            f'label column, or give "{NO_LABEL}".'
        )
    names = [name for name in map(_name, value) if name is not None]
    return names if names or not value else None


def _is_tag(item: Any) -> bool:
    """Whether it is a class as GitHub and other trackers give one, and no span or prediction."""
    is_named = isinstance(item, dict) and isinstance(item.get("name"), str)
    return is_named and item.keys() <= _OF_A_TAG


def in_typed(cell: str, place: str) -> str | list[Label]:
    """What a person typed for several labels, where it is no well-formed list."""
    cell = cell.strip(_ENDS) or cell
    if _IN_ANGLES.fullmatch(cell) and not is_unanswered(cell):
        return [*cell[1:-1].split("><")]
    if _BITS.fullmatch(cell):
        return [*re.findall("[01]", cell)]
    if numbers := _NUMBERS_IN_ROUND.fullmatch(cell):
        cell = f"[{numbers[1]}]"
    if cell[0] + cell[-1] == "{}" and '":' not in cell and "':" not in cell:  # PostgreSQL's array.
        cell = f"[{cell[1:-1]}]"
    if len(cell) > _LONGEST_MENDED or not (_LIST_LIKE.fullmatch(cell) or _LITERAL.match(cell)):
        return cell
    inside = cell[1:-1] if cell[0] + cell[-1] == "[]" else cell
    found = list(_LOOSE_NAME.finditer(inside))
    if cell[0] in "({" or sum(len(match[0]) for match in found) != len(inside):
        raise InputError(
            f"the label at {place} is {cell[:60]!r}, which looks like a list with a slip in it. "
            'Write it as ["a", "b"] or as a; b. If that is one class, list it in --classes.'
        )
    return [name for match in found if (name := (match[1] or match[2]).strip())]


def are_flags(sample: list[Values], columns: Sequence[str]) -> bool:
    """Whether each column is a class, as against each cell naming one."""
    cells = [row[c] for row in sample for c in columns if not is_unanswered(row.get(c))]
    return 2 * sum(flag(cell) is not None for cell in cells) >= len(cells)


def are_indicators(cells: Sequence[Cell]) -> bool:
    """Whether each cell has a one or a zero for every class, as a model takes them."""
    lists = {tuple(map(said_in, cell)) for cell in cells if isinstance(cell, list) and cell}
    found = {name for names in lists for name in names}
    is_binary = found <= {"0", "1", "0.0", "1.0"} or found <= {"true", "false"}
    # As lists of classes, these would name one twice, or differ only in their order.
    repeats = any(len(set(names)) < len(names) for names in lists)
    reordered = len(set(map(frozenset, lists))) < len(lists)
    return is_binary and (repeats or reordered) and len(set(map(len, lists))) == 1


def in_flags(row: Values, columns: Sequence[str], place: str) -> list[str] | None:
    """The columns that are ticked. A row of blanks has no answer, and a row of zeros has one."""
    ticks = {column: flag(row[column]) for column in columns if not is_unanswered(row.get(column))}
    for column, tick in ticks.items():
        if tick is None:
            raise InputError(
                f'"{column}" is {cell_text(row[column])[:40]!r} at {place}. '
                "A class's column holds 1, 0 or nothing. Correct the cell or remove the row. If "
                "that column is no class, name each that is with --label (label= in Python)."
            )
    return [column for column, tick in ticks.items() if tick] if ticks else None


def in_columns(row: Values, columns: Sequence[str], place: str) -> Cell:
    cells = [cell for column in columns if (cell := in_cell(row.get(column), place)) is not None]
    names = [name for cell in cells for name in (cell if isinstance(cell, list) else [cell])]
    return names if cells else None


def spelled(name: Label) -> Label:
    """Spellings that look the same must not become two classes."""
    if isinstance(name, str) and not name.isascii():
        return unicodedata.normalize("NFC", name).replace("\xa0", " ")
    return name


def _name(value: Any) -> Label | None:
    if isinstance(value, float) and value.is_integer():
        return int(value)  # pandas turns whole numbers into floats where some are missing.
    return value if type(value) is int else cell_text(value).strip() or None


def parsed(cell: str) -> Any:
    """A list that went through a table's cell, or else the cell itself."""
    if _NUMBERS.fullmatch(cell):  # As strings, like the table's other labels.
        return [number.partition(".")[0] for number in re.findall(r"[-\d.]+", cell)]
    if cell in _EMPTY:
        return []
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    with (
        suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),  # Of a backslash that escapes nothing.
    ):
        if _PRINTED.fullmatch(cell):
            return [ast.literal_eval(name) for name in re.findall(_QUOTED, cell)]
        if isinstance(value := ast.literal_eval(cell), list | dict):
            return value
    return cell
