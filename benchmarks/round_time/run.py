"""Retraining and picking 50, with 1,000 labels, 20,000 candidates and cached vectors.

The texts are drawn from the five pools of labels_needed, and keep their 99 or so classes.
Run it on a quiet machine.
"""

import time

import numpy as np

import alkit
from benchmarks.shared.claim import Claim, parser_for
from benchmarks.shared.datasets import mixed_pool

CLAIM = Claim(__file__)
LABELS, CANDIDATES, BATCH_SIZE, ROUNDS = 1000, 20_000, 50, 4


def main():
    parser_for(__doc__).parse_args()
    from skactiveml.pool import TypiClust  # In an extra, which --help does not need.

    from benchmarks.labels_needed.peer import PeerModel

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
    CLAIM.record(
        classes=len(learner.classes),
        first_round_seconds=round(seconds[0], 2),
        later_round_seconds=round(float(np.median(seconds[1:])), 2),
        peer_typiclust_seconds=round(time.perf_counter() - started, 2),
    )


if __name__ == "__main__":
    main()
