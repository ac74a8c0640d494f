"""How does fusion's training time grow with the labels, once their vectors are cached?

Times are of the CPU, so set OMP_NUM_THREADS=1.
"""

import time

import alkit
from benchmarks.shared.claim import Claim, parser_for
from benchmarks.shared.datasets import mixed_pool

CLAIM = Claim(__file__)
SIZES = (1000, 5000, 20_000)


def main():
    parser_for(__doc__).parse_args()
    texts, label_of = mixed_pool()
    alkit.make("model", "fusion").features(texts[: max(SIZES)])
    seconds = {}
    for size in SIZES:
        started = time.process_time()
        fitted = alkit.Classifier().fit(texts[:size], [label_of[text] for text in texts[:size]])
        seconds[size] = round(time.process_time() - started, 1)
    accuracy = fitted.score(texts[-1500:], [label_of[text] for text in texts[-1500:]])
    CLAIM.record(cpu_seconds=seconds, last_accuracy=round(accuracy, 3))


if __name__ == "__main__":
    main()
