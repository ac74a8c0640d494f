"""What each kind of plugin must have. A plugin need not inherit from its protocol."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, SupportsFloat, SupportsIndex

from numpy.typing import ArrayLike

from alkit._contracts.capabilities import Dataset, Label, Marginals, TrainingData
from alkit._contracts.stopping import Snapshot, Verdict

if TYPE_CHECKING:
    from numpy.random import Generator

    from alkit import Outputs, Pool
    from alkit.bench import Round


class Strategy(Protocol):
    """Picks texts. An optional `needs` lists the capabilities that it asks of the model.

    One that is named by a spec is built anew for each round, so it can keep no state. Earlier
    rounds are in `pool.labeled.batches`. With `needs_labels = False` it is also shown a model that
    can predict before two classes have labels, so `pool.labeled` may then be empty.

    In a multi-label task, `multi_label_needs` takes the place of `needs` if it has both.
    """

    def query(self, pool: "Pool", n: int, /) -> Iterable[SupportsIndex]:
        """Returns `n` distinct indices into the pool, best first.

        Args:
            pool: The candidates, with the model's outputs.
            n: How many to pick, from 1 to `len(pool)`.
        """


class Model(Protocol):
    """Learns classes. Each further capability, such as `Embeddings`, is one more method.

    With `reads_class_names = True` it gets `TrainingData.descriptions`, and needs no labels.
    A multi-label model has `Marginals`, beside `probabilities` or in its place.
    """

    def fit(self, data: TrainingData, /) -> object:
        """Train a fresh copy from scratch. What it returns is ignored.

        Args:
            data: The labelled texts, the classes and the seed.
        """

    def probabilities(self, texts: list[str], /) -> ArrayLike:
        """Returns shape (texts, classes). Each row sums to one.

        Args:
            texts: At least one text.
        """


class Explainer(Protocol):
    """Chooses the sentences to highlight. It may have `needs`, as a strategy may."""

    def explain(self, outputs: "Outputs", /) -> Sequence[Sequence[tuple[int, int, float, bool]]]:
        """Returns a list for each text, with a `Span` for each sentence, in order.

        Args:
            outputs: The texts, with the model's outputs.
        """


class StoppingRule(Protocol):
    """Advises when to stop labelling.

    A project holds back a verdict to stop while a class has too few labels to be judged, or added
    texts are not measured yet. A rule with `is_budget = True` limits only the effort, and makes no
    claim about the model, so it is never held back.
    """

    def check(self, history: Sequence[Snapshot], /) -> Verdict:
        """Returns whether to stop, and why.

        Args:
            history: A snapshot of each round, oldest first. It may be empty.
        """


class DataSource(Protocol):
    """Labelled data for a benchmark: the kind "dataset". An optional `task` names its task."""

    def load(self) -> Dataset:
        """Returns the training rows, and the test rows if the data has its own."""


class Metric(Protocol):
    """Scores a round. It may have `needs`, `of_batch`, `of_run` and `lower_is_better`."""

    def measure(
        self, round: "Round", /
    ) -> SupportsFloat | Mapping[str, SupportsFloat | None] | None:
        """Returns a number, None, or a dict of them, whose keys extend the metric's column name.

        Args:
            round: The round once its model is trained, or with `of_batch`, once it is picked.
        """


class Oracle(Protocol):
    """Stands in for the person who labels, in a benchmark."""

    def answer(
        self, row: Mapping[str, Any], classes: Sequence[Label], rng: "Generator", /
    ) -> Label | Sequence[Label]:
        """Returns the class that the model is taught: a list of them, if the `label` is one.

        Args:
            row: The `text`, its true `label`, and the other fields that a strategy may see.
            classes: All classes.
            rng: Keyed by the text and the seed, so that every strategy gets the same answer.
        """


class Encoder(Protocol):
    """Turns texts into vectors for `fusion`, as a sentence-transformers model does.

    With an optional `cache_key`, a string, it vouches that its vectors change only if that does.
    """

    def encode(self, texts: list[str], /) -> ArrayLike:
        """Returns shape (texts, width). Only a vector's direction counts.

        Args:
            texts: At least one text, whole and as it was given.
        """


class Exporter(Protocol):
    """Writes a trained model in a form that runs without alkit. Its `needs` say of which models.

    With `multi_label = True` it takes multi-label models too. An optional `requires` names the
    packages that the folder's user must install.
    """

    def export(
        self,
        model: Any,
        folder: Path,
        classes: Sequence[Label],
        thresholds: Sequence[float] | None,
        /,
    ) -> None:
        """Write the model, and a predict.py with `probabilities(texts)` and `predict(texts)`.

        Args:
            model: The trained model, or its student.
            folder: An empty folder. alkit adds README.md and card.json, and then moves it.
            classes: In the order of the model's outputs.
            thresholds: For a multi-label model, the probability above which each class is given.
        """


class Labeler(Protocol):
    """Gives machine labels: a language model, keyword rules or another classifier.

    If `label` has a keyword `task`, that gets the task's name. These attributes are optional:
    `name`, under which its labels are kept; `batch_size`, the most texts for one call; `parallel`,
    how many calls may run at once; `tokens` and `no_label`, its running counts of the tokens used
    and, by reason, of the texts that it gave no label; and `fingerprint`, a string that changes
    with whatever shapes its answers. By default that is its class's code and its options.
    """

    def label(self, texts: list[str], classes: dict[Any, str | None], /) -> Iterable[Any]:
        """Returns a class or None for each text. In a multi-label task, a list of classes or None.

        Args:
            texts: At least one text.
            classes: Each class's name, with its description or None.
        """


class Estimator(Protocol):
    """A scikit-learn pipeline that takes raw text."""

    def get_params(self) -> Any: ...

    def predict(self, texts: Any, /) -> Any: ...


class MultiLabelModel(Marginals, Protocol):
    def fit(self, data: TrainingData, /) -> object: ...


GivenModel = str | Model | MultiLabelModel | Estimator
