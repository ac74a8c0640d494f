"""Labels needed: the defaults, their model with random picks, and scikit-activeml.

    python benchmarks/labels_needed.py [--workers N]

It resumes where it stopped, prints the table, and draws the curves for the manual.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from recording import RESULTS, publish

import alkit
from alkit._plugins.files import load_file

HERE = Path(__file__).parent
DATASETS = {
    "TREC-6": "trec6",
    "AG News": "ag_news(train=8000, test=2000)",
    "Banking77": "banking77",
    "Hinglish-TOP": "hinglish_top(test=2000, drop_overlap=True)",
    "Emotion": "tweeteval_emotion",
}
PROTOCOL = {
    "datasets": list(DATASETS.values()),
    "metrics": ["f1"],
    "seeds": range(5),
    "initial_size": 0,
    "batch_size": 50,
    "rounds": 10,
}
SIDES = {
    "alkit": {"models": ["fusion"], "strategies": ["auto", "random"]},
    "peer": {"models": ["peer"], "strategies": ["peer"], "candidates": "all"},
}
METHODS = {"auto": "The defaults", "random": "fusion, random picks", "peer": "scikit-activeml"}
COLORS = {"auto": "#0072B2", "random": "#999999", "peer": "#D55E00"}
OUT = RESULTS / "labels_needed"


def workers_option(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--workers", type=int, default=1)
    return parser.parse_args().workers


def rows_of(suite, out, workers):
    results = alkit.bench.run(suite, out=out, workers=workers)
    if results.failures:
        raise SystemExit("\n".join(f"{cell}: {why}" for cell, why in results.failures.items()))
    return results.rows


def curves_of(rows):
    """By data set and strategy, F1 shaped (seeds, rounds)."""
    runs = defaultdict(lambda: defaultdict(list))
    for row in rows:
        runs[row["dataset"], row["strategy"]][row["seed"]].append(row["f1"])
    return {key: np.array(list(seeds.values())) for key, seeds in runs.items()}


def table(curves):
    rows, leads = [], []
    for name, dataset in DATASETS.items():
        for strategy, method in METHODS.items():
            f1 = curves[dataset, strategy]
            lead = 100 * (f1 - curves[dataset, "peer"]).mean(axis=1)
            figures = [f"{values.mean():.3f}" for values in (f1[:, 1], f1[:, -1], f1)]
            against = "" if strategy == "peer" else f"{lead.mean():+.1f} ± {lead.std(ddof=1):.1f}"
            rows.append([name if strategy == "auto" else "", method, *figures, against])
            leads += [lead.mean()] * (strategy == "auto")
    rows.append(["All five", METHODS["auto"], "", "", "", f"{np.mean(leads):+.1f}"])
    return ["Data", "Method", "100 labels", "500 labels", "50 to 500", "Lead in points"], rows


def draw(curves, path):
    figure = Figure(figsize=(9, 5), layout="constrained")
    *panels, spare = figure.subplots(2, 3).flat
    for axes, (name, dataset) in zip(panels, DATASETS.items(), strict=True):
        for strategy, method in METHODS.items():
            f1, color = curves[dataset, strategy], COLORS[strategy]
            labels = PROTOCOL["batch_size"] * np.arange(1, f1.shape[1] + 1)
            axes.plot(labels, f1.mean(axis=0), color=color, label=method)
            axes.fill_between(labels, f1.min(axis=0), f1.max(axis=0), color=color, alpha=0.15, lw=0)
        axes.set(title=name, xlabel="labels", ylabel="macro-F1")
        axes.spines[["top", "right"]].set_visible(False)
    spare.axis("off")
    spare.legend(*panels[0].get_legend_handles_labels(), loc="center", frameon=False)
    figure.savefig(path, dpi=110)


def main():
    workers = workers_option(__doc__)
    load_file(str(HERE / "peer.py"))
    rows = [row for side in SIDES for row in rows_of(PROTOCOL | SIDES[side], OUT / side, workers)]
    curves = curves_of(rows)
    draw(curves, HERE.parent / "docs" / "labels-needed.png")
    publish("labels_needed", *table(curves))


if __name__ == "__main__":
    main()
