"""The active-learning paper's curves and Tables 2 to 4. Run `runtime` on a quiet machine."""

from matplotlib.figure import Figure

from alkit._reports.plots import COLORS
from alkit.bench._plan import FULL_DATA
from alkit.bench._quality_tables import spread
from alkit.bench._statistics import curve_mean, signed_rank_p
from benchmarks.shared.claim import FIGURES, Claim, table
from benchmarks.shared.rounds import by_name, curves, keep, kept, run_suite, suite_parser

CLAIM = Claim(__file__)
SUITES = {"TREC-6": "trec6", "AG News": "ag_news", "Hinglish-TOP": "hinglish"}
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


def measure(options):
    for name in options.suites:
        rounds = run_suite(CLAIM.folder / f"{name}.toml", CLAIM.raw / name, options.workers)
        keep(CLAIM, rounds, name)


def stored_runs():
    """By data set: each strategy's rounds, and the F1 of all labels."""
    runs = {}
    for title, suite in SUITES.items():
        rounds = kept(CLAIM, suite)
        full = rounds.strategy == FULL_DATA
        runs[title] = by_name(rounds[~full], "strategy"), rounds[full].f1.mean()
    return runs


def batch_values(arm, metric):
    """By seed and round. The initial set is no strategy's batch."""
    return arm[arm["round"] > 0].set_index(["seed", "round"])[metric]


def quality_rows(title, arms, full):
    for name, arm in arms.items():
        f1 = curves(arm, "f1")
        areas = ", ".join(f"{area:.3f}" for area in curve_mean(list(f1.columns), f1.to_numpy()))
        yield [title, f"`{name}`", areas, f"{f1.mean().iloc[-1]:.3f}", f"{full:.3f}"]


def batch_rows(title, arms):
    baseline = batch_values(arms["random"], "label_entropy")
    for name, arm in arms.items():
        entropies = batch_values(arm, "label_entropy")
        ours = [
            f"{batch_values(arm, 'diversity').mean():.3f}",
            f"{batch_values(arm, 'representativeness').mean():.3f}",
            spread(entropies, 2),
            f"{curves(arm, 'label_entropy_set').mean().iloc[-1]:.2f}",
        ]
        if theirs := PUBLISHED.get(title, {}).get(name):
            ours = [f"{mine} ({other})" for mine, other in zip(ours, theirs, strict=True)]
        p = signed_rank_p((entropies - baseline).to_numpy())
        yield [title, f"`{name}`", *ours, "" if name == "random" else f"{p:.1g}"]


def runtime_rows():
    """From a suite of its own, since the long ones are shared among busy machines."""
    for name, arm in by_name(kept(CLAIM, "runtime"), "strategy").items():
        yield [f"`{name}`", f"{arm.query_seconds.iloc[-1]:.0f}", PUBLISHED_SECONDS[name]]


def draw(runs, path):
    figure = Figure(figsize=(4.4 * len(runs), 6.6), layout="constrained")
    columns = figure.subplots(2, len(runs), squeeze=False).T
    for (title, (arms, full)), (lines, boxes) in zip(runs.items(), columns, strict=True):
        for (name, arm), color in zip(arms.items(), COLORS, strict=False):
            lines.plot(curves(arm, "f1").mean(), color=color, label=name)
        lines.axhline(full, color="black", linestyle="--", lw=1, label="all labels")
        lines.set(title=title, xlabel="labels", ylabel="macro-F1", ylim=(0, 1))
        entropies = [batch_values(arm, "label_entropy") for arm in arms.values()]
        parts = boxes.boxplot(
            entropies, tick_labels=list(arms), patch_artist=True, medianprops={"color": "black"}
        )
        for box, color in zip(parts["boxes"], COLORS, strict=False):
            box.set(facecolor=f"{color}55", edgecolor=color)
        boxes.set_ylabel("label entropy of a batch")
        for axes in (lines, boxes):
            axes.spines[["top", "right"]].set_visible(False)
    columns[0][0].legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=100)


def tables():
    runs = stored_runs()
    return {
        "quality": table(
            ["Data", "Strategy", "Area, by seed", "Last round", "All labels"],
            [row for title, run in runs.items() for row in quality_rows(title, *run)],
        ),
        "batches": table(
            ["Data", "Strategy", "Diversity", "Representativeness", "∩Q", "∩S", "p"],
            [row for title, (arms, _) in runs.items() for row in batch_rows(title, arms)],
        ),
        "runtime": table(["Strategy", "Seconds", "The paper's"], runtime_rows()),
    }


if __name__ == "__main__":
    CLAIM.main(suite_parser(__doc__, [*SUITES.values(), "runtime"]), measure, tables)
    draw(stored_runs(), FIGURES / "active-learning-paper.png")
