"""Ridge classification on a weighted sum of kernels, with every setting chosen from the labels.

A view is a matrix with a row per text, dense or sparse; its kernel holds the rows' dot products.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, sparse, special

from alkit_plugins._numeric.arrays import Array, squared_lengths

MOST_FOR_KERNEL = 3000  # Above this many rows, no kernel is built.
_PENALTIES = (0.1, 0.5)
_SHARPNESSES = np.geomspace(3, 38, 12, dtype=np.float32)
_USUAL_SHARPNESS = 9
_BALANCE = 0.75  # 1 would weigh all classes equally, which overrates a class with one label.
_UNSEEN = -9
_LEAST_PENALTY = 1e-4  # Copies that weigh a great deal would make the system singular.


class Settings(NamedTuple):
    """`sharpness` turns scores into calibrated logits."""

    mix: Array
    penalty: float
    sharpness: float


def kernel(view: Any) -> Array:
    if not sparse.issparse(view):
        return np.asarray(view @ view.T)
    # A sparse product is slow on the few columns that most rows have, so BLAS gets those.
    dense, rare = common_and_rare(view, share=1 / 25, most=4096)
    return np.asarray(dense @ dense.T + (rare @ rare.T).toarray())


def common_and_rare(view: Any, *, share: float, most: int) -> tuple[Array, Any]:
    """The columns that over this share of the rows have, made dense, and the other columns."""
    frequency = np.bincount(view.indices, minlength=view.shape[1])
    common = np.flatnonzero(frequency > view.shape[0] * share)
    common = common[np.argsort(-frequency[common])[:most]]
    frequency[common] = 0
    return view[:, common].toarray(), view[:, np.flatnonzero(frequency)]


def targets(y: Array, class_count: int) -> Array:
    """One-hot rows, centred over the classes that occur."""
    seen = np.bincount(y, minlength=class_count) > 0
    return np.asarray((y[:, None] == np.arange(class_count)) - seen / seen.sum(), np.float32)


def balanced(y: Array, trust: Array | None = None) -> Array:
    """Row weights that lift small classes, and add up to the total trust."""
    trust = np.ones(len(y)) if trust is None else trust
    weights = trust / np.bincount(y, trust)[y] ** _BALANCE
    return np.asarray(weights * trust.sum() / weights.sum(), np.float32)


def solve(gram: Array, wanted: Array, penalties: Array) -> Array:
    """Each row's coefficients, given each row's penalty."""
    return np.asarray(
        linalg.cho_solve((_factor(gram, penalties), True), wanted, check_finite=False)
    )


def left_out_scores(gram: Array, wanted: Array, penalties: Array) -> Array:
    """What each row would score if it were left out of training, in closed form."""
    factor = _factor(gram, penalties)
    root, _ = linalg.get_lapack_funcs("trtri", [factor])(factor, lower=True, overwrite_c=True)
    times = partial(linalg.get_blas_funcs("trmm", [root, wanted]), 1, root, lower=True)
    coefficients = times(times(wanted), trans_a=True)
    return np.asarray(wanted - coefficients / squared_lengths(root.T)[:, None])


def choose(
    kernels: Array,
    y: Array,
    class_count: int,
    mixes: Array,
    leanings: Array,
    trust: Array | None = None,
) -> Settings:
    """Average the candidate settings, each by how well it predicts left-out labels.

    On few labels an average is steadier than the best one. `leanings` holds each mix's log prior.
    """
    counts = np.bincount(y, minlength=class_count)
    wanted, weights = targets(y, class_count), balanced(y, trust)
    judged = counts[y] > 1  # Nothing can predict the only label of its class.
    evidence, candidates = [], []
    for mix, leaning in zip(mixes, leanings, strict=True):
        gram = np.tensordot(mix, kernels, 1)
        for penalty in _PENALTIES:
            scores = left_out_scores(gram, wanted, penalty / weights)[judged]
            scores[:, counts == 0] = _UNSEEN
            losses = log_losses(scores, y[judged], _SHARPNESSES) @ weights[judged]
            losses += np.log(_SHARPNESSES / _USUAL_SHARPNESS) ** 2
            evidence.append(leaning - losses.min() / 2)
            candidates.append([*mix, np.log(penalty), np.log(_SHARPNESSES[losses.argmin()])])
    *mix, log_penalty, log_sharpness = special.softmax(evidence) @ np.array(candidates)
    return Settings(
        np.array(mix, np.float32), float(np.exp(log_penalty)), float(np.exp(log_sharpness))
    )


def log_losses(scores: Array, y: Array, sharpnesses: Array) -> Array:
    """Each row's cross-entropy at each sharpness, shaped (sharpnesses, rows)."""
    gaps = scores - scores.max(axis=1, keepdims=True)
    totals = [np.exp(sharpness * gaps).sum(axis=1) for sharpness in sharpnesses]
    return np.asarray(np.log(totals) - np.outer(sharpnesses, gaps[np.arange(len(y)), y]))


def _factor(gram: Array, penalties: Array) -> Array:
    """The lower Cholesky factor."""
    system = gram.copy().T  # The same matrix, in the order that LAPACK need not copy again.
    system[np.diag_indices_from(system)] += np.maximum(penalties, _LEAST_PENALTY)
    return np.asarray(linalg.cholesky(system, lower=True, overwrite_a=True, check_finite=False))
