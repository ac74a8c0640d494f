"""Labels needed: the defaults, their model with random picks, and scikit-activeml.

    python benchmarks/labels_needed.py [--development] [--seeds N] [--workers N]

It resumes where it stopped. --development uses training data alone, and is what defaults are
chosen on.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

import alkit
from alkit._plugin_files import load_file

HERE = Path(__file__).parent
TEST = {
    "datasets": [
        "trec6",
        "ag_news(train=8000, test=2000)",
        "banking77",
        "hinglish_top(test=2000, drop_overlap=True)",
        "tweeteval_emotion",
    ],
    "rounds": 10,
}
DEVELOPMENT = {
    "datasets": [
        "trec6(train=2500)",
        "ag_news(train=1500)",
        "banking77(train=3000)",
        "hinglish_top(train=2000)",
        "tweeteval_emotion(train=2000)",
    ],
    "pool_size": 1000,
    "test_size": 1000,
    "rounds": 6,
}
SIDES = {
    "alkit": {"models": ["fusion"], "strategies": ["auto", "random"]},
    "peer": {"models": ["peer"], "strategies": ["peer"], "candidates": "all"},
}


def table(rows):
    scores = defaultdict(lambda: defaultdict(list))
    for row in rows:
        name = row["dataset"].partition("(")[0], f"{row['model']} + {row['strategy']}"
        scores[name][row["labels"]].append(row["f1"])
    last = max(row["labels"] for row in rows)
    lines = [f"| Data | Method | 100 labels | {last} labels | Mean, 50 to {last} |"]
    lines.append("| --- | --- | ---: | ---: | ---: |")
    for name, curve in sorted(scores.items()):
        means = {labels: np.mean(values) for labels, values in curve.items()}
        figures = means[100], means[last], np.mean(list(means.values()))
        lines.append(f"| {' | '.join([*name, *(f'{figure:.3f}' for figure in figures)])} |")
    return "\n".join(lines) + "\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    load_file(str(HERE / "peer.py"))
    out = HERE / "results" / f"labels_needed{'_development' * options.development}"
    suite = {"metrics": ["f1"], "seeds": range(options.seeds), "initial_size": 0, "batch_size": 50}
    suite |= DEVELOPMENT if options.development else TEST
    rows = []
    for side, methods in SIDES.items():
        results = alkit.bench.run(suite | methods, out=out / side, workers=options.workers)
        if results.failures:
            raise SystemExit("\n".join(f"{cell}: {why}" for cell, why in results.failures.items()))
        rows += results.rows
    (out / "table.md").write_text(table(rows))
    print(table(rows))


if __name__ == "__main__":
    main()
