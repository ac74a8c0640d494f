"""A multi-label answer, and the forms in which users give such answers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from alkit._contracts import inputs
from alkit._contracts.capabilities import Array, Label
from alkit._contracts.errors import InputError


@dataclass(frozen=True, init=False)
class ClassSet:
    """The classes that a text has, in the order given, though order is no part of equality.

    Attributes:
        present: The text has these.
        unknown: Nobody was asked about these. Every other class is absent.
    """

    present: frozenset[Label]
    unknown: frozenset[Label]
    _order: tuple[Label, ...] = field(compare=False, repr=False)

    def __init__(self, present: Iterable[Label] = (), unknown: Iterable[Label] = ()) -> None:
        order = tuple(dict.fromkeys(present))
        vars(self).update(
            present=frozenset(order), unknown=frozenset(unknown).difference(order), _order=order
        )

    def __iter__(self) -> Iterator[Label]:
        return iter(self._order)


def as_class_sets(given: Any, classes: list[Label] | None) -> list[ClassSet]:
    if (table := as_indicators(given, classes)) is not None:
        matrix, names = table
        return [
            ClassSet(*([names[i] for i in np.flatnonzero(on)] for on in (row == 1, np.isnan(row))))
            for row in matrix
        ]
    rows = given.tolist() if isinstance(given, np.ndarray) else given
    values = inputs.as_list(rows, "labels", "a list with a list of classes for each text")
    return [_as_class_set(value, position, classes) for position, value in enumerate(values)]


def as_indicators(given: Any, classes: list[Label] | None) -> tuple[Array, list[Label]] | None:
    """A matrix of 0, 1 and NaN with the class of each column, or None for lists of classes."""
    if len(getattr(given, "shape", ())) == 2:
        cells = np.asarray(given.toarray() if hasattr(given, "toarray") else given)
        if cells.dtype.kind == "U" or (cells.size and isinstance(cells.flat[0], str)):
            return None
    elif _is_nested_matrix(given, classes):
        cells = np.array(given, dtype=object)
    else:
        return None
    if cells.dtype == object:
        cells = np.where(np.vectorize(inputs.is_missing, [bool])(cells), np.nan, cells)
    if not ((cells == 0) | (cells == 1) | (cells != cells)).all():
        raise InputError(
            "a matrix of labels may hold only 1, 0, and NaN for unknown. "
            "To name the classes, give a list of them for each text."
        )
    headers = list(getattr(given, "columns", ()))
    if headers and all(isinstance(header, str) for header in headers):
        names = inputs.as_labels(headers, "the matrix's header")
    else:
        names = classes or list(range(cells.shape[1]))
    if classes:
        inputs.check_known(names, classes)
    if not len(set(names)) == len(classes or names) == cells.shape[1]:
        raise InputError(
            f"the matrix of labels has {cells.shape[1]} columns for {len(set(classes or names))} "
            "classes. Give each class one column."
        )
    return cells.astype(np.float32), names


def _is_nested_matrix(given: Any, classes: list[Label] | None) -> bool:
    """Rows of 0s and 1s of one length, unless each could just as well name the classes 0 and 1."""
    if not (isinstance(given, Sequence) and len(given)):
        return False
    if not all(isinstance(row, list | tuple | np.ndarray) and len(row) > 1 for row in given):
        return False
    cells = [cell for row in given for cell in row]
    numbers = all(isinstance(c, Real | np.bool_) and (c in (0, 1) or c != c) for c in cells)
    if not numbers or len(set(map(len, given))) > 1:
        return False
    if not all(sorted(row) == [0, 1] for row in given) or not {0, 1} <= set(classes or (0, 1)):
        return True
    return len(classes or (0, 1)) == 2 and len(set(map(tuple, given))) > 1


def _as_class_set(value: Any, position: int, classes: list[Label] | None) -> ClassSet:
    if isinstance(value, ClassSet):
        return value
    if isinstance(value, str) and value not in (classes or ()) and set(value) & set(",;|["):
        raise InputError(
            f"labels holds {value!r} at position {position}. "
            'Give each text a list of classes, such as ["a", "b"].'
        )
    several = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
    try:
        names = inputs.as_labels(list(value) if several else [value])
    except InputError:
        raise InputError(
            f"labels holds {value!r} at position {position}. Give each text a list of classes, "
            "or [] for none. A class is an integer, or a string that is not blank."
        ) from None
    return ClassSet(inputs.in_order(names) if isinstance(value, set | frozenset) else names)
