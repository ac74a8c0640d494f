"""The table of a suite that compares models across data sets."""

import pandas as pd

from benchmarks.shared.claim import table
from benchmarks.shared.datasets import title_of
from benchmarks.shared.rounds import by


def model_table(rounds: pd.DataFrame, metric: str) -> str:
    """Each model's mean on each data set, over all seeds and rounds."""
    datasets = list(by(rounds, "dataset"))
    means = rounds.groupby(["model", "dataset"])[metric].mean()
    rows = [
        [f"`{model}`", *(f"{means[model, dataset]:.3f}" for dataset in datasets)]
        for model in by(rounds, "model")
    ]
    return table(["Model", *map(title_of, datasets)], rows)
