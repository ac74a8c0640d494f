"""Checking what a model returns."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from alkit._contracts.capabilities import (
    METHOD_OF,
    Array,
    DropoutSamples,
    GradientLengths,
    Logits,
    Marginals,
    Probabilities,
)
from alkit._contracts.errors import PluginError
from alkit._plugins.needs import in_words

Sentences = list[list[tuple[int, int, float]]]


def checked_output(
    capability: type, output: Any, options: Mapping[str, Any], rows: int, classes: int, who: str
) -> Array | tuple[Any, ...]:
    def fault(problem: str, fix: str = "Fix the model.") -> PluginError:
        return PluginError(f"{who} gave {in_words([capability])} {problem}. {fix}")

    if capability not in METHOD_OF:
        own = _as_rows(output)
        if own is None or len(own) != rows:
            form = f"as {type(output).__name__}" if own is None else f"of length {len(own)}"
            raise fault(f"{form} for {rows} texts", "Give an array or a list, a row for each text.")
        if isinstance(own, np.ndarray) and own.dtype.kind == "f" and not np.isfinite(own).all():
            raise fault("with NaN or infinite values")
        return own
    shapes: dict[Any, tuple[int | None, ...]] = {
        Probabilities: (rows, classes),
        Marginals: (rows, classes),
        Logits: (rows, classes),
        DropoutSamples: (options.get("passes"), rows, classes),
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
        by_class = is_distribution or capability in (Logits, Marginals)
        columns = ", and each of data.classes a column" if by_class else ""
        raise fault(
            f"of shape {array.shape}, not {str(wanted).replace('None', 'width')}",
            f"Give each text a row{columns}.",
        )
    if not np.isfinite(array).all():
        raise fault("with NaN or infinite values")
    if is_distribution and (array.min() < 0 or np.abs(array.sum(-1) - 1).max() > 1e-2):
        raise fault("that are negative or do not sum to one")
    if capability is Marginals and ((array < -1e-6) | (array > 1 + 1e-6)).any():
        raise fault("outside 0 to 1")
    return array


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


def _as_rows(output: Any) -> Array | tuple[Any, ...] | None:
    """An array where the rows are numbers of one shape, and otherwise a tuple of them."""
    try:
        array = np.asarray(output)
        if array.ndim and (array.dtype.kind in "biuf" or array is output):
            return array
    except (TypeError, ValueError, RuntimeError):
        pass
    return tuple(output) if isinstance(output, list | tuple) else None
