"""Do the default's picks train another model as well as random picks do?

The picks are those of some cells of labels_needed/suite.toml.
"""

import pandas as pd

from alkit.bench._results import read_folder
from benchmarks.shared.claim import Claim, table
from benchmarks.shared.datasets import DATASETS, LABELS_NEEDED, title_of
from benchmarks.shared.fine_tuning import fine_tuned
from benchmarks.shared.rounds import by, keep, kept, run_suite, suite_parser

CLAIM = Claim(__file__)
LABELS = 300
SUITE = LABELS_NEEDED | {
    "datasets": [DATASETS[name] for name in ("TREC-6", "Hinglish-TOP", "Emotion")],
    "seeds": [0, 1],
    "rounds": LABELS // LABELS_NEEDED["batch_size"],
}


def measure(options):
    run_suite(SUITE, CLAIM.raw / "picks", options.workers)
    scores = []
    for comparison in read_folder(CLAIM.raw / "picks").comparisons:
        for arm in comparison.arms:
            for seed, lines in arm.runs.items():
                picks = sorted(row for line in lines for row in line["picks"])
                score = fine_tuned(CLAIM.raw, comparison.dataset, "distilbert", seed, picks)
                scores.append({"picked_by": arm.strategy} | score)
    keep(CLAIM, pd.DataFrame(scores), "fine_tuned")


def tables():
    rows = []
    for dataset, scores in by(kept(CLAIM, "fine_tuned"), "dataset").items():
        f1 = scores.pivot(index="seed", columns="picked_by", values="f1")
        gains = ", ".join(f"{gain:+.1f}" for gain in 100 * (f1["auto"] - f1["random"]))
        means = (f"{f1[strategy].mean():.3f}" for strategy in ("auto", "random"))
        rows.append([title_of(dataset), *means, gains])
    return {"table": table(["Data", "`auto`'s picks", "Random picks", "Gain, by seed"], rows)}


if __name__ == "__main__":
    CLAIM.main(suite_parser(__doc__), measure, tables)
