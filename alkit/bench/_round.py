"""What a metric sees."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from alkit._contracts.capabilities import Array
from alkit._contracts.kinds import Explainer
from alkit._learning.access import ModelAccess
from alkit._learning.explanation import Highlights, explain
from alkit._learning.outputs import Labeled
from alkit._learning.pool import Pool


@dataclass(frozen=True)
class Round:
    """One round of a benchmark, as a `Metric` sees it.

    Attributes:
        test: The test texts, with their `y` and the model's outputs. Screening has none.
        test_rows: Each test text's row, with any other fields that the data set has.
        prior: Each class's share of the whole pool.
        labeled_y: The true classes of all labelled texts in the order read, this batch included.
        batch_y: The true classes of this round's batch. Empty in round 0.
        pool: For a batch metric, the candidates and the outputs of the model that picked.
        picks: For a batch metric, the batch, as indices into `pool`.
        labeled_targets: In a multi-label task, which refuses the use of `labeled_y` and `batch_y`,
            the true classes of all labelled texts, as a matrix of 1 and 0. Otherwise None.
        batch_targets: The same for this round's batch.
        pool_size: How many texts the whole pool has, labelled or not.
    """

    test: Labeled
    test_rows: Sequence[Mapping[str, Any]]
    prior: Array
    labeled_y: Array
    batch_y: Array
    pool: Pool | None = None
    picks: Sequence[int] = field(default_factory=list)
    labeled_targets: Array | None = None
    batch_targets: Array | None = None
    pool_size: int = 0
    _access: ModelAccess = field(kw_only=True, repr=False)

    def explain(
        self, texts: Sequence[str], *, explainer: str | Explainer | None = None
    ) -> Highlights:
        """Returns a list for each text, with a `Span` for each sentence.

        Args:
            texts: Any strings.
            explainer: A spec or an instance. By default, the model's own.

        Raises:
            AlkitError: The model has no explainer that suits it.
        """
        return explain(texts, self._access, explainer)
