"""How many texts of a class thinned to 1% do 300 labels find? Each AG News class takes a turn."""

import numpy as np

import alkit
from benchmarks.shared.claim import Claim, parser_for, table
from benchmarks.shared.datasets import DATASETS

CLAIM = Claim(__file__)
SHARE, ROUNDS, BATCH_SIZE, SEEDS = 0.01, 6, 50, (0, 1)


def thinned(rows, rare, rng):
    common = [row for row in rows if row["label"] != rare]
    members = [row for row in rows if row["label"] == rare]
    kept = rng.permutation(len(members))[: round(SHARE / (1 - SHARE) * len(common))]
    return common + [members[index] for index in kept]


def found(rows, rare, strategy, seed):
    pool = thinned(rows, rare, np.random.default_rng(seed))
    learner = alkit.Learner([row["text"] for row in pool], strategy=strategy, seed=seed)
    for _ in range(ROUNDS):
        picks = learner.query(BATCH_SIZE)
        learner.teach(picks, [pool[pick]["label"] for pick in picks])
    return list(learner.labels.values()).count(rare)


def main():
    parser_for(__doc__).parse_args()
    rows = alkit.make("dataset", DATASETS["AG News"]).load().train
    counts = {
        rare: np.mean(
            [[found(rows, rare, s, seed) for s in ("auto", "random")] for seed in SEEDS], 0
        )
        for rare in sorted({row["label"] for row in rows})
    }
    counts["Mean"] = np.mean(list(counts.values()), axis=0)
    means = [[rare, *(f"{count:.1f}" for count in pair)] for rare, pair in counts.items()]
    CLAIM.publish({"table": table(["Rare class", "`auto`", "`random`"], means)})


if __name__ == "__main__":
    main()
