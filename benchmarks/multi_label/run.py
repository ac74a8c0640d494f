"""Several labels a text: the defaults against small-text and one-vs-rest, and CPU time."""

import time
from collections import Counter

import numpy as np
import pandas as pd

import alkit
from alkit._plugins.files import load_file
from benchmarks.shared.claim import Claim, table
from benchmarks.shared.rounds import curves, keep, kept, run_suite, suite_parser

CLAIM = Claim(__file__)
DATASETS = {
    "NLU++": "nlupp_banking_split",
    "GoEmotions": "goemotions(train=3000, test=1500)",
    "Reuters": "reuters_topics(train=1600, test=800)",
}
OURS = {"auto": "The defaults", "random": "`fusion`, random picks"}
PEERS = {
    "margin": "One-vs-rest, margin picks",
    "random": "small-text, random picks",
    "small_text(name='CategoryVectorInconsistencyAndRanking')": "small-text, CVIRS",
    "small_text(name='AdaptiveActiveLearning')": "small-text, adaptive",
}
ARMS = {"fusion": OURS, "one_vs_rest": PEERS}
SUITE = {"datasets": list(DATASETS.values()), "metrics": ["f1"], "seeds": [0, 1, 2]}
SUITE |= {"initial_size": 0, "batch_size": 50, "rounds": 10}
TIMED_CLASSES, TIMED_LABELS, REPEATS = 90, (100, 500, 2000), 3


def measure(options):
    if "quality" in options.suites:
        load_file(str(CLAIM.folder / "plugins.py"))
        parts = []
        for model, arms in ARMS.items():
            suite = SUITE | {"models": [model], "strategies": list(arms)}
            parts.append(run_suite(suite, CLAIM.raw / model, options.workers))
        keep(CLAIM, pd.concat(parts))
    if "time" in options.suites:
        CLAIM.record(cpu_seconds=round_times())


def round_times():
    """On Banking77, whose short texts hide no work. Common words make up the 90 classes."""
    rows = alkit.make("dataset", "banking77").load().train
    texts, intents = [row["text"] for row in rows], [row["label"] for row in rows]
    words = [{word for word in text.lower().split() if len(word) > 4} for text in texts]
    counts = Counter(word for each in words for word in sorted(each) if word not in intents)
    tags = [word for word, _ in counts.most_common(TIMED_CLASSES - len(set(intents)))]
    lists = [[a, *(tag for tag in tags if tag in b)] for a, b in zip(intents, words, strict=True)]
    tasks = {"single_label": (intents, []), "multi_label": (lists, tags)}
    order, seconds = np.random.default_rng(0).permutation(len(texts)), {}
    for size in TIMED_LABELS:
        for task, (labels, more) in tasks.items():
            learner = alkit.Learner(texts, classes=[*sorted(set(intents)), *more], task=task)
            learner.teach(order[:size], [labels[at] for at in order[:size]])
            picks, times = learner.query(10), []  # This one encodes, and so is not timed.
            for _ in range(REPEATS):
                started = time.process_time()
                learner.teach(picks, [labels[at] for at in picks])
                picks = learner.query(10)
                times.append(time.process_time() - started)
            seconds.setdefault(str(size), {})[task] = round(float(np.median(times)), 3)
    return seconds


def tables():
    arms = dict(list(kept(CLAIM).groupby(["dataset", "model", "strategy"])))

    def scores(*arm):
        """Micro-F1 and macro-F1 in points, shaped (2, seeds, rounds)."""
        return 100 * np.array([curves(arms[arm], metric) for metric in ("f1_micro", "f1")])

    def pair(values, sign=""):
        return " / ".join(f"{value:{sign}.1f}" for value in values)

    rows, leads = [], []
    for title, dataset in DATASETS.items():
        best = np.max([scores(dataset, "one_vs_rest", peer).mean((1, 2)) for peer in PEERS], axis=0)
        for model, methods in ARMS.items():
            for strategy, method in methods.items():
                f1 = scores(dataset, model, strategy).mean(axis=1)
                figures = map(pair, (f1[:, 1], f1[:, -1], f1.mean(axis=1)))
                if first := strategy == "auto":
                    leads.append(f1.mean(axis=1) - best)
                rows.append([title * first, method, *figures, pair(leads[-1], "+") * first])
    rows.append(["All three", OURS["auto"], "", "", "", pair(np.mean(leads, axis=0), "+")])
    header = ["Data", "Method", "100 labels", "500 labels", "50 to 500", "Lead on the best peer"]
    timed = [
        [f"{int(size):,}", f"{one:.2f} s", f"{several:.2f} s", f"{several / one:.1f}"]
        for size, seconds in CLAIM.figures()["cpu_seconds"].items()
        for one, several in [seconds.values()]
    ]
    time_header = ["Labels", "One label, 77 classes", "Several labels, 90 classes", "Ratio"]
    return {"table": table(header, rows), "time": table(time_header, timed)}


if __name__ == "__main__":
    CLAIM.main(suite_parser(__doc__, ["quality", "time"]), measure, tables)
