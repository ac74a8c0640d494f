"""Telling a cell of several classes, `food,keys`, from one class such as `Food, Drink` or `C#`."""

import re
from collections.abc import Collection, Iterable
from enum import IntEnum
from itertools import chain

# The likeliest to be no part of a name come first.
_SEPARATORS = {
    "|": re.compile(r"\|"),
    ";": re.compile("[;；]"),
    "\n": re.compile(r"[\r\n]+"),
    # A comma inside brackets belongs to its name: "Other (post, fax)".
    ",": re.compile(r"[,，、](?![^()]{0,200}\))"),
    # doccano joins C# and F# as C##F#.
    "#": re.compile(r"(?<=[^\s,;|])#(?=\w)"),
}
# These are as often part of a name, so they need proof. SharePoint writes the first.
_LOOSE = {
    ";#": re.compile(";#"),
    "+": re.compile(r"(?<!\+)\+(?=\s*\w)"),
    "/": re.compile("/"),
    "&": re.compile(r"&|\sand\s"),
    " ": re.compile(r"\s+"),
}
_MARKS = _SEPARATORS | _LOOSE
_LOOSE_PROOF = 0.8  # The share of the cells with such a mark in which every part is a class.
ANY_LOOSE_SEPARATOR = re.compile(r"[+/&\s]")
ANY_SEPARATOR = re.compile(r"[|;；\r\n,，、]|\S#\w")
_NOT_A_LIST = re.compile(r"\d+,(?:0|5|25|75)|\D*\d{1,3}(?:,000\D*\d{0,3})+")  # 2,5 and $10,000
_MAX_PARTS = 200


class Evidence(IntEnum):
    """How strongly a column says that its cells join classes."""

    NONE = 0
    SEPARATOR = 1
    SOME_PARTS = 2
    SURE = 3


class Splitter:
    """Splits the cells of one column. `whole` holds the names that are known to be one class.

    With `loose`, the user has said that texts have several labels, so even a space may part them.

    Attributes:
        left_whole: A part that holds some other separator, if there is one.
    """

    def __init__(
        self, cells: Iterable[str], whole: Collection[str], marks: str | None, *, loose: bool
    ) -> None:
        self._whole = set(whole)
        unknown = [cell for cell in cells if cell not in self._whole]
        weighed = {mark: self._weigh(mark, unknown) for mark in marks or _SEPARATORS}
        self.evidence, self.example = max(weighed.values(), key=lambda pair: pair[0])
        best = [mark for mark, (evidence, _) in weighed.items() if evidence == self.evidence]
        # People mix separators, but a second one needs proof: it may be part of a name.
        self._marks = best if self.evidence is Evidence.SURE else best[:1]
        if loose and marks is None and (found := self._loose_mark(unknown)):
            self.evidence, self._marks, self.example = Evidence.SURE, [found[0]], found[1]
        self.left_whole = ""
        if loose or self.evidence is Evidence.SURE:
            for mark in weighed:
                if mark not in self._marks:
                    self._try_too(mark, unknown)

    def split(self, cell: str) -> list[str]:
        parts = [cell]
        for mark in self._marks:
            parts = [piece for part in parts for piece in self._parts(part, mark)]
        return parts

    def _try_too(self, mark: str, cells: list[str]) -> None:
        """Judge a further mark by the parts so far. In a name, it would stand beside the others."""
        split = list(map(self.split, cells))
        evidence, example = self._weigh(mark, [*dict.fromkeys(chain.from_iterable(split))])
        beside = self._joined(mark, [part for parts in split if len(parts) > 1 for part in parts])
        if evidence is Evidence.SURE or (evidence is Evidence.SOME_PARTS and not beside):
            self._marks.append(mark)
        elif example:
            self.left_whole = example

    def _parts(self, cell: str, mark: str) -> list[str]:
        cuts = [match.span() for match in _MARKS[mark].finditer(cell)]
        starts = [0, *(end for _, end in cuts)]
        ends = [*(start for start, _ in cuts), len(cell)]
        parts, at = [], 0
        while at < len(starts):
            # The longest known name wins, so that it keeps the separators in it.
            reach = range(min(len(ends), at + _MAX_PARTS) - 1, at, -1) if self._whole else ()
            last = next((i for i in reach if cell[starts[at] : ends[i]].strip() in self._whole), at)
            parts.append(cell[starts[at] : ends[last]].strip())
            at = last + 1
        return [part for part in parts if part]

    def _joined(self, mark: str, cells: list[str]) -> dict[str, list[str]]:
        split = {cell: self._parts(cell, mark) for cell in cells}
        return {cell: parts for cell, parts in split.items() if len(parts) > 1}

    def _classes(self, cells: list[str], joined: dict[str, list[str]]) -> set[str]:
        """A class is seen alone, or in changing places. A level of a hierarchy keeps its place."""
        later = (part for parts in joined.values() for part in parts[1:] if part != parts[0])
        moving = {parts[0] for parts in joined.values()}.intersection(later)
        return self._whole.union(moving, (cell for cell in cells if cell not in joined))

    def _loose_mark(self, cells: list[str]) -> tuple[str, str] | None:
        """One that parts all the cells that a usual separator would, and a cell that shows it."""
        usual = [cell for cell in cells if len(self.split(cell)) > 1]
        for mark in (";#",) if usual else _LOOSE:
            joined = self._joined(mark, cells)
            free = self._classes(cells, joined)
            proved = [cell for cell, parts in joined.items() if free.issuperset(parts)]
            # A lone "card fee" beside "card" and "fee" may be a third class.
            enough = len(proved) > 1 or any(self._whole.issuperset(joined[c]) for c in proved)
            if enough and len(proved) >= _LOOSE_PROOF * len(joined) and joined.keys() >= {*usual}:
                return mark, proved[0]
        return None

    def _weigh(self, mark: str, cells: list[str]) -> tuple[Evidence, str]:
        if not (joined := self._joined(mark, cells)):
            return Evidence.NONE, ""
        if all(map(_NOT_A_LIST.fullmatch, joined)):
            return Evidence.SEPARATOR, next(iter(joined))
        free = self._classes(cells, joined)
        if proved := [cell for cell, parts in joined.items() if free.issuperset(parts)]:
            is_sure = 2 * len(proved) >= len(joined)
            return Evidence.SURE if is_sure else Evidence.SOME_PARTS, proved[0]
        # "Yes, often" beside "Yes" is how people write. "food,keys" is not.
        for cell, parts in joined.items():
            unspaced = mark in ",;" and re.search(rf"[^\W\d]{mark}[^\W\d]", cell)
            if unspaced or (free.intersection(parts) and f"{mark} " not in cell):
                return Evidence.SOME_PARTS, cell
        return Evidence.SEPARATOR, next(iter(joined))
