"""Which unlabelled texts a round scores."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alkit._contracts.capabilities import Array
from alkit._contracts.errors import InputError, PluginError
from alkit._contracts.inputs import is_whole

Sampler = Callable[[Array, int, np.random.Generator], Any]
Candidates = int | str | Sampler | None

FIRST_CAP, CAP_PER_LABEL, LARGEST_CAP = 1_000, 20, 20_000


def default_cap(label_count: int) -> int:
    return min(LARGEST_CAP, FIRST_CAP + CAP_PER_LABEL * label_count)


def checked_candidates(candidates: Candidates) -> Candidates:
    counted = is_whole(candidates) and candidates >= 1
    if not (counted or callable(candidates) or candidates in (None, "all", "auto")):
        raise InputError(
            f'candidates cannot be {candidates!r}. Give a number from 1, "all", "auto", '
            "or a function (positions, label_count, rng) that returns some of the positions."
        )
    return candidates


def choose(
    candidates: Candidates, available: Array, label_count: int, n: int, rng: np.random.Generator
) -> Array:
    """At least `n` of `available`, which holds positions in the learner's seeded order."""
    if candidates in (None, "all"):
        return available
    if isinstance(candidates, str):  # A growing prefix, so that cached vectors are reused.
        return available[: max(n, default_cap(label_count))]
    if not callable(candidates):
        return rng.permutation(available)[: max(n, candidates)]
    wanted = np.asarray(list(candidates(available.copy(), label_count, rng)))
    if not np.isin(wanted, available).all():
        raise PluginError("the candidates function must return some of the positions it is given.")
    chosen = np.isin(available, wanted)
    chosen[np.flatnonzero(~chosen)[: max(0, n - chosen.sum())]] = True
    sample: Array = available[chosen]
    return sample
