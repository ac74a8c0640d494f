"""Multinomial logistic regression with millions of weights, in little memory.

The objective and the stopping rule are scikit-learn's. Its L-BFGS keeps 25 float64 copies of the
weights. This one keeps about a dozen in float32.
"""

from collections import deque
from typing import Any

import numpy as np
from scipy.linalg.blas import saxpy
from scipy.special import log_softmax

from alkit_plugins._numeric.arrays import Array

_HISTORY = 5
_MOST_STEPS = 1000
_STEP_LENGTHS = [0.5**halvings for halvings in range(20)]


def solve(rows: Any, y: Array, importance: Array, cost: float, tolerance: float = 1e-4) -> Array:
    """Weights of shape (columns, classes), with no intercept. `rows` is sparse, in float32."""
    shape, own = (rows.shape[1], y.max() + 1), (np.arange(len(y)), y)
    share, penalty = importance / importance.sum(), 1 / (cost * float(importance.sum()))
    columns = rows.T.tocsr()

    def loss_at(logits: Array) -> float:
        return -float(share @ log_softmax(logits, axis=1)[own])

    def gradient_at(weights: Array, logits: Array) -> Array:
        errors = np.exp(log_softmax(logits, axis=1))
        errors[own] -= 1
        errors *= share[:, None]
        gradient: Array = saxpy(weights, (columns @ errors).ravel(), a=penalty)
        return gradient

    weights = np.zeros(shape[0] * shape[1], np.float32)
    logits = np.zeros((len(y), shape[1]), np.float32)
    loss, gradient = loss_at(logits), gradient_at(weights, logits)
    history: deque[tuple[Array, Array, float]] = deque()
    for _ in range(_MOST_STEPS):
        if max(gradient.max(), -gradient.min()) <= tolerance:
            break
        step = _direction(gradient, history)
        if len(history) == _HISTORY:
            history.popleft()
        moved = rows @ step.reshape(shape)
        slope, overlap, square = (float(step @ other) for other in (gradient, weights, step))
        for length in _STEP_LENGTHS:
            new_loss = loss_at(logits + length * moved)
            added_penalty = penalty * length * (overlap + length * square / 2)
            if new_loss + added_penalty - loss <= 1e-4 * length * slope:
                break
        else:
            break  # No gain is left that float32 can show.
        step *= length
        weights += step
        logits += length * moved
        loss, change, gradient = new_loss, gradient, gradient_at(weights, logits)
        np.subtract(gradient, change, out=change)
        if (curvature := float(step @ change)) > 0:
            history.append((step, change, curvature))
    return weights.reshape(shape)


def _direction(gradient: Array, history: deque[tuple[Array, Array, float]]) -> Array:
    """L-BFGS's two loops, in place."""
    direction: Array = -gradient
    if not history:
        return direction / float(np.linalg.norm(gradient))
    amounts = []
    for step, change, curvature in reversed(history):
        amounts.append(float(step @ direction) / curvature)
        saxpy(change, direction, a=-amounts[-1])
    _, change, curvature = history[-1]
    direction *= curvature / float(change @ change)
    for step, change, curvature in history:
        saxpy(step, direction, a=amounts.pop() - float(change @ direction) / curvature)
    return direction
