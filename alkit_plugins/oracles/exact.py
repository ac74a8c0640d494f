"""An oracle that makes no mistakes."""

from collections.abc import Mapping, Sequence
from typing import Any


class Exact:
    """Answer with the data set's own label."""

    version = 1

    def answer(self, row: Mapping[str, Any], classes: Sequence[Any], rng: object) -> Any:
        return row["label"]
