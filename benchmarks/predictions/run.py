"""Can the default model's probabilities, its flag and the audit's threshold be trusted?

A learner with the defaults picks 300 training rows, and predicts the test split. The threshold is
then chosen on random audits of those predictions, and judged on all of them.
"""

from argparse import Namespace
from functools import cache
from typing import Any

import numpy as np

import alkit
from alkit._project.training.automation import automation
from benchmarks.shared.claim import Claim, parser_for, table
from benchmarks.shared.datasets import DATASETS
from benchmarks.shared.fine_tuning import split_of

CLAIM = Claim(__file__)
SEEDS, LABELS, BATCH, BINS, OTHER_TEXTS, AUDITS = 3, 300, 50, 15, 100, 100
AUDIT_SIZES = (100, 200, 400, 1_000)
PEOPLE = {
    "answered": "All answered",
    "skipped": "Half of the errors skipped",
    "half": "A random half answered",
}
split = cache(split_of)


def calibration_error(probabilities: Any, y: Any) -> float:
    confidence, right = probabilities.max(axis=1), probabilities.argmax(axis=1) == y
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, right - confidence)).sum() / len(y))


def audits(confidence: Any, right: Any, size: int, person: str, seed: int) -> dict[str, Any]:
    rng, runs = np.random.default_rng([seed, size]), []
    for _ in range(AUDITS):
        at, coin = rng.integers(len(right), size=size), rng.random(size) < 0.5
        known = {"answered": at >= 0, "skipped": right[at] | coin, "half": coin}[person]
        found, run = automation(confidence[at], right[at], known), {"audits": 1}
        if found["threshold"] is not None:
            above = confidence >= found["threshold"]
            run |= {"given": 1, "too_low": right[above].mean() < 0.95, "share": above.mean()}
        elif found["more_answers"]:
            at = np.r_[
                at, rng.integers(len(right), size=max(0, found["more_answers"] - sum(~known)))
            ]
            later = automation(confidence[at], right[at], at >= 0)
            run |= {"forecasts": 1, "sufficed": later["threshold"] is not None}
        runs.append(run)
    return totals(runs)


def totals(runs: list[dict[str, Any]]) -> dict[str, float]:
    keys = dict.fromkeys(key for run in runs for key in run)
    return {key: round(float(sum(run.get(key, 0) for run in runs)), 3) for key in keys}


def run(title: str, seed: int) -> tuple[dict[str, float], Any, Any]:
    data = split(DATASETS[title], seed)
    texts, labels = zip(*data.pool.values(), strict=True)
    learner, picked = alkit.Learner(texts, classes=(classes := sorted(set(labels))), seed=seed), []
    while len(picked) < LABELS:
        picked += (picks := learner.query(BATCH))
        learner.teach(picks, [labels[at] for at in picks])
    test = np.array([row["text"] for row in data.test], object)
    y = np.array([classes.index(row["label"]) for row in data.test])
    classifier = learner.classifier
    plain = classifier.model_.probabilities(test.tolist())
    probabilities = classifier.model_.calibrated(plain)
    others = [
        row["text"]
        for name, dataset in DATASETS.items()
        for row in split(dataset, seed).test[:OTHER_TEXTS]
        if name != title
    ]
    gone = classes[seed::4]
    kept = [(texts[at], labels[at]) for at in picked if labels[at] not in gone]
    without = alkit.Classifier(seed=seed).fit(*zip(*kept, strict=True))
    figures = {
        "before": calibration_error(plain, y),
        "after": calibration_error(probabilities, y),
        "same_set": classifier.unfamiliar(test).mean(),
        "other_sets": classifier.unfamiliar(others).mean(),
        "unseen_classes": without.unfamiliar(test[y % 4 == seed % 4]).mean(),
    }
    confidence, right = probabilities.max(axis=1).round(4), probabilities.argmax(axis=1) == y
    return {key: round(float(value), 4) for key, value in figures.items()}, confidence, right


def measure(options: Namespace) -> None:
    models = {title: [run(title, seed) for seed in range(options.seeds)] for title in DATASETS}
    predictions = [found[1:] for runs in models.values() for found in runs]
    CLAIM.record(
        models={title: [found[0] for found in runs] for title, runs in models.items()},
        audits={
            f"{size} {person}": totals(
                [audits(*each, size, person, at) for at, each in enumerate(predictions)]
            )
            for person in PEOPLE
            for size in (AUDIT_SIZES if person == "answered" else AUDIT_SIZES[2:3])
        },
    )


def tables() -> dict[str, str]:
    figures, models, thresholds = CLAIM.figures(), [], []
    for title, runs in figures["models"].items():
        mean = {key: np.mean([run[key] for run in runs]) for key in runs[0]}
        errors = [mean["before"], mean["after"], max(run["after"] for run in runs)]
        flags = [mean[key] for key in ("same_set", "other_sets", "unseen_classes")]
        models.append([title, *(f"{e:.3f}" for e in errors), *(f"{f:.0%}" for f in flags)])
    for key, found in figures["audits"].items():
        size, person = key.split()
        ratios = [("given", "audits"), ("too_low", "audits"), ("share", "given")]
        ratios += [("sufficed", "forecasts")]
        cells = [f"{found.get(a, 0) / found[b]:.1%}" if b in found else "" for a, b in ratios]
        thresholds.append([size, PEOPLE[person], *cells])
    first = ["Data", "Calibration error, uncorrected", "Corrected", "Worst seed"]
    first += ["Flagged: same set", "Other sets", "Classes with no label"]
    second = ["Audit texts", "What the person did", "Got a threshold", "Got one that was too low"]
    second += ["Texts above it", "The answers asked for were enough"]
    return {"models": table(first, models), "thresholds": table(second, thresholds)}


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--seeds", type=int, default=SEEDS)
    CLAIM.main(parser, measure, tables)
