"""Labels needed: the defaults, their model with random picks, and scikit-activeml."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from alkit._plugins.files import load_file
from benchmarks.shared.claim import FIGURES, Claim, table
from benchmarks.shared.datasets import DATASETS, LABELS_NEEDED
from benchmarks.shared.rounds import curves, keep, kept, run_suite, suite_parser

CLAIM = Claim(__file__)
PEER = {"title": "scikit-activeml", "models": ["peer"], "strategies": ["peer"], "candidates": "all"}
SUITES = {"alkit": LABELS_NEEDED, "peer": LABELS_NEEDED | PEER}
METHODS = {"auto": "The defaults", "random": "fusion, random picks", "peer": "scikit-activeml"}
COLORS = {"auto": "#0072B2", "random": "#999999", "peer": "#D55E00"}


def measure(options):
    if "peer" in options.suites:
        load_file(str(CLAIM.folder / "peer.py"))
    for name in options.suites:
        keep(CLAIM, run_suite(SUITES[name], CLAIM.raw / name, options.workers), name)


def stored_curves():
    """By data set and strategy, F1 shaped (seeds, rounds)."""
    arms = pd.concat(kept(CLAIM, name) for name in SUITES).groupby(["dataset", "strategy"])
    return {key: curves(arm, "f1").to_numpy() for key, arm in arms}


def tables():
    scores, rows, leads = stored_curves(), [], []
    for name, dataset in DATASETS.items():
        for strategy, method in METHODS.items():
            f1 = scores[dataset, strategy]
            lead = 100 * (f1 - scores[dataset, "peer"]).mean(axis=1)
            figures = [f"{values.mean():.3f}" for values in (f1[:, 1], f1[:, -1], f1)]
            against = "" if strategy == "peer" else f"{lead.mean():+.1f} ± {lead.std(ddof=1):.1f}"
            rows.append([name if strategy == "auto" else "", method, *figures, against])
            leads += [lead.mean()] * (strategy == "auto")
    rows.append(["All five", METHODS["auto"], "", "", "", f"{np.mean(leads):+.1f}"])
    header = ["Data", "Method", "100 labels", "500 labels", "50 to 500", "Lead in points"]
    return {"table": table(header, rows)}


def draw(scores, path):
    figure = Figure(figsize=(9, 5), layout="constrained")
    *panels, spare = figure.subplots(2, 3).flat
    for axes, (name, dataset) in zip(panels, DATASETS.items(), strict=True):
        for strategy, method in METHODS.items():
            f1, color = scores[dataset, strategy], COLORS[strategy]
            labels = LABELS_NEEDED["batch_size"] * np.arange(1, f1.shape[1] + 1)
            axes.plot(labels, f1.mean(axis=0), color=color, label=method)
            axes.fill_between(labels, f1.min(axis=0), f1.max(axis=0), color=color, alpha=0.15, lw=0)
        axes.set(title=name, xlabel="labels", ylabel="macro-F1")
        axes.spines[["top", "right"]].set_visible(False)
    spare.axis("off")
    spare.legend(*panels[0].get_legend_handles_labels(), loc="center", frameon=False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    CLAIM.main(suite_parser(__doc__, list(SUITES)), measure, tables)
    draw(stored_curves(), FIGURES / "labels-needed.png")
