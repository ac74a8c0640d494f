"""What a metric sees."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from alkit._contracts.capabilities import Array
from alkit._learning.explanation import Highlights, explain
from alkit._learning.outputs import Labeled
from alkit._learning.pool import Pool


@dataclass(frozen=True)
class Round:
    """One round of a benchmark.

    A metric's `measure(round)` returns a number, None, or a dict of them, whose keys are added to
    the metric's name to make columns. It is called once the round's model is trained. A metric
    with `of_batch = True` is called instead as soon as the batch is picked.

    Attributes:
        test: The test texts, with their `y` and the model's outputs.
        test_rows: Each test text's row, with any other fields that the data set has.
        prior: Each class's share of the whole pool.
        labeled_y: The classes of all labelled texts, this round's batch included.
        batch_y: The classes of this round's batch. Empty in round 0.
        pool: For a batch metric, the candidates and the outputs of the model that picked.
        picks: For a batch metric, the batch, as indices into `pool`.
    """

    test: Labeled
    test_rows: Sequence[Mapping[str, Any]]
    prior: Array
    labeled_y: Array
    batch_y: Array
    pool: Pool | None = None
    picks: Sequence[int] = field(default_factory=list)

    def explain(self, texts: Sequence[str], *, explainer: Any = None) -> Highlights:
        """The model's spans for these texts."""
        return explain(texts, self.test._access, explainer)
