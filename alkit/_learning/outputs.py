"""The one place where models are called, and where what they return is checked."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from alkit._contracts.capabilities import (
    METHOD_OF,
    Array,
    DropoutSamples,
    Embeddings,
    Explanations,
    Features,
    GradientLengths,
    Label,
    Probabilities,
    offers,
)
from alkit._contracts.errors import PluginError
from alkit._plugins.needs import in_words
from alkit._plugins.registry import describe

Sentences = list[list[tuple[int, int, float]]]


class ModelAccess:
    """A model as one round sees it: trained at most once, and only if an output needs that."""

    def __init__(
        self,
        untrained: object,
        train: Callable[[], object] | None,
        classes: Sequence[Label],
        *,
        needs: Sequence[type] = (),
        seed: int = 0,
        any_text: str = "text",
    ) -> None:
        self.untrained, self.train, self.classes = untrained, train, tuple(classes)
        self.seed, self.name, self.any_text = seed, describe("model", untrained), any_text
        self.joint = {Probabilities, Embeddings} <= set(needs) and callable(
            getattr(untrained, "probabilities_and_embeddings", None)
        )

    def offers(self, capability: type) -> bool:
        ready = capability is Features or self.train is not None
        return ready and offers(self.untrained, capability)

    def model_for(self, capability: type) -> Any:
        if not self.offers(capability):
            when = " before two classes have labels" if offers(self.untrained, capability) else ""
            raise PluginError(
                f"a plugin asked for {in_words([capability])}, which {self.name} cannot give{when}."
                f" Add alkit.{capability.__name__} to the plugin's needs."
            )
        return self.untrained if capability is Features or self.train is None else self.train()


class Outputs:
    """Texts and a model's outputs for them. Outputs are lazy, read-only and computed once.

    Raises:
        AlkitError: From any output that the model cannot give, or gives in the wrong form.

    Attributes:
        texts: The texts, in the order of every output's rows.
        classes: The classes, in the order of the probabilities' columns.
    """

    def __init__(self, texts: Sequence[str], access: ModelAccess) -> None:
        self.texts = tuple(texts)
        self.classes = access.classes
        self._access = access
        self._memo: dict[tuple[Any, ...], Array] = {}

    def __len__(self) -> int:
        return len(self.texts)

    def offers(self, capability: type) -> bool:
        """Returns whether an output can be had now, for a plugin that can also do without it.

        Args:
            capability: Such as `alkit.Probabilities`.
        """
        return self._access.offers(capability)

    def probabilities(self) -> Array:
        """Returns shape (texts, classes)."""
        return self._get(Probabilities)

    def embeddings(self) -> Array:
        """Returns the trained model's vectors, shape (texts, width)."""
        return self._get(Embeddings)

    def features(self) -> Array:
        """Returns vectors that need no labels, shape (texts, width)."""
        return self._get(Features)

    def dropout_samples(self, passes: int = 10) -> Array:
        """Returns probabilities with dropout on, shape (passes, texts, classes).

        Args:
            passes: How many times to score each text.
        """
        return self._get(DropoutSamples, passes=passes, seed=self._access.seed)

    def gradient_lengths(self, scope: str = "all", squared: bool = True) -> Array:
        """Returns each text's expected gradient length, shape (texts,).

        Args:
            scope: Whose gradient: "all" weights, the "head" or the "words".
            squared: Whether to take the expectation of the squared length.
        """
        return self._get(GradientLengths, scope=scope, squared=squared)

    def explanations(self, **options: Any) -> Sentences:
        """Returns the start, end and score of each sentence of each text.

        Args:
            **options: These go to the model.
        """
        model = self._access.model_for(Explanations)
        given = model.explanations(list(self.texts), **options) if self.texts else []
        return checked_sentences(given, self.texts, self._access.name)

    def _get(self, capability: type, **options: Any) -> Array:
        key = (capability, *options.values())
        if key in self._memo:
            return self._memo[key]
        model = self._access.model_for(capability)
        # Spare models the empty case; any one text shows the width.
        texts = list(self.texts or [self._access.any_text])
        if self._access.joint and capability in (Probabilities, Embeddings):
            both = model.probabilities_and_embeddings(texts)
            for each, output in zip((Probabilities, Embeddings), both, strict=True):
                self._memo[(each,)] = self._checked(each, output, options)
        else:
            output = getattr(model, METHOD_OF[capability])(texts, **options)
            self._memo[key] = self._checked(capability, output, options)
        return self._memo[key]

    def _checked(self, capability: type, output: Any, options: dict[str, Any]) -> Array:
        def fault(problem: str, fix: str = "Fix the model.") -> PluginError:
            words = in_words([capability])
            return PluginError(f"{self._access.name} gave {words} {problem}. {fix}")

        rows = max(1, len(self))
        shapes: dict[Any, tuple[int | None, ...]] = {
            Probabilities: (rows, len(self.classes)),
            DropoutSamples: (options.get("passes"), rows, len(self.classes)),
            GradientLengths: (rows,),
        }
        wanted = shapes.get(capability, (rows, None))
        is_distribution = capability in (Probabilities, DropoutSamples)
        try:
            array = np.asarray(output)
            if array.dtype not in (np.float32, np.float64):
                array = array.astype(np.float32)
        except (TypeError, ValueError, RuntimeError):
            raise fault(f"as {type(output).__name__}, not as a dense array of numbers") from None
        if array.ndim != len(wanted) or any(
            size not in (None, actual) for size, actual in zip(wanted, array.shape, strict=True)
        ):
            columns = ", and each of data.classes a column" if is_distribution else ""
            raise fault(
                f"of shape {array.shape}, not {str(wanted).replace('None', 'width')}",
                f"Give each text a row{columns}.",
            )
        if not np.isfinite(array).all():
            raise fault("with NaN or infinite values")
        if is_distribution and (array.min() < 0 or np.abs(array.sum(-1) - 1).max() > 1e-2):
            raise fault("that are negative or do not sum to one")
        array = array[:, : len(self)] if capability is DropoutSamples else array[: len(self)]
        array.flags.writeable = False
        return array


class Labeled(Outputs):
    """Texts with known classes.

    Attributes:
        y: Each text's class, as an index into `classes`.
    """

    def __init__(self, texts: Sequence[str], y: Sequence[int] | Array, access: ModelAccess) -> None:
        super().__init__(texts, access)
        self.y = np.array(y, dtype=np.int64)
        self.y.flags.writeable = False


def checked_sentences(given: Any, texts: Sequence[str], who: str) -> Sentences:
    try:
        scored = [[(int(s[0]), int(s[1]), float(s[2])) for s in spans] for spans in given]
    except (TypeError, ValueError, IndexError):
        scored = None
    if scored is None or len(scored) != len(texts):
        raise PluginError(f"{who} must give each text a list of (start, end, score). Fix it.")
    for text, spans in zip(texts, scored, strict=True):
        previous_end = 0
        for start, end, score in spans:
            if 0 <= start < previous_end:
                raise PluginError(
                    f"{who} gave the span {(start, end, score)} after one that ends at "
                    f"{previous_end}. Give spans in the text's order, with no overlap."
                )
            if not (0 <= start < end <= len(text) and math.isfinite(score)):
                raise PluginError(
                    f"{who} gave the span {(start, end, score)} for a text of {len(text)} "
                    "characters. Spans must lie inside the text, and have finite scores."
                )
            previous_end = end
    return scored
