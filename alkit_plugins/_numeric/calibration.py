"""How much to sharpen `fusion`'s probabilities for people, who read them as chances."""

import numpy as np

from alkit_plugins._numeric.arrays import Array, softmax

# Chosen on held-out training rows of the five benchmark sets, from 25 to 1,000 labels.
_USUAL_SHARPNESS, _HIGHEST_POWER = 18, 1.4
_FULL_PULL_FROM, _FULL_PULL_UNTIL = 50, 300


def power(sharpness: float, labels: int) -> float:
    """The exponent that pulls a sharpness from left-out labels towards the usual one.

    Those labels are few and hard, and what guessing adds is lost on them, so a low sharpness is
    mostly too low and a high one too high. The pull fades as labels come.
    """
    pull = min(1, labels / _FULL_PULL_FROM, _FULL_PULL_UNTIL / max(labels, 1))
    return float(min(_USUAL_SHARPNESS / sharpness, _HIGHEST_POWER) ** pull)


def raised(probabilities: Array, exponent: float) -> Array:
    """Each row still sums to one, and keeps its order."""
    if exponent == 1:
        return probabilities
    return softmax(exponent * np.log(np.maximum(probabilities, np.finfo(np.float32).tiny)))
