"""Retraining and picking 50, with 1,000 labels, 20,000 candidates and cached vectors.

The texts are drawn from the five pools of labels_needed, and keep their 99 or so classes.
Times are of the CPU, so set OMP_NUM_THREADS=1. It also checks what the short cuts cost in F1.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

import alkit
from benchmarks.round_time.timing import BATCH_SIZE
from benchmarks.shared.claim import Claim, parser_for
from benchmarks.shared.datasets import mixed_pool

CLAIM = Claim(__file__)
LABELS, CANDIDATES, HELD_OUT = 1000, 20_000, 5000
SEEDS = range(4, 8)  # Earlier ones were used to choose the settings.
PLAIN = {"model": "fusion(guess_until=1000)", "strategy": "auto(shortlist=0)"}


def timed(checkout, texts, labels):
    """In a process of its own, so that the peak memory is its own too."""
    done = subprocess.run(
        [sys.executable, str(CLAIM.folder / "timing.py")],
        input=json.dumps([texts, labels[:LABELS]]).encode(),
        env=os.environ | {"PYTHONPATH": str(checkout.resolve())},
        stdout=subprocess.PIPE,
        check=True,
    )
    (first, *later), peak = json.loads(done.stdout)
    return {
        "first_round_seconds": round(first, 2),
        "later_round_seconds": round(float(np.median(later)), 2),
        "peak_mb": round(peak / 1e6),
    }


def peer_seconds(texts, labels):
    from skactiveml.pool import TypiClust  # In an extra, which --help does not need.

    from benchmarks.labels_needed.peer import PeerModel

    points = PeerModel().features(texts[: LABELS + CANDIDATES])
    y = np.full(len(points), np.nan)
    y[:LABELS] = np.unique(labels[:LABELS], return_inverse=True)[1]
    started = time.process_time()
    TypiClust(random_state=0).query(points, y, batch_size=BATCH_SIZE)
    return round(time.process_time() - started, 1)


def final_f1(texts, labels, seed, **specs):
    """From 500 random labels to 1,000, in batches of 100."""
    learner = alkit.Learner(texts[:-HELD_OUT], seed=seed, **specs)
    picks = np.random.default_rng(seed).permutation(len(texts) - HELD_OUT)[: LABELS // 2]
    while True:
        learner.teach(picks, [labels[pick] for pick in picks])
        if len(learner.labels) == LABELS:
            predicted = learner.classifier.predict(texts[-HELD_OUT:])
            return round(f1_score(labels[-HELD_OUT:], predicted, average="macro"), 4)
        picks = learner.query(100)


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--before", type=Path, help="a checkout of an earlier alkit, to time too")
    parser.add_argument("--times", action="store_true", help="only time alkit again")
    options = parser.parse_args()
    texts, label_of = mixed_pool()
    labels = [label_of[text] for text in texts]
    # Linux starts a child's peak at its parent's size, so the children go first.
    figures = {"now": timed(CLAIM.folder.parents[1], texts, labels)}
    if options.before:
        figures["before"] = timed(options.before, texts, labels)
    if options.times:
        CLAIM.record(**CLAIM.figures() | figures)
        return
    CLAIM.record(
        classes=len(set(labels[:LABELS])),
        **figures,
        f1=[final_f1(texts, labels, seed) for seed in SEEDS],
        plain_f1=[final_f1(texts, labels, seed, **PLAIN) for seed in SEEDS],
        peer_typiclust_seconds=peer_seconds(texts, labels),
    )


if __name__ == "__main__":
    main()
