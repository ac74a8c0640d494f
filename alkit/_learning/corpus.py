"""Where a learner gets its texts. It asks only for those that a round needs."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from alkit._contracts.capabilities import Array
from alkit._contracts.fields import Fields, as_fields
from alkit._contracts.inputs import as_texts, copy_key


class Corpus(ABC):
    """Texts by position.

    Attributes:
        first_copy: For each text, the position of its first copy; -1 for a blank.
    """

    first_copy: Array

    def __len__(self) -> int:
        return len(self.first_copy)

    def __getitem__(self, position: int) -> str:
        return self.at([position])[0]

    def __iter__(self) -> Iterator[str]:
        return iter(self.at(range(len(self))))

    @abstractmethod
    def at(self, positions: Iterable[int]) -> list[str]:
        """The texts, in the order asked for."""

    def later_at(self, positions: Iterable[int]) -> list[str]:
        """`at`, for a classifier that may outlive whatever the texts are read through."""
        return self.at(positions)

    def fields_at(self, positions: Iterable[int]) -> list[Fields]:
        """The rows' other fields, likewise."""
        return [{} for _ in positions]


class HeldCorpus(Corpus):
    """Texts in memory."""

    def __init__(self, texts: Iterable[str], fields: object = None) -> None:
        self._texts = as_texts(texts)
        self._fields: Sequence[Fields] = (
            () if fields is None else as_fields(fields, len(self._texts))
        )
        self.first_copy = _first_copies(self._texts)

    def at(self, positions: Iterable[int]) -> list[str]:
        return [self._texts[position] for position in positions]

    def fields_at(self, positions: Iterable[int]) -> list[Fields]:
        return [self._fields[position] if self._fields else {} for position in positions]


def _first_copies(texts: list[str]) -> Array:
    # Only texts whose hashes meet are compared, so that the pool is not held again as keys.
    hashes = np.fromiter((hash(copy_key(text)) for text in texts), np.int64, len(texts))
    ordered = np.sort(np.append(hashes, hash("")))
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    first_copy, first = np.arange(len(texts), dtype=np.int64), {"": -1}
    for position in map(int, np.flatnonzero(np.isin(hashes, repeated))):
        first_copy[position] = first.setdefault(copy_key(texts[position]), position)
    return first_copy
