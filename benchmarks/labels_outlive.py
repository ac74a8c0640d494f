"""Do the default's picks train another model as well as random picks do?

python benchmarks/labels_outlive.py     # After labels_needed.py, whose picks it takes.
"""

import numpy as np
from fine_tuning import fine_tuned_f1
from labels_needed import DATASETS, OUT
from recording import publish

from alkit.bench._results import read_folder

NAMES = ("TREC-6", "Hinglish-TOP", "Emotion")
LABELS, SEEDS = 300, (0, 1)


def distilbert_f1(name, strategy, seed):
    [comparison] = [
        c for c in read_folder(OUT / "alkit").comparisons if c.dataset == DATASETS[name]
    ]
    [arm] = [arm for arm in comparison.arms if arm.strategy == strategy]
    picks = [row for line in arm.runs[seed] for row in line["picks"]]
    return fine_tuned_f1(DATASETS[name], "distilbert", seed, sorted(picks[:LABELS]))


def main():
    rows = []
    for name in NAMES:
        f1 = np.array(
            [[distilbert_f1(name, s, seed) for seed in SEEDS] for s in ("auto", "random")]
        )
        gains = ", ".join(f"{gain:+.1f}" for gain in 100 * (f1[0] - f1[1]))
        rows.append([name, *(f"{mean:.3f}" for mean in f1.mean(axis=1)), gains])
    publish("labels_outlive", ["Data", "`auto`'s picks", "Random picks", "Gain, by seed"], rows)


if __name__ == "__main__":
    main()
