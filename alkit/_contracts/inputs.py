"""Users' texts, labels and positions, turned into plain Python values or refused."""

import unicodedata
from collections.abc import Iterable, Mapping, Sized
from numbers import Integral, Real
from typing import Any, TypeGuard

import numpy as np

from alkit._contracts.capabilities import Array, Label
from alkit._contracts.errors import InputError, suggest

_FOR_SEVERAL = ' For several classes a text, use the task "multi_label".'


def as_texts(texts: Any) -> list[str]:
    """Missing values become blank texts, so that positions keep their meaning."""
    values = as_list(texts, "texts", "a list or one column of strings")
    for position, value in enumerate(values):
        if type(value) is str and value.isascii():
            continue
        if isinstance(value, str):
            values[position] = encodable(value)
        elif is_missing(value):
            values[position] = ""
        else:
            fix = "Give each one's .text." if hasattr(value, "text") else "Convert it with str()."
            kind = type(value).__name__
            raise InputError(f"the text at position {position} is {kind}, not a string. {fix}")
    return values


def encodable(text: str) -> str:
    """Tokenisers and SQLite refuse a lone surrogate. A "?" in its place keeps the offsets."""
    if type(text) is str and text.isascii():
        return text
    mended = text.encode(errors="replace").decode()
    return text if type(text) is str and mended == text else mended  # So as to hold one copy.


def copy_key(text: str) -> str:
    """Texts that look the same but for white space are copies. A blank text's key is empty."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def as_labels(labels: Any, what: str = "labels") -> list[Label]:
    values = as_list(labels, what, "a list of strings or integers")
    return [_as_label(value, what, position) for position, value in enumerate(values)]


def in_order(classes: Iterable[Label]) -> list[Label]:
    return sorted(classes, key=lambda name: (isinstance(name, str), name))


def as_classes(classes: Any) -> list[Label]:
    values = as_labels(list(classes) if isinstance(classes, Mapping) else classes, "classes")
    if len(set(values)) < len(values):
        twice = next(value for value in values if values.count(value) > 1)
        raise InputError(f"classes lists {twice!r} twice. List each class once.")
    if len(values) < 2:
        has = f"only {values[0]!r:.80}" if values else "none"
        raise InputError(
            f"classes needs at least two names, and has {has}. Add more, or leave it out."
        )
    return values


def as_descriptions(classes: Any) -> dict[Label, str]:
    """Of the classes that have one. A plain list of names has none."""
    if not isinstance(classes, Mapping):
        return {}
    described = {}
    for name, given in zip(as_labels(list(classes), "classes"), classes.values(), strict=True):
        if not (isinstance(given, str) or is_missing(given)):
            raise InputError(
                f"the description of the class {name!r} is {type(given).__name__}. "
                "Give a string, or None."
            )
        if isinstance(given, str) and given.strip():
            described[name] = encodable(given.strip())
    return described


def as_weights(weights: Any, size: int) -> Array | None:
    if weights is None:
        return None
    values = as_list(weights, "sample_weight", "a list of numbers")
    if len(values) != size:
        raise InputError(f"got {size} texts and {len(values)} weights. Give one weight for each.")
    for position, value in enumerate(values):
        if not (isinstance(value, Real | np.bool_) and 0 <= float(value) < np.inf):
            raise InputError(
                f"sample_weight holds {value!r} at position {position}. "
                "A weight is a finite number, 0 or more."
            )
    return np.array(values, dtype=np.float64)


def check_paired(items: Sized, labels: Sized, what: str) -> None:
    if len(items) != len(labels):
        raise InputError(
            f"got {len(items)} {what} and {len(labels)} labels. Give one label for each."
        )


def check_known(labels: Iterable[Label], classes: list[Label]) -> None:
    known = set(classes)
    for label in labels:
        if label not in known:
            twins = [name for name in classes if str(name) == str(label)]
            hint = f"Did you mean {twins[0]!r}?" if twins else suggest(label, classes)
            raise InputError(f"the label {label!r} is not one of the classes. {hint}")


def class_array(classes: list[Label]) -> Array:
    """An array that hands labels back as they were given."""
    numeric = all(isinstance(name, int) and abs(name) < 2**63 for name in classes)
    return np.array(classes, dtype=None if numeric else object)


def as_positions(positions: Any, size: int) -> list[int]:
    values = as_list(positions, "positions", "a list of whole numbers")
    for value in values:
        if not is_whole(value) or not 0 <= value < size:
            raise InputError(
                f"{value!r} is not a position in the {size} texts. Count from 0 to {size - 1}."
            )
    return [int(value) for value in values]


def is_whole(value: object) -> TypeGuard[int]:
    return isinstance(value, Integral) and not isinstance(value, bool)


def as_list(values: Any, what: str, wanted: str) -> list[Any]:
    unordered = isinstance(values, set | frozenset) and what != "positions"
    single = isinstance(values, str | bytes | Mapping)
    table = len(getattr(values, "shape", (0,))) != 1
    if unordered or single or table or not isinstance(values, Iterable):
        hint = _FOR_SEVERAL * (table and what == "labels")
        raise InputError(f"{what} must be {wanted}, not {type(values).__name__}.{hint}")
    return list(values.to_pylist() if hasattr(values, "to_pylist") else values)


def _as_label(value: Any, what: str, position: int) -> Label:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, int) or (isinstance(value, str) and value.strip()):
        return value
    if isinstance(value, float) and value.is_integer():  # pandas makes floats of whole numbers.
        return int(value)
    listed = what == "labels" and isinstance(value, list | tuple | set | frozenset | np.ndarray)
    raise InputError(
        f"{what} holds {value!r} at position {position}. "
        f"A label is an integer, or a string that is not blank.{_FOR_SEVERAL * listed}"
    )


def is_missing(value: object) -> bool:
    is_nan = isinstance(value, Real) and value != value
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")
