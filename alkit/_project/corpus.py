"""A project's texts for a learner, left in the file until a round needs them."""

import json
from collections.abc import Iterable

import numpy as np

from alkit._learning.corpus import Corpus
from alkit._project.store import Store


class StoredCorpus(Corpus):
    """The first `size` distinct texts, which never change. A position is a text's id less one."""

    def __init__(self, store: Store, size: int) -> None:
        self._store = store
        self.first_copy = np.arange(size)  # Importing has dealt with copies and blanks.

    def at(self, positions: Iterable[int]) -> list[str]:
        ids = [int(position) + 1 for position in positions]
        with self._store.read() as db:
            rows = db.execute(
                "SELECT t.id, text FROM texts t CROSS JOIN items i ON i.id = t.item_id"
                " WHERE t.id IN (SELECT value FROM json_each(?))",
                (json.dumps(ids),),
            )
            texts = dict(rows)
        return [texts[text_id] for text_id in ids]
