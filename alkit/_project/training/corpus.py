"""A project's texts for a learner, left in the file until a round needs them."""

from collections.abc import Iterable

import numpy as np

from alkit._contracts.fields import Fields
from alkit._learning.corpus import Corpus
from alkit._project.store import items
from alkit._project.store.file import Store


class StoredCorpus(Corpus):
    """The first `size` distinct texts. A position is a text's id less one."""

    def __init__(self, store: Store, size: int, retired: Iterable[int] = ()) -> None:
        self._store = store
        self.first_copy = np.arange(size)  # Importing has dealt with copies and blanks.
        self.first_copy[[text_id - 1 for text_id in retired]] = -1  # As a blank is.

    def at(self, positions: Iterable[int]) -> list[str]:
        with self._store.read() as db:
            return items.words(db, [int(position) + 1 for position in positions])

    def later_at(self, positions: Iterable[int]) -> list[str]:
        with Store(self._store.path) as store, store.read() as db:
            return items.words(db, [int(position) + 1 for position in positions])

    def fields_at(self, positions: Iterable[int]) -> list[Fields]:
        with self._store.read() as db:
            return list(items.fields(db, [int(position) + 1 for position in positions]))
