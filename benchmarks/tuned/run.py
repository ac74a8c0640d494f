"""What does `tuned` add to `fusion`, and how does it compare with SetFit and DistilBERT?

Every model of a comparison trains on the same picks of the defaults, and the same texts test it.
The results hold only the runs that are in raw/.
"""

import json
import os
import time
from contextlib import contextmanager, nullcontext
from functools import cache
from importlib.metadata import version
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

import alkit
from alkit._plugins.registry import complete
from alkit.bench._environment import environment
from alkit.bench._plan import plugin_version
from alkit_plugins._torch import hardware
from benchmarks.shared.claim import Claim, parser_for, table
from benchmarks.shared.datasets import DATASETS, title_of
from benchmarks.shared.fine_tuning import split_of
from benchmarks.shared.rounds import by, keep, kept

CLAIM = Claim(__file__)
WHOLE_POOL = Claim(str(CLAIM.folder.parent / "labels_saved" / "run.py"))
SEED, BATCH, RESAMPLES = 0, 50, 2000
SMALL_POOLS = {
    "TREC-6": "trec6(train=1500)",
    "Emotion": "tweeteval_emotion(train=1500, test=800)",
    "Hinglish-TOP": "hinglish_top(train=1500, test=800, drop_overlap=True)",
    "Banking77": "banking77(train=1500, test=800)",
    "AG News": "ag_news(train=1500, test=800)",
}
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# Each part's data sets, number of labels, models, and encoder if it is not the default.
PARTS = {
    "fusion": (list(SMALL_POOLS.values()), 500, ["fusion", "tuned"], None),
    "setfit": ([SMALL_POOLS["TREC-6"]], 100, ["tuned", "fusion", "setfit"], SMALL_ENCODER),
    "distilbert": ([DATASETS["Emotion"], DATASETS["TREC-6"]], 1500, ["fusion", "tuned"], None),
}


@cache
def picked(dataset, count):
    """The picks' texts and labels, and the other texts. The class names are not given."""
    texts, labels = zip(*split_of(dataset, SEED).pool.values(), strict=True)
    learner, rows = alkit.Learner(texts, seed=SEED), []
    while len(rows) < count:
        batch = learner.query(BATCH)
        learner.teach(batch, [labels[row] for row in batch])
        rows += batch
    others = [texts[row] for row in sorted(set(range(len(texts))) - set(rows))]
    return [texts[row] for row in rows], [labels[row] for row in rows], others


def scored(dataset, count, model, encoder):
    texts, labels, others = picked(dataset, count)
    test = split_of(dataset, SEED).test
    if model == "setfit":
        from benchmarks.tuned import peer

        setup, start = {"setfit": version("setfit")}, time.process_time()
        predict = peer.train(encoder, texts, labels, SEED)
    else:
        spec = f"{model}(encoder={encoder!r})" if encoder else model
        setup = {"model": str(complete("model", spec)), "version": plugin_version("model", spec)}
        start = time.process_time()
        predict = (
            alkit.Classifier(model=spec, seed=SEED).fit(texts, labels, unlabeled=others).predict
        )
    seconds = time.process_time() - start
    truth = [row["label"] for row in test]
    number = {label: index for index, label in enumerate(sorted({*truth, *labels}))}
    return {
        "seconds": round(seconds, 1),
        "truth": " ".join(str(number[label]) for label in truth),
        "predicted": " ".join(str(number[p]) for p in predict([row["text"] for row in test])),
        "setup": json.dumps(setup | environment() | {"precision": hardware.precision()}),
    }


@contextmanager
def empty_cache():
    """So that the time of `tuned`, which runs first, includes encoding, as SetFit's does."""
    with TemporaryDirectory() as folder, patch.dict(os.environ, ALKIT_CACHE=folder):
        yield


def measure(options):
    CLAIM.raw.mkdir(exist_ok=True)
    rows = []
    for part, (datasets, count, models, encoder) in PARTS.items():
        for dataset in datasets:
            for model in models:
                path = CLAIM.raw / f"{part} {title_of(dataset)} {model}.json"
                if part in options.parts and not path.exists():
                    with empty_cache() if encoder else nullcontext():
                        path.write_text(json.dumps(scored(dataset, count, model, encoder)))
                if path.exists():
                    run = {"part": part, "dataset": dataset, "labels": count, "model": model}
                    rows.append(run | json.loads(path.read_text()))
    keep(CLAIM, pd.DataFrame(rows), "predictions")


def f1_of(run):
    """Macro-F1, then the same with the test texts weighted at random (a Bayesian bootstrap).

    Two models get the same weights on one data set. No rare class drops out of a draw.
    """
    truth, predicted = (np.array(run[name].split(), int) for name in ("truth", "predicted"))
    rng = np.random.default_rng(list(run["dataset"].encode()))
    weights, classes = rng.exponential(size=(RESAMPLES, len(truth))), np.union1d(truth, predicted)
    true, said = truth[:, None] == classes, predicted[:, None] == classes
    draws = 2 * (weights @ (true & said)) / (weights @ true + weights @ said)
    return np.r_[f1_score(truth, predicted, average="macro"), draws.mean(axis=1)]


def with_interval(values, form):
    low, high = np.quantile(values[1:], [0.025, 0.975])
    return f"{values[0]:{form}} ({low:{form}} to {high:{form}})"


def comparisons(part):
    """Each data set, with its models' scores and their seconds."""
    stored = kept(CLAIM, "predictions")
    for dataset, runs in by(stored[stored.part == part], "dataset").items():
        scores = {run["model"]: f1_of(run) for run in runs.to_dict("records")}
        yield dataset, scores, dict(zip(runs.model, runs.seconds, strict=True))


def against_fusion():
    def cells(fusion, tuned):
        return [
            f"{fusion[0]:.3f}",
            f"{tuned[0]:.3f}",
            with_interval(100 * (tuned - fusion), "+.1f"),
        ]

    rows, pairs = [], []
    for dataset, f1, seconds in comparisons("fusion"):
        pairs.append((f1["fusion"], f1["tuned"]))
        rows.append([title_of(dataset), *cells(*pairs[-1]), f"{seconds['tuned']:.0f} s"])
    if pairs:
        rows.append(["Mean", *cells(*np.mean(pairs, axis=0)), ""])
    return table(["Data", "`fusion`", "`tuned`", "Gain, in points", "Training `tuned`"], rows)


def against_setfit():
    rows = [
        [
            title_of(dataset),
            *(f"{f1[m][0]:.3f} in {seconds[m]:.0f} s" for m in ("setfit", "tuned")),
            f"{f1['fusion'][0]:.3f}",
            with_interval(100 * (f1["tuned"] - f1["setfit"]), "+.1f"),
        ]
        for dataset, f1, seconds in comparisons("setfit")
    ]
    return table(["Data", "SetFit", "`tuned`", "`fusion`", "`tuned` less SetFit, in points"], rows)


def against_distilbert():
    goals = kept(WHOLE_POOL, "fine_tuned").set_index("dataset").f1
    rows = [
        [
            title_of(dataset),
            f"{goals[dataset]:.3f}",
            f"{f1['fusion'][0]:.3f}",
            with_interval(f1["tuned"], ".3f"),
            with_interval(100 * (f1["tuned"] - f1["fusion"]), "+.1f"),
        ]
        for dataset, f1, _ in comparisons("distilbert")
    ]
    return table(
        ["Data", "DistilBERT, whole pool", "`fusion`", "`tuned`", "Gain on `fusion`"], rows
    )


def tables():
    return {
        "fusion": against_fusion(),
        "setfit": against_setfit(),
        "distilbert": against_distilbert(),
    }


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--parts", nargs="+", choices=list(PARTS), default=list(PARTS))
    CLAIM.main(parser, measure, tables)
