"""The active-learning paper's figures and Tables 2 to 4, from the stored cells.

python benchmarks/al_paper_tables.py
"""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from recording import finished, name_of, publish

from alkit._reports.plots import COLORS
from alkit.bench._quality_tables import spread
from alkit.bench._statistics import curve_mean, signed_rank_p

DOCS = Path(__file__).resolve().parents[1] / "docs"
FOLDERS = {"TREC-6": "al_trec6", "AG News": "al_ag_news", "Hinglish-TOP": "al_hinglish"}
# Prabhu, Mohamed and Misra's Tables 2 and 3: diversity, representativeness, ∩Q and ∩S.
PUBLISHED = {
    "TREC-6": {
        "random": ("0.28", "0.37", "1.79 ± 0.01", "1.79"),
        "entropy": ("0.25", "0.34", "1.26 ± 0.23", "1.76"),
        "egl": ("0.27", "0.35", "1.75 ± 0.02", "1.79"),
        "dbal": ("0.25", "0.33", "1.38 ± 0.09", "1.75"),
        "coreset": ("0.25", "0.31", "1.64 ± 0.15", "1.77"),
        "dal": ("0.26", "0.35", "1.75 ± 0.02", "1.79"),
    },
    "AG News": {
        "random": ("0.26", "0.43", "1.37 ± 0.01", "1.39"),
        "entropy": ("0.21", "0.37", "0.87 ± 0.43", "1.36"),
        "egl": ("0.24", "0.39", "1.18 ± 0.05", "1.35"),
        "dbal": ("0.23", "0.39", "0.78 ± 0.31", "1.38"),
        "coreset": ("0.24", "0.39", "0.98 ± 0.42", "1.22"),
        "dal": ("0.25", "0.40", "1.33 ± 0.03", "1.38"),
    },
}
# Their Table 4.
PUBLISHED_SECONDS = {
    "random": "under 1",
    "entropy": 84,
    "egl": 484,
    "dbal": 120,
    "coreset": 89,
    "dal": 378,
}


def arms_and_full(folder):
    """Each strategy's arm, and the F1 of all labels."""
    [comparison] = finished(folder).comparisons
    [full] = comparison.full.values()
    arms = {name_of(arm.strategy): arm for arm in comparison.arms}
    return arms, full.scores("f1", full.labels).mean()


def quality_rows(title, arms, full):
    for name, arm in arms.items():
        scores = arm.scores("f1", arm.labels)
        areas = ", ".join(f"{area:.3f}" for area in curve_mean(arm.labels, scores))
        last = scores[:, -1].mean()
        yield [title, f"`{name}`", areas, f"{last:.3f}", f"{full:.3f}"]


def batch_rows(title, arms):
    baseline = arms["random"].batch_values("label_entropy")
    for name, arm in arms.items():
        entropies = arm.batch_values("label_entropy")
        finals = [run[-1]["batch"]["label_entropy_set"] for run in arm.runs.values()]
        ours = [
            f"{np.mean(list(arm.batch_values('diversity').values())):.3f}",
            f"{np.mean(list(arm.batch_values('representativeness').values())):.3f}",
            spread(np.array(list(entropies.values())), 2),
            f"{np.mean(finals):.2f}",
        ]
        if theirs := PUBLISHED.get(title, {}).get(name):
            ours = [f"{mine} ({other})" for mine, other in zip(ours, theirs, strict=True)]
        p = signed_rank_p(np.array([entropies[at] - baseline[at] for at in baseline]))
        yield [title, f"`{name}`", *ours, "" if name == "random" else f"{p:.1g}"]


def runtime_rows():
    """From a suite of its own, since the long ones are shared among busy machines."""
    for row in finished("al_runtime").rows:
        if row["round"]:
            name = name_of(row["strategy"])
            yield [f"`{name}`", f"{row['query_seconds']:.0f}", PUBLISHED_SECONDS[name]]


def draw(runs, path):
    figure = Figure(figsize=(4.4 * len(runs), 6.6), layout="constrained")
    columns = figure.subplots(2, len(runs), squeeze=False).T
    for (title, (arms, full)), (curves, boxes) in zip(runs.items(), columns, strict=True):
        for (name, arm), color in zip(arms.items(), COLORS, strict=False):
            curves.plot(arm.labels, arm.scores("f1", arm.labels).mean(0), color=color, label=name)
        curves.axhline(full, color="black", linestyle="--", lw=1, label="all labels")
        curves.set(title=title, xlabel="labels", ylabel="macro-F1", ylim=(0, 1))
        entropies = [list(arm.batch_values("label_entropy").values()) for arm in arms.values()]
        parts = boxes.boxplot(
            entropies, tick_labels=list(arms), patch_artist=True, medianprops={"color": "black"}
        )
        for box, color in zip(parts["boxes"], COLORS, strict=False):
            box.set(facecolor=f"{color}55", edgecolor=color)
        boxes.set_ylabel("label entropy of a batch")
        for axes in (curves, boxes):
            axes.spines[["top", "right"]].set_visible(False)
    columns[0][0].legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=100)


def main():
    runs = {title: arms_and_full(folder) for title, folder in FOLDERS.items()}
    publish(
        "al_paper_quality",
        ["Data", "Strategy", "Area, by seed", "Last round", "All labels"],
        [row for title, run in runs.items() for row in quality_rows(title, *run)],
    )
    publish(
        "al_paper_batches",
        ["Data", "Strategy", "Diversity", "Representativeness", "∩Q", "∩S", "p"],
        [row for title, (arms, _) in runs.items() for row in batch_rows(title, arms)],
    )
    draw(runs, DOCS / "active-learning-paper.png")
    publish("al_paper_runtime", ["Strategy", "Seconds", "The paper's"], runtime_rows())


if __name__ == "__main__":
    main()
