"""The report's learning curves."""

from typing import Any

import numpy as np

from alkit._reports import plots
from alkit._reports.document import Figure
from alkit.bench._results import Arm, Comparison
from alkit.bench._statistics import half_interval

_MARKERS = "os^Dv"


def style(comparison: Comparison, arm: Arm) -> dict[str, Any]:
    """The strategy sets the colour and the model the dashes. With one strategy, it sets both."""
    by_model = len(comparison.strategies) == 1 and len(comparison.models) > 1
    entries = comparison.models if by_model else comparison.strategies
    at = entries.index(arm.model if by_model else arm.strategy)
    return {
        "color": plots.colors(len(entries))[at],
        "marker": _MARKERS[at % len(_MARKERS)],
        "linestyle": _dashes(comparison, arm),
    }


def learning_curves(comparison: Comparison, column: str) -> Figure:
    def draw(axes: Any) -> None:
        for arm in comparison.arms:
            scores, look = arm.scores(column, arm.labels), style(comparison, arm)
            if np.isfinite(scores).any():
                mean, half = scores.mean(axis=0), half_interval(scores)
                axes.plot(arm.labels, mean, ms=4, label=plots.wrapped(arm.name), **look)
                axes.fill_between(
                    arm.labels, mean - half, mean + half, color=look["color"], alpha=0.1, lw=0
                )
        for arm in comparison.full.values():
            level = np.array([run[0]["scores"].get(column) for run in arm.runs.values()], float)
            dashes, name = _dashes(comparison, arm), plots.wrapped(arm.name)
            axes.axhline(level.mean(), color="#1c2330", linestyle=dashes, lw=1, label=name)
        axes.set(xlabel="labels", ylabel=column)
        axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1), handlelength=3.5)

    return plots.figure(f"{column} by number of labels on {comparison.title}", draw)


def _dashes(comparison: Comparison, arm: Arm) -> Any:
    """Solid, dashed, dotted, and then a dash with ever more dots."""
    at = comparison.models.index(arm.model)
    return ("-", "--", ":")[at] if at < 3 else (0, (5, 1.5, *(1, 1.5) * (at - 2)))
