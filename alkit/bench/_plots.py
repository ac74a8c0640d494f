"""The report's learning curves."""

from itertools import cycle
from typing import Any

import numpy as np

from alkit._reports import plots
from alkit._reports.document import Figure
from alkit.bench._results import Comparison
from alkit.bench._statistics import half_interval

_MARKERS = "os^Dv"


def learning_curves(comparison: Comparison, column: str) -> Figure:
    def draw(axes: Any) -> None:
        for arm, color, marker in zip(comparison.arms, cycle(plots.COLORS), cycle(_MARKERS)):
            scores = arm.scores(column, arm.labels)
            if np.isfinite(scores).any():
                mean, half = scores.mean(axis=0), half_interval(scores)
                axes.plot(
                    arm.labels,
                    mean,
                    color=color,
                    marker=marker,
                    ms=4,
                    label=plots.wrapped(arm.name),
                )
                axes.fill_between(
                    arm.labels, mean - half, mean + half, color=color, alpha=0.1, lw=0
                )
        for arm, dashes in zip(comparison.full.values(), cycle(["--", ":", "-."])):
            level = np.mean([run[0]["scores"].get(column) or np.nan for run in arm.runs.values()])
            axes.axhline(
                level, color="#1c2330", linestyle=dashes, lw=1, label=plots.wrapped(arm.name)
            )
        # An interval from two seeds is so wide that it would flatten the curves.
        values = np.concatenate([line.get_ydata() for line in axes.lines])
        low, high = np.nanmin(values), np.nanmax(values)
        margin = 0.15 * (high - low) or 0.05
        axes.set(xlabel="labels", ylabel=column, ylim=(low - margin, high + margin))
        axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))

    return plots.figure(f"{column} by number of labels on {comparison.title}", draw)
