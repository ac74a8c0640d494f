"""The options that every built-in data set has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np
from annotated_types import Ge

from alkit import AlkitError, Dataset
from alkit_plugins.options import Count

Rows = Sequence[Mapping[str, Any]]


@dataclass(kw_only=True)
class Source:
    """
    Attributes:
        train: Keep only this many training rows: a random sample, the same for every seed.
        test: The same for the test rows.
        skip: First leave out the rows that `train=skip` keeps, such as a development sample.
        drop_overlap: Drop test rows whose text is also in the training split.
        imbalance: First thin the training rows, until the largest class is this many times the
            smallest, with the others in a geometric series between.
    """

    train: Count | None = None
    test: Count | None = None
    skip: Annotated[int, Ge(0)] = 0
    drop_overlap: bool = False
    imbalance: Annotated[float, Ge(1)] | None = None

    # A document's folder is its label, and published ids follow the classes.
    hidden: ClassVar[tuple[str, ...]] = ("file", "id")

    def read(self) -> Dataset:
        raise NotImplementedError

    def load(self) -> Dataset:
        data = self.read()
        test = data.test
        if test is None and self.test is not None:
            raise AlkitError(
                f"test={self.test} needs a test split, and this data has none. "
                f"Set test_size = {self.test} in the suite instead."
            )
        rows = _long_tailed(data.train, self.imbalance) if self.imbalance else data.train
        if self.skip and self.skip >= len(rows):
            raise AlkitError(f"skip={self.skip} leaves none of {len(rows)} rows. Lower it.")
        if test is not None and self.drop_overlap:
            known = {_plain(row) for row in data.train}
            test = [row for row in test if _plain(row) not in known]
        train = _sample(rows, self.train, self.skip)
        return Dataset(train, None if test is None else _sample(test, self.test), self.hidden)


def _long_tailed(rows: Rows, ratio: float) -> Rows:
    """The classes keep their order of size, and as many rows as the ratio allows."""
    if any(isinstance(row["label"], list) for row in rows):
        raise AlkitError("imbalance needs one class for each text. Leave it out.")
    members: dict[Any, list[int]] = {}
    for index in np.random.default_rng(1).permutation(len(rows)):
        members.setdefault(rows[index]["label"], []).append(index)
    classes = sorted(members.values(), key=len, reverse=True)
    shares = np.geomspace(1, 1 / ratio, len(classes))
    largest = min(len(each) / share for each, share in zip(classes, shares, strict=True))
    if largest < ratio:
        raise AlkitError(f"imbalance={ratio:g} leaves the smallest class no text. Lower it.")
    kept = [each[: round(largest * share)] for each, share in zip(classes, shares, strict=True)]
    return [rows[index] for index in sorted(np.concatenate(kept))]


def _plain(row: Mapping[str, Any]) -> str:
    return " ".join(row["text"].lower().split())


def _sample(rows: Rows, size: int | None, skip: int = 0) -> Rows:
    order = np.random.default_rng(0).permutation(len(rows))
    return [rows[index] for index in sorted(order[skip:][:size])]
