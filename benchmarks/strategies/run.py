"""Every strategy with `fusion`: the area under its macro-F1 curve, and the CPU time of a round."""

import time
import tomllib

import numpy as np
from scipy import stats
from threadpoolctl import threadpool_limits

import alkit
from alkit.bench._statistics import curve_mean
from alkit.bench._suite import load_suite
from benchmarks.shared.claim import Claim, table
from benchmarks.shared.datasets import title_of
from benchmarks.shared.rounds import by, curves, keep, kept, run_suite, suite_parser

CLAIM = Claim(__file__)
SUITE = CLAIM.folder / "suite.toml"
TIMED_LABELS = 100


def measure(options):
    if "curves" in options.suites:
        keep(CLAIM, run_suite(SUITE, CLAIM.raw / "curves", options.workers))
    if "no_names" in options.suites:
        suite = tomllib.loads(SUITE.read_text("utf-8"))
        many_classes = [name for name in suite["datasets"] if title_of(name) == "Banking77"]
        suite |= {"datasets": many_classes, "models": ["fusion(names=False)"]}
        keep(CLAIM, run_suite(suite, CLAIM.raw / "no_names", options.workers), "no_names")
    if "times" in options.suites:
        suite = load_suite(SUITE)
        with threadpool_limits(1):
            seconds = {dataset: round_seconds(dataset, suite) for dataset in suite.datasets}
        CLAIM.record(cpu_seconds=seconds)


def round_seconds(dataset, suite):
    """Training and picking, from the same labels. A suite's own timings vary with other load."""
    rows = np.random.default_rng(0).permutation(alkit.make("dataset", dataset).load().train)
    texts, labels = ([row[key] for row in rows] for key in ("text", "label"))
    seconds = {}
    # `dal` goes first as well, to fill the caches and load torch's optimiser.
    for strategy in ["dal", *suite.strategies]:
        learner = alkit.Learner(texts, classes=sorted(set(labels)), strategy=strategy)
        learner.teach(range(TIMED_LABELS), labels[:TIMED_LABELS])
        started = time.process_time()
        _ = learner.classifier  # Trains, which some strategies would not.
        learner.query(suite.batch_size)
        seconds[strategy] = round(time.process_time() - started, 3)
    return seconds


def areas(rounds):
    """In points, shaped (data sets, seeds)."""
    each = [curves(arm, "f1") for arm in by(rounds, "dataset").values()]
    return 100 * np.array([curve_mean(list(f1.columns), f1.to_numpy()) for f1 in each])


def half_interval(gains):
    """Welch's 95% interval for the mean of these data sets, each with its own spread over seeds."""
    datasets, seeds = gains.shape
    variances = gains.var(axis=1, ddof=1) / seeds
    freedom = (seeds - 1) * variances.sum() ** 2 / np.square(variances).sum()
    return stats.t.ppf(0.975, freedom) * np.sqrt(variances.sum()) / datasets


def tables():
    rounds, seconds = kept(CLAIM), CLAIM.figures()["cpu_seconds"].values()
    area = {strategy: areas(arm) for strategy, arm in by(rounds, "strategy").items()}
    no_names, rows = by(kept(CLAIM, "no_names"), "strategy"), []
    for strategy in sorted(area, key=lambda name: -area[name].mean()):
        runs = [*area[strategy], *areas(no_names[strategy])]
        *scores, unnamed = (f"{seeds.mean():.1f} ({seeds.std(ddof=1):.1f})" for seeds in runs)
        gains = area[strategy] - area["random"]
        gain = "" if strategy == "random" else f"{gains.mean():+.1f} ± {half_interval(gains):.1f}"
        taken = np.mean([each[strategy] for each in seconds])
        rows.append([f"`{strategy}`", *scores, gain, f"{taken:.1f}", unnamed])
    header = ["Strategy", *map(title_of, by(rounds, "dataset")), "Gain", "Seconds"]
    return {"table": table([*header, "Banking77 without names"], rows)}


if __name__ == "__main__":
    CLAIM.main(suite_parser(__doc__, ["curves", "no_names", "times"]), measure, tables)
