"""The order in which a learner's texts were read, and which of them it had picked."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np

from alkit._contracts.capabilities import Array
from alkit._contracts.task import Answer


class ReadingOrder:
    """Copies count as one text. `first_copy` has each position's first, or -1 for a blank.

    A pick keeps the place where it was offered, however late it is answered. Otherwise, putting
    off the relevant ones would make a long run without any.
    """

    def __init__(self, first_copy: Array) -> None:
        self._first_copy, self._turns = first_copy, count()
        self._turn_of: dict[int, int] = {}
        self._offered: set[int] = set()
        self._latest: list[int] = []
        self._owed: set[int] = set()

    def offer(self, picks: Sequence[int], excluded: Iterable[int]) -> None:
        # What was read meanwhile says nothing of them, even if a later query lets them in.
        self._owed.update(self._texts(excluded))
        # The rest of the last batch is back in the pool, and no pick if it is later found by hand.
        for text in set(self._latest) - self._owed:
            self._offered.remove(text)
            del self._turn_of[text]
        self._latest = list(picks)
        self._offered.update(picks)
        self._turn_of.update(zip(picks, self._turns, strict=False))

    def read(self, positions: Iterable[int]) -> None:
        texts = self._texts(positions)
        for text in texts:
            self._turn_of.setdefault(text, next(self._turns))
        reached = np.flatnonzero(np.isin(self._latest, texts)).max(initial=-1)
        self._owed.update(self._latest[: reached + 1])  # A label may yet be forgotten.

    def snapshot_fields(self, labels: Mapping[int, Answer]) -> dict[str, Any]:
        answer_of = {int(self._first_copy[position]): label for position, label in labels.items()}
        read = sorted(answer_of.keys() - {-1}, key=self._turn_of.__getitem__)
        distinct = np.count_nonzero(self._first_copy == np.arange(len(self._first_copy)))
        return {
            "answers": tuple(answer_of[text] for text in read),
            "picked": tuple(text in self._offered for text in read),
            "unlabeled": int(distinct) - len(read),
            "skipped": len(self._owed - answer_of.keys()),
        }

    def _texts(self, positions: Iterable[int]) -> list[int]:
        return [text for text in self._first_copy[list(positions)].tolist() if text >= 0]
