"""Labels needed: the defaults, the same with no names or random picks, and scikit-activeml."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.metrics import f1_score

import alkit
from alkit._plugins.files import load_file
from alkit.bench._split import split
from alkit.bench._suite import load_suite
from benchmarks.shared.claim import FIGURES, Claim, table
from benchmarks.shared.datasets import DATASETS, LABELS_NEEDED
from benchmarks.shared.rounds import curves, keep, kept, run_suite, suite_parser

CLAIM = Claim(__file__)
PEER = {"title": "scikit-activeml", "models": ["peer"], "strategies": ["peer"], "candidates": "all"}
UNNAMED = {"title": "No class names", "models": ["fusion(names=False)"], "strategies": ["auto"]}
SUITES = {"alkit": LABELS_NEEDED, "peer": LABELS_NEEDED | PEER, "unnamed": LABELS_NEEDED | UNNAMED}
NO_LABELS = "no_labels"
METHODS = {
    "auto": "The defaults",
    "unnamed": "The defaults, without names",
    "random": "fusion, random picks",
    "peer": "scikit-activeml",
}
COLORS = {"auto": "#0072B2", "unnamed": "#56B4E9", "random": "#999999", "peer": "#D55E00"}
STARTS_AS = {"auto": "fusion", "random": "fusion", "peer": "peer"}


def with_no_labels():
    """Each model's F1 from the class names and the unlabelled pool, on the suite's own splits."""
    suite = load_suite(LABELS_NEEDED)
    for dataset in DATASETS.values():
        data = alkit.make("dataset", dataset).load()
        for seed in LABELS_NEEDED["seeds"]:
            part = split(data, suite, seed)
            texts = [text for text, _ in part.pool.values()]
            for model in ("fusion", "peer"):
                learner = alkit.Learner(texts, classes=part.classes, model=model, seed=seed)
                predicted = learner.classifier.predict([row["text"] for row in part.test])
                f1 = f1_score([row["label"] for row in part.test], predicted, average="macro")
                yield {"dataset": dataset, "model": model, "seed": seed, "f1": f1}


def measure(options):
    if {"peer", NO_LABELS} & set(options.suites):
        load_file(str(CLAIM.folder / "peer.py"))
    for name in options.suites:
        if name == NO_LABELS:
            keep(CLAIM, pd.DataFrame(with_no_labels()), name)
        else:
            keep(CLAIM, run_suite(SUITES[name], CLAIM.raw / name, options.workers), name)


def stored_curves():
    """By data set and method, F1 shaped (seeds, rounds)."""
    rounds = [kept(CLAIM, name) for name in ("alkit", "peer")]
    rounds.append(kept(CLAIM, "unnamed").assign(strategy="unnamed"))
    arms = pd.concat(rounds).groupby(["dataset", "strategy"])
    return {key: curves(arm, "f1").to_numpy() for key, arm in arms}


def tables():
    scores, rows, leads = stored_curves(), [], {method: [] for method in METHODS}
    starts = kept(CLAIM, NO_LABELS).groupby(["dataset", "model"]).f1.mean()
    for name, dataset in DATASETS.items():
        for method, title in METHODS.items():
            f1, model = scores[dataset, method], STARTS_AS.get(method)
            lead = 100 * (f1 - scores[dataset, "peer"]).mean(axis=1)
            start = f"{starts[dataset, model]:.3f}" if model else ""
            figures = [f"{values.mean():.3f}" for values in (f1[:, 0], f1[:, 1], f1[:, -1], f1)]
            against = "" if method == "peer" else f"{lead.mean():+.1f} ± {lead.std(ddof=1):.1f}"
            rows.append([name if method == "auto" else "", title, start, *figures, against])
            leads[method].append(lead.mean())
    for name, method in (("All five", "auto"), ("", "unnamed")):
        rows.append([name, METHODS[method], *[""] * 5, f"{np.mean(leads[method]):+.1f}"])
    header = ["Data", "Method", "No labels", 50, 100, 500, "50 to 500", "Lead in points"]
    return {"table": table(header, rows)}


def draw(scores, path):
    figure = Figure(figsize=(9, 5), layout="constrained")
    *panels, spare = figure.subplots(2, 3).flat
    for axes, (name, dataset) in zip(panels, DATASETS.items(), strict=True):
        for method, title in METHODS.items():
            f1, color = scores[dataset, method], COLORS[method]
            labels = LABELS_NEEDED["batch_size"] * np.arange(1, f1.shape[1] + 1)
            axes.plot(labels, f1.mean(axis=0), color=color, label=title)
            axes.fill_between(labels, f1.min(axis=0), f1.max(axis=0), color=color, alpha=0.15, lw=0)
        axes.set(title=name, xlabel="labels", ylabel="macro-F1")
        axes.spines[["top", "right"]].set_visible(False)
    spare.axis("off")
    spare.legend(*panels[0].get_legend_handles_labels(), loc="center", frameon=False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    CLAIM.main(suite_parser(__doc__, [NO_LABELS, *SUITES]), measure, tables)
    draw(stored_curves(), FIGURES / "labels-needed.png")
