"""How every built-in model reads the weights of its training texts."""

from dataclasses import replace

import numpy as np

from alkit import AlkitError, TrainingData
from alkit_plugins._numeric.arrays import Array


def weighted(data: TrainingData) -> tuple[TrainingData, Array]:
    """The data without the texts that weigh nothing, and the weight of each that is left."""
    size = len(data.texts)
    if data.sample_weight is None:
        return data, np.ones(size)
    weights = np.asarray(data.sample_weight, np.float64)
    if weights.shape != (size,) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise AlkitError(f"sample_weight needs a number, 0 or more, for each of {size} texts.")
    rows = np.flatnonzero(weights)
    data = replace(
        data, texts=[data.texts[row] for row in rows.tolist()], sample_weight=weights[rows]
    )
    if data.targets is not None:
        return replace(data, targets=data.targets[rows]), weights[rows]
    if data.descriptions is None and len(np.unique(data.y[rows])) < 2:
        raise AlkitError(
            "sample_weight leaves under two classes. Give more texts a weight above 0."
        )
    return replace(data, y=data.y[rows]), weights[rows]
