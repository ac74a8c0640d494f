"""What each kind of plugin must have. A plugin need not inherit from its protocol."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol, SupportsFloat, SupportsIndex

from numpy.typing import ArrayLike

from alkit._contracts.capabilities import Dataset, TrainingData
from alkit._contracts.stopping import Snapshot, Verdict

if TYPE_CHECKING:
    from alkit import Outputs, Pool
    from alkit.bench import Round


class Strategy(Protocol):
    """Picks texts. An optional `needs` lists the capabilities that it asks of the model."""

    def query(self, pool: "Pool", n: int, /) -> Iterable[SupportsIndex]:
        """Pick a round's texts.

        Args:
            pool: The candidates, with the model's outputs.
            n: How many to pick, from 1 to `len(pool)`.

        Returns:
            `n` distinct indices into the pool, best first.
        """


class Model(Protocol):
    """Learns classes. Each further capability, such as `Embeddings`, is one more method."""

    def fit(self, data: TrainingData, /) -> object:
        """Train from scratch. alkit calls it once, on a fresh copy, and ignores the result.

        Args:
            data: The labelled texts, the classes and the seed.
        """

    def probabilities(self, texts: list[str], /) -> ArrayLike:
        """Score texts.

        Args:
            texts: At least one text.

        Returns:
            Shape (texts, classes). Each row sums to one.
        """


class Explainer(Protocol):
    """Chooses the sentences to highlight. It may have `needs`, as a strategy may."""

    def explain(self, outputs: "Outputs", /) -> Sequence[Sequence[tuple[int, int, float, bool]]]:
        """Mark the sentences that decide each label.

        Args:
            outputs: The texts, with the model's outputs.

        Returns:
            For each text, a `Span` for each sentence, in order.
        """


class StoppingRule(Protocol):
    """Advises when to stop labelling."""

    def check(self, history: Sequence[Snapshot], /) -> Verdict:
        """Judge the rounds so far.

        Args:
            history: A snapshot of each round, oldest first. It may be empty.

        Returns:
            Whether to stop, and why.
        """


class DataSource(Protocol):
    """Labelled data for a benchmark: the kind "dataset"."""

    def load(self) -> Dataset:
        """Read or fetch the data.

        Returns:
            The training rows, and the test rows if the data has its own.
        """


class Metric(Protocol):
    """Scores a benchmark's round. It may have `needs`, `of_batch` and `lower_is_better`."""

    def measure(
        self, round: "Round", /
    ) -> SupportsFloat | Mapping[str, SupportsFloat | None] | None:
        """Score a round once its model is trained, or with `of_batch`, once its batch is picked.

        Args:
            round: The test texts, the model's outputs and the batch.

        Returns:
            A number, None, or a dict of them, whose keys are added to the metric's name to make
                columns.
        """


class Estimator(Protocol):
    """A scikit-learn pipeline that takes raw text."""

    def get_params(self) -> Any: ...

    def predict(self, texts: Any, /) -> Any: ...


GivenModel = str | Model | Estimator
