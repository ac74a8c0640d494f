"""What strategies pick. Run on version 1, this wrote picks.json, which must never change:

ALKIT_PRECISION=fp32 python -m tests.released.picks > tests/released/picks.json
"""

import json
import zlib

import numpy as np

import alkit
from tests.samples import TOPICS, corpus

STEADIER = {"dal": "dal(epochs=3)"}  # Over 30 epochs, rounding grows until it changes a pick.


class Hashed:
    """Outputs that depend on all that `fit` gets, and neither tie nor vary with the processor."""

    key = ""

    def fit(self, data):
        self.key = f"{data.seed} {list(data.texts)} {data.y.tolist()} {list(data.unlabeled)}"

    def features(self, texts):
        return numbers(texts, "features", 8) - 0.5

    def embeddings(self, texts):
        return numbers(texts, f"embeddings {self.key}", 8) - 0.5

    def probabilities(self, texts, purpose=""):
        odds = numbers(texts, f"{purpose} {self.key}", len(TOPICS))
        return odds / odds.sum(axis=1, keepdims=True)

    def dropout_samples(self, texts, *, passes, seed):
        return np.stack([self.probabilities(texts, (seed, each)) for each in range(passes)])

    def gradient_lengths(self, texts, *, scope, squared):
        return numbers(texts, f"{scope} {squared} {self.key}", 1)[:, 0]


def numbers(texts, purpose, width):
    seeds = [zlib.crc32(f"{purpose} {text}".encode()) for text in texts]
    return np.array([np.random.default_rng(seed).random(width) for seed in seeds])


def picks(strategy, model=None):
    """Four rounds from no labels, on the whole pool and then on a fresh sample each round."""
    texts, labels = corpus(450)
    picked = []
    for seed, candidates in enumerate(["auto", 300]):
        learner = alkit.Learner(
            texts + texts[:10],
            classes=list(TOPICS),
            model=model or Hashed(),
            strategy=STEADIER.get(strategy, strategy),
            seed=seed,
            candidates=candidates,
        )
        for _ in range(4):
            batch = learner.query(5, exclude=[7, 451])
            learner.teach(batch, [labels[position] for position in batch])
            picked += batch
    return picked


if __name__ == "__main__":
    lines = [f'  "{name}": {json.dumps(picks(name))}' for name in alkit.available("strategy")]
    print("{", ",\n".join(lines), "}", sep="\n")
