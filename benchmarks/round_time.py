"""Retraining and picking 50, with 1,000 labels, 20,000 candidates and cached vectors.

    python benchmarks/round_time.py     # On a quiet machine.

The texts are drawn from the five pools of labels_needed.py, and keep their 99 or so classes.
"""

import time

import numpy as np
from labels_needed import DATASETS
from peer import PeerModel
from recording import record
from skactiveml.pool import TypiClust

import alkit

LABELS, CANDIDATES, BATCH_SIZE, ROUNDS = 1000, 20_000, 50, 4


def mixed_pool():
    """The texts, shuffled, and each one's label."""
    label_of = {
        row["text"]: f"{name}: {row['label']}"
        for name, dataset in DATASETS.items()
        for row in alkit.make("dataset", dataset).load().train
    }
    return np.random.default_rng(0).permutation(np.array(list(label_of), object)).tolist(), label_of


def main():
    texts, label_of = mixed_pool()
    learner, seconds = alkit.Learner(texts), []
    points = PeerModel().features(texts[: LABELS + CANDIDATES])
    for count in range(LABELS - ROUNDS + 1, LABELS + 1):
        learner.teach(range(count), [label_of[text] for text in texts[:count]])
        started = time.perf_counter()
        learner.query(BATCH_SIZE)
        seconds.append(time.perf_counter() - started)

    y = np.full(len(points), np.nan)
    y[:LABELS] = np.unique([label_of[text] for text in texts[:LABELS]], return_inverse=True)[1]
    started = time.perf_counter()
    TypiClust(random_state=0).query(points, y, batch_size=BATCH_SIZE)
    record(
        "round_time",
        classes=len(learner.classes),
        first_round_seconds=round(seconds[0], 2),
        later_round_seconds=round(float(np.median(seconds[1:])), 2),
        peer_typiclust_seconds=round(time.perf_counter() - started, 2),
    )


if __name__ == "__main__":
    main()
