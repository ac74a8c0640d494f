"""The confidence from which the audit shows that predictions are 95% right.

Going down the audit by confidence, a threshold passes once enough texts are right for the errors
so far. The hardest model to refuse is one that errs at 5% at every confidence. So how many are
enough is set for all thresholds at once: such a model passes anywhere in at most 5% of audits.
"""

import math
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np

from alkit._contracts.capabilities import Array

ERROR_RATE, RISK = 0.05, 0.05
FEWEST = math.ceil(math.log(RISK, 1 - ERROR_RATE))
_LARGEST_FORECAST = 2_000
# The audits that get a threshold tend to have more confident texts than the pool has. With equal
# tails, the share's interval covers as little as 91% of the time.
_LOWER_TAIL, _UPPER_TAIL = 0.005, 0.025
# A threshold with another count of errors has to pass as the next higher one.
_ERROR_COUNTS = np.unique(np.r_[:20, np.geomspace(20, 1e5, 90).astype(int)])


def automation(confidence: Array, right: Array, known: Array) -> dict[str, Any]:
    """Each array has an entry for every audit text. One that is not `known` counts as wrong."""
    levels, reached, hits = _by_level(confidence, right & known)
    passing = np.flatnonzero(_passes(hits, reached - hits, len(right)))
    found = {"threshold": None, "share": None, "more_answers": None, "at_best": False}
    if not len(passing) and known.sum() < FEWEST:
        return found | {"more_answers": _fewest_more(confidence, right, known), "at_best": True}
    if not len(passing):
        return found | {"more_answers": _more_answers(confidence, right, known)}
    above = int(reached[last := passing[-1]])
    return found | {
        "threshold": 0.0 if above == len(right) else float(levels[last]),
        "share": _share(above, len(right)),
    }


def _share(above: int, size: int) -> dict[str, float]:
    """With an exact binomial interval. A threshold of 0 is reached by every text."""
    from scipy.special import betaincinv

    if above == size:
        return {"estimate": 1.0, "low": 1.0, "high": 1.0}
    return {
        "estimate": above / size,
        "low": float(betaincinv(above, size - above + 1, _LOWER_TAIL)),
        "high": float(betaincinv(above + 1, size - above, 1 - _UPPER_TAIL)),
    }


def _by_level(confidence: Array, right: Array) -> tuple[Array, Array, Array]:
    """Each confidence from the highest, how many texts reach it, and how many are right."""
    levels, at = np.unique(-confidence, return_inverse=True)
    return -levels, np.bincount(at).cumsum(), np.bincount(at, right).cumsum()


def _passes(right: Array, wrong: Array, size: int) -> Array:
    errors, needed = checkpoints(size)
    return np.asarray(right >= np.append(needed - errors, np.inf)[np.searchsorted(errors, wrong)])


def _fewest_more(confidence: Array, right: Array, known: Array) -> int:
    """How many it would take if all were right and confident. So few answers forecast nothing."""
    size = int(known.sum())
    _, reached, hits = _by_level(confidence[known], right[known])
    hits, wrong = np.r_[0, hits], np.r_[0, reached - hits]
    amounts = count(max(len(known), FEWEST) - size)
    return next(more for more in amounts if _passes(hits + more, wrong, size + more).any())


def _more_answers(confidence: Array, right: Array, known: Array) -> int | None:
    """How many it would take if they were like those so far. None if no likely number would do."""
    size = int(known.sum())
    _, reached, hits = _by_level(confidence[known], right[known])
    if _passes(hits, reached - hits, len(known)).any():
        return len(known) - size
    # The best stretch of a small audit is lucky, so each is taken to have had half an error more.
    wrong = reached - hits + 0.5
    totals = 50 * np.unique(np.geomspace(2, _LARGEST_FORECAST / 50, 20).round()).astype(int)
    for total in totals[totals > len(known)].tolist():
        if _passes(hits * total / size, wrong * total / size, total).any():
            return int(total - size)
    return None


@lru_cache(maxsize=64)
def checkpoints(size: int) -> tuple[Array, Array]:
    """Counts of errors, and among how many texts each may be, in an audit of this size."""
    from scipy.special import bdtrin

    errors = _ERROR_COUNTS[: np.searchsorted(_ERROR_COUNTS, ERROR_RATE * size)]

    def at_level(level: float) -> tuple[Array, Array]:
        needed = np.ceil(bdtrin(errors, level, ERROR_RATE)).astype(int)
        return errors[needed <= size], needed[needed <= size]

    safe, unsafe = RISK / max(1, len(errors)), RISK
    for _ in range(8):
        level = math.sqrt(safe * unsafe)
        safe, unsafe = (level, unsafe) if _luck(*at_level(level)) <= RISK else (safe, level)
    return at_level(safe)


def _luck(errors: Array, needed: Array) -> float:
    """The chance that errors at exactly the allowed rate pass at some checkpoint."""
    from scipy.special import bdtr

    # The chance of each count of errors so far, with no checkpoint passed.
    counts, passed = np.arange(errors.max(initial=0) + 1), 0.0
    chances = (counts == 0).astype(float)
    for allowed, step in zip(errors, np.diff(needed, prepend=0), strict=True):
        more = np.diff(bdtr(counts[: step + 1], step, ERROR_RATE), prepend=0)
        chances = np.convolve(chances, np.trim_zeros(more, "b"))[: len(counts)]
        passed += chances[: allowed + 1].sum()
        chances[: allowed + 1] = 0
    return float(passed)
