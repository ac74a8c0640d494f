"""Figures for reports. They use no pyplot, and so leave a notebook's state alone."""

import io
import warnings
from collections.abc import Callable
from itertools import cycle
from textwrap import fill, shorten
from typing import Any

import matplotlib
from matplotlib.colors import to_hex
from matplotlib.figure import Figure as Canvas

from alkit._reports import maths
from alkit._reports.document import Figure

# Okabe and Ito's palette, which stays distinct for colour-blind readers.
COLORS = ("#555555", "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_MORE_COLORS = ("#882255", "#999933", "#332288", "#44AA99", "#117733")  # Paul Tol's.
_SETTINGS: Any = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6e9ef",
    "pdf.fonttype": 42,  # Many publishers refuse the default, Type 3.
    "svg.fonttype": "none",
    "svg.hashsalt": "alkit",
    "text.parse_math": False,
}


def colors(count: int) -> list[str]:
    """As many different colours."""
    if count <= len(COLORS + _MORE_COLORS):
        return list((COLORS + _MORE_COLORS)[:count])
    return [to_hex(matplotlib.colormaps["turbo"](at / (count - 1))) for at in range(count)]


def box_plots(
    description: str, axis: str, groups: dict[str, list[float]], shades: list[str]
) -> Figure:
    def draw(axes: Any) -> None:
        parts = axes.boxplot(
            list(groups.values()),
            tick_labels=[wrapped(name, 96 // len(groups)) for name in groups],
            patch_artist=True,
            medianprops={"color": "#1c2330"},
        )
        for box, color in zip(parts["boxes"], shades, strict=True):
            box.set(facecolor=f"{color}55", edgecolor=color)
        axes.set_ylabel(axis)

    return figure(description, draw)


def paired_box_plots(
    description: str, axis: str, names: list[str], groups: dict[str, list[list[float]]]
) -> Figure:
    """Above each name, a box for each group."""

    def draw(axes: Any) -> None:
        width = 0.8 / len(groups)
        for at, (group, color) in enumerate(zip(groups, cycle(COLORS[1:]))):
            axes.boxplot(
                groups[group],
                positions=[n - 0.4 + (at + 0.5) * width for n in range(len(names))],
                widths=0.85 * width,
                label=group,
                patch_artist=True,
                boxprops={"facecolor": f"{color}55", "edgecolor": color},
                medianprops={"color": "#1c2330"},
            )
        axes.set_xticks(range(len(names)), names)
        axes.set_ylabel(axis)
        axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))

    return figure(description, draw)


def wrapped(name: str, width: int = 32) -> str:
    return fill(shorten(maths.readable(name, maths.formulas_in([name])), 120), max(width, 8))


def figure(description: str, draw: Callable[[Any], None]) -> Figure:
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The browser draws the text, in its own fonts.
        canvas = Canvas(figsize=(8.6, 3.9), layout="constrained")
        axes = canvas.subplots()
        axes.grid(axis="y")
        draw(axes)
        canvas.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
        canvas.set_layout_engine("none")  # Laying it out takes most of the time.
        canvas.savefig(pdf := io.BytesIO(), format="pdf", metadata={"CreationDate": None})
    return Figure(description, svg.getvalue(), pdf.getvalue())
