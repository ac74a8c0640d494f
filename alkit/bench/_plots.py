"""The report's figures. They use no pyplot, and so leave a notebook's state alone."""

import io
import warnings
from collections.abc import Callable
from itertools import cycle
from textwrap import fill, shorten
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure as Canvas

from alkit.bench._document import Figure
from alkit.bench._results import Comparison
from alkit.bench._statistics import half_interval

# Okabe and Ito's palette, which stays distinct for colour-blind readers.
_COLORS = ("#555555", "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_MARKERS = "os^Dv"
_SETTINGS: Any = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6e9ef",
    "svg.fonttype": "none",
    "svg.hashsalt": "alkit",
    "text.parse_math": False,
}


def learning_curves(comparison: Comparison, column: str) -> Figure:
    def draw(axes: Any) -> None:
        for arm, color, marker in zip(comparison.arms, cycle(_COLORS), cycle(_MARKERS)):
            scores = arm.scores(column, arm.labels)
            if np.isfinite(scores).any():
                mean, half = scores.mean(axis=0), half_interval(scores)
                axes.plot(arm.labels, mean, color=color, marker=marker, ms=4, label=_fit(arm.name))
                axes.fill_between(
                    arm.labels, mean - half, mean + half, color=color, alpha=0.1, lw=0
                )
        for arm, dashes in zip(comparison.full.values(), cycle(["--", ":", "-."])):
            level = np.mean([run[0]["scores"].get(column) or np.nan for run in arm.runs.values()])
            axes.axhline(level, color="#1c2330", linestyle=dashes, lw=1, label=_fit(arm.name))
        # An interval from two seeds is so wide that it would flatten the curves.
        values = np.concatenate([line.get_ydata() for line in axes.lines])
        low, high = np.nanmin(values), np.nanmax(values)
        margin = 0.15 * (high - low) or 0.05
        axes.set(xlabel="labels", ylabel=column, ylim=(low - margin, high + margin))
        axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))

    return _figure(f"{column} by number of labels on {comparison.dataset}", draw)


def box_plots(description: str, axis: str, groups: dict[str, list[float]]) -> Figure:
    def draw(axes: Any) -> None:
        parts = axes.boxplot(
            list(groups.values()),
            tick_labels=[_fit(name, 96 // len(groups)) for name in groups],
            patch_artist=True,
            medianprops={"color": "#1c2330"},
        )
        for box, color in zip(parts["boxes"], cycle(_COLORS)):
            box.set(facecolor=f"{color}55", edgecolor=color)
        axes.set_ylabel(axis)

    return _figure(description, draw)


def _fit(name: str, width: int = 32) -> str:
    return fill(shorten(name, 120), max(width, 8))


def _figure(description: str, draw: Callable[[Any], None]) -> Figure:
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The browser draws the text, in its own fonts.
        canvas = Canvas(figsize=(8.6, 3.9), layout="constrained")
        axes = canvas.subplots()
        axes.grid(axis="y")
        draw(axes)
        canvas.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
    return Figure(description, svg.getvalue())
