"""The one place where models are called, and where what they return is checked."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any, Self, SupportsIndex

import numpy as np

from alkit._contracts.capabilities import (
    Array,
    DropoutSamples,
    Embeddings,
    Explanations,
    Features,
    GradientLengths,
    Logits,
    Marginals,
    Probabilities,
    Saving,
    method_of,
)
from alkit._contracts.errors import PluginError
from alkit._contracts.fields import Fields, visible
from alkit._learning.access import ModelAccess
from alkit._learning.validation import Sentences, checked_output, checked_sentences

ReadFields = Callable[[], Sequence[Fields]]
_Key = tuple[type, Hashable]


class Outputs:
    """Texts and a model's outputs for them. Outputs are lazy, read-only and computed once.

    Raises:
        AlkitError: From any output that the model cannot give, or gives in the wrong form.

    Attributes:
        texts: The texts, in the order of every output's rows.
        classes: The classes, in the order of the probabilities' columns.
    """

    def __init__(
        self, texts: Sequence[str], access: ModelAccess, fields: ReadFields | None = None
    ) -> None:
        self.texts = tuple(texts)
        self.classes = access.classes
        self._access, self._read_fields = access, fields
        self._memo: dict[_Key, Any] = {}
        self._whole: tuple[Outputs, Array] | None = None

    @cached_property
    def fields(self) -> tuple[Mapping[str, Any], ...]:
        """Each text's other fields, such as a cost or a group. A label is never among them."""
        rows = self._read_fields() if self._read_fields else [{}] * len(self)
        return tuple(map(visible, rows))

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

    def marginals(self) -> Array:
        """Returns each class's probability in a multi-label task, shape (texts, classes)."""
        return self._get(Marginals)

    def thresholds(self) -> Array:
        """Returns the marginal above which the model gives a text each class, shape (classes,)."""
        access = self._access
        model = access.model_for(Marginals)
        return np.array(access.task.fitted_to(model, len(self.classes), access.name).thresholds)

    def logits(self) -> Array:
        """Returns the raw class scores, from before the softmax, shape (texts, classes)."""
        return self._get(Logits)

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
        if self._access.explained is not None:
            options = {"label": self._access.explained} | options
        given = model.explanations(list(self.texts), **options) if self.texts else []
        return checked_sentences(given, self.texts, self._access.name)

    def output(self, capability: type, /, **options: Any) -> Any:
        """Returns a row for each text: an array if they are numbers of one shape, or else a tuple.

        Args:
            capability: Any `Protocol` with one method of texts, which the plugin lists in `needs`.
            **options: These go to that method of the trained model.
        """
        if method_of(capability) is None or capability is Saving:
            raise PluginError(
                f"a plugin asked for the output {capability!r}. "
                "Give a typing.Protocol with exactly one method, which takes texts."
            )
        if capability in (DropoutSamples, GradientLengths, Explanations):  # These have defaults.
            return getattr(self, str(method_of(capability)))(**options)
        return self._get(capability, **options)

    def subset(self, indices: Iterable[SupportsIndex]) -> Self:
        """Returns the same for some of the texts, so that an output is computed for them alone.

        What is already computed here is reused. Row `i` of the subset is row `indices[i]` here.

        Args:
            indices: Which texts, in the order wanted, or a mask with a boolean for each text.
        """
        rows, part = _as_rows(indices, len(self)), copy(self)
        part._narrow(self, rows)  # noqa: SLF001
        return part

    def _narrow(self, whole: Self, rows: Array) -> None:
        self.texts = tuple(whole.texts[row] for row in rows)
        self._read_fields = lambda: [whole.fields[row] for row in rows]
        self._memo, self._whole = {}, (whole, rows)
        vars(self).pop("fields", None)

    def _known(self, key: _Key) -> Any:
        if key not in self._memo and self._whole:
            whole, rows = self._whole
            if (output := whole._known(key)) is not None:  # noqa: SLF001
                self._memo[key] = _rows_of(key[0], output, rows)
        return self._memo.get(key)

    def _get(self, capability: type, /, **options: Any) -> Array:
        access, key = self._access, (capability, _frozen(options))
        if self._known(key) is None:
            model = access.model_for(capability)
            # Spare models the empty case; any one text shows the width.
            texts = list(self.texts or [access.any_text])
            rows, joint = len(texts), (Probabilities, Embeddings)
            given: dict[Any, Any]
            if access.joint and capability in joint:
                given = dict(zip(joint, model.probabilities_and_embeddings(texts), strict=True))
            else:
                given = {capability: getattr(model, str(method_of(capability)))(texts, **options)}
            for each, raw in given.items():
                output = checked_output(each, raw, options, rows, len(self.classes), access.name)
                self._memo[each, key[1]] = _rows_of(each, output, slice(len(self)))
        known: Array = self._memo[key]
        return known


class Labeled(Outputs):
    """Texts with known classes.

    Attributes:
        y: Each text's class, as an index into `classes`. A multi-label task refuses its use.
        targets: In a multi-label task, as `TrainingData.targets`. Otherwise None.
        batches: Which batch brought each text, from 0.
    """

    def __init__(
        self,
        texts: Sequence[str],
        y: Sequence[int] | Array,
        access: ModelAccess,
        batches: Sequence[int] | Array | None = None,
        fields: ReadFields | None = None,
    ) -> None:
        super().__init__(texts, access, fields)
        self._set_answers(np.array(y, dtype=np.int64 if np.ndim(y) == 1 else np.float32))
        given = np.zeros(len(self)) if batches is None else batches
        self.batches = _read_only(np.array(given, dtype=np.int64))

    def _narrow(self, whole: Self, rows: Array) -> None:
        super()._narrow(whole, rows)
        self._set_answers(answers_of(whole)[rows])
        self.batches = _read_only(whole.batches[rows])

    def _set_answers(self, answers: Array) -> None:
        self.y, self.targets = self._access.task.for_plugins(_read_only(answers))


def answers_of(labeled: Labeled) -> Array:
    """As `Task.targets` gave them."""
    return labeled.y if labeled.targets is None else labeled.targets


def _as_rows(indices: Any, size: int) -> Array:
    rows = np.array(list(indices) if isinstance(indices, Iterable) else None)
    if rows.dtype == bool and rows.shape == (size,):
        return np.flatnonzero(rows)
    whole = rows.ndim == 1 and (rows.dtype.kind in "iu" or not rows.size)
    if not (whole and ((rows >= 0) & (rows < size)).all()):
        raise PluginError(
            f"a plugin gave subset something other than indices into its {size} texts. "
            f"Give a flat list of whole numbers from 0 to {size - 1}."
        )
    return rows.astype(np.int64)


def _rows_of(capability: type, output: Any, rows: Array | slice) -> Any:
    if isinstance(output, tuple):
        return tuple(output[row] for row in np.arange(len(output))[rows])
    return _read_only(output[:, rows] if capability is DropoutSamples else output[rows])


def _read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


def _frozen(option: Any) -> Hashable:
    """An option's present value as a key, since the caller may go on to change a list."""
    if isinstance(option, Mapping):
        return frozenset((name, _frozen(value)) for name, value in option.items())
    if isinstance(option, list | tuple):
        return tuple(map(_frozen, option))
    if isinstance(option, np.ndarray):
        return option.shape, option.dtype.str, option.tobytes()
    return (type(option), option) if isinstance(option, Hashable) else object()
