"""How every built-in model reads the weights of its training texts."""

from dataclasses import replace

import numpy as np

from alkit import AlkitError, TrainingData
from alkit_plugins._numeric.arrays import Array


def weighted(data: TrainingData) -> tuple[TrainingData, Array]:
    """The data without the texts that weigh nothing, and the weight of each that is left."""
    if data.sample_weight is None:
        return data, np.ones(len(data.y))
    weights = np.asarray(data.sample_weight, np.float64)
    if weights.shape != data.y.shape or not (np.isfinite(weights) & (weights >= 0)).all():
        raise AlkitError(
            f"sample_weight needs a number, 0 or more, for each of {len(data.y)} texts."
        )
    rows = np.flatnonzero(weights)
    if data.descriptions is None and len(np.unique(data.y[rows])) < 2:
        raise AlkitError(
            "sample_weight leaves under two classes. Give more texts a weight above 0."
        )
    texts = [data.texts[row] for row in rows.tolist()]
    return replace(data, texts=texts, y=data.y[rows], sample_weight=weights[rows]), weights[rows]
