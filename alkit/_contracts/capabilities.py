"""The contracts between alkit and its plugins. Only NumPy arrays cross them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from numpy.typing import NDArray

Array = NDArray[Any]
Label = str | int
GivenClasses = Sequence[Label] | Mapping[Any, str | None]  # Names, or names and descriptions.


@dataclass(frozen=True)
class TrainingData:
    """What a model's `fit` receives.

    Attributes:
        texts: The labelled texts.
        y: Each text's class, as an index into `classes`. At least two classes occur, unless
            there are `descriptions`. In a multi-label task, any use of it is refused.
        classes: Every class, labelled yet or not. Outputs need a column for each.
        seed: The source of all of the model's randomness.
        unlabeled: A seeded sample of at most 1,000 unlabelled texts, or all of them for a model
            with `reads_whole_pool = True`. It may be empty.
        sample_weight: How much each text counts, from 0, or None if all count once. A model
            that never reads it is taken to have no use for weights, and the user is warned.
        descriptions: Each class's description, or None where it has none. Only a model with
            `reads_class_names = True` gets them, and only if the classes were declared. It must
            then learn from any number of labels, even none. Otherwise this is None.
        targets: In a multi-label task, shape (texts, classes): 1 where a text has a class, 0 where
            it lacks it, and NaN where that is unknown. Some class has both a 1 and a 0, unless
            there are `descriptions`. In other tasks this is None.
    """

    texts: Sequence[str]
    y: Array
    classes: Sequence[Label]
    seed: int
    unlabeled: Sequence[str] = ()
    sample_weight: Array | None = None
    descriptions: Sequence[str | None] | None = None
    targets: Array | None = None


@dataclass(frozen=True)
class Dataset:
    """What a data set plugin's `load` returns. A row has `text`, `label` and any other fields.

    Attributes:
        train: The rows of the pool.
        test: The rows to test on. Without them, a benchmark splits `train` by seed.
        hidden: Fields that give a label away, which no strategy may see.
    """

    train: Sequence[Mapping[str, Any]]
    test: Sequence[Mapping[str, Any]] | None = None
    hidden: Sequence[str] = ()


class Probabilities(Protocol):
    """A model that gives class probabilities."""

    def probabilities(self, texts: Sequence[str]) -> Array:
        """Returns shape (texts, classes). Each row sums to one.

        Args:
            texts: At least one text.
        """


class Marginals(Protocol):
    """A multi-label model. It learns from `TrainingData.targets`.

    A text is given each class whose marginal is above 0.5, or above the model's attribute
    `thresholds`, if `fit` sets that to one number for each class.
    """

    def marginals(self, texts: Sequence[str]) -> Array:
        """Returns shape (texts, classes): the probability that a text has each class.

        Args:
            texts: At least one text.
        """


class Logits(Protocol):
    """A model that gives its raw class scores, from before the softmax."""

    def logits(self, texts: Sequence[str]) -> Array:
        """Returns shape (texts, classes). All are finite, also for a class with no label yet.

        Args:
            texts: At least one text.
        """


class Embeddings(Protocol):
    """A model that gives a vector per text, once trained.

    If it also has `probabilities_and_embeddings(texts)`, that is called when both are needed.
    """

    def embeddings(self, texts: Sequence[str]) -> Array:
        """Returns shape (texts, width).

        Args:
            texts: At least one text.
        """


class Features(Protocol):
    """A model that gives a vector per text before any training."""

    def features(self, texts: Sequence[str]) -> Array:
        """Returns shape (texts, width).

        Args:
            texts: At least one text.
        """


class DropoutSamples(Protocol):
    """A model that gives probabilities with dropout on."""

    def dropout_samples(self, texts: Sequence[str], *, passes: int, seed: int) -> Array:
        """Returns shape (passes, texts, classes).

        Args:
            texts: At least one text.
            passes: How many times to score each.
            seed: The source of the dropout's randomness.
        """


class GradientLengths(Protocol):
    """A model that gives each text's expected length of the loss gradient."""

    def gradient_lengths(self, texts: Sequence[str], *, scope: str, squared: bool) -> Array:
        """Returns shape (texts,).

        Args:
            texts: At least one text.
            scope: Whose gradient: "all" weights, the "head" or the "words".
            squared: Whether to take the expectation of the squared length.
        """


class Explanations(Protocol):
    """A model that scores sentences. Its `explainer` attribute names the explainer that suits.

    If the method also takes `label`, an index into the classes, it can explain any one class.
    """

    def explanations(self, texts: Sequence[str]) -> Sequence[Sequence[tuple[int, int, float]]]:
        """Returns the start, end and score of each sentence of each text.

        Args:
            texts: At least one text.
        """


class Saving(Protocol):
    """A model that can be kept on disk, as JSON, npz and safetensors."""

    def save(self, folder: Path) -> None:
        """Write what `fit` learnt.

        Args:
            folder: An empty folder.
        """

    def load(self, folder: Path) -> None:
        """Take the place of `fit` on a new model with the same options.

        Args:
            folder: What `save` wrote.
        """


class Pretrained(Protocol):
    """A model that is one network, and so can be exported."""

    def save_pretrained(self, folder: Path) -> None:
        """Write what the transformers library loads as a sequence classifier and its tokenizer.

        Args:
            folder: An empty folder.
        """


METHOD_OF: dict[Any, str] = {
    Probabilities: "probabilities",
    Marginals: "marginals",
    Logits: "logits",
    Embeddings: "embeddings",
    Features: "features",
    DropoutSamples: "dropout_samples",
    GradientLengths: "gradient_lengths",
    Explanations: "explanations",
    Saving: "save",
}


def method_of(capability: object) -> str | None:
    """None for what is no capability. A user's own is any protocol with one public method."""
    if not (isinstance(capability, type) and Protocol in capability.__bases__):
        return None
    if capability in METHOD_OF:
        return METHOD_OF[capability]
    methods = [n for n in dir(capability) if n[0] != "_" and callable(getattr(capability, n))]
    return methods[0] if len(methods) == 1 else None


def offers(model: object, capability: object) -> bool:
    # Not isinstance: a runtime protocol also matches a method that was set to None.
    return callable(getattr(model, method_of(capability) or "", None))


def lacking(model: object, needs: Iterable[object]) -> list[Any]:
    return [capability for capability in needs if not offers(model, capability)]
