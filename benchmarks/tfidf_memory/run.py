"""How much memory and CPU time does tfidf take to train on 10,000 short texts in 308 classes?

Each of Banking77's classes is split in four at random.
"""

import resource
import time

import numpy as np

import alkit
from benchmarks.shared.claim import Claim, parser_for
from benchmarks.shared.datasets import DATASETS

CLAIM = Claim(__file__)
TEXTS, PARTS = 10_000, 4


def main():
    parser_for(__doc__).parse_args()
    data = alkit.make("dataset", DATASETS["Banking77"]).load()
    rng = np.random.default_rng(0)
    rows = [data.train[at] for at in rng.permutation(len(data.train))[:TEXTS]]
    labels = [f"{row['label']}/{rng.integers(PARTS)}" for row in rows]
    started = time.process_time()
    fitted = alkit.Classifier(model="tfidf").fit([row["text"] for row in rows], labels)
    seconds = time.process_time() - started
    peak_kib = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    predicted = fitted.predict([row["text"] for row in data.test])
    right = [
        p.rsplit("/", 1)[0] == row["label"] for p, row in zip(predicted, data.test, strict=True)
    ]
    CLAIM.record(
        classes=len(set(labels)),
        cpu_seconds=round(seconds, 1),
        peak_gb=round(peak_kib * 1024 / 1e9, 2),
        accuracy_on_the_unsplit_classes=round(float(np.mean(right)), 3),
    )


if __name__ == "__main__":
    main()
