"""With 5% of the labels flipped at random, how many of Review's likely errors are flipped ones?

Labels are flipped as they are given, so the strategy picks under the same mistakes.
A published label that is itself wrong counts as right, which understates the precision.
"""

from itertools import product

import numpy as np

import alkit
from alkit._contracts.task import ONE_OF
from alkit._project.training import cross_validation, suspects
from benchmarks.shared.claim import Claim, parser_for, table
from benchmarks.shared.datasets import DATASETS, shuffled

CLAIM = Claim(__file__)
CHOSEN_ON, CONFIRMED_ON = ("TREC-6", "Banking77"), ("Hinglish-TOP", "Emotion", "AG News")
MODELS, STRATEGIES, SIZES = ("fusion", "tfidf"), ("auto", "random"), (300, 600)
POOL, BATCH, FLIPPED = 1200, 50, 0.05


def labeled(title, model, strategy, seed):
    """The picks in order, the labels that they were given, and which of those were flipped."""
    rows = alkit.make("dataset", DATASETS[title]).load().train
    label_of = {row["text"]: row["label"] for row in rows}
    texts = np.array(shuffled(label_of)[:POOL], object)
    classes, truth = np.unique([label_of[text] for text in texts], return_inverse=True)
    rng = np.random.default_rng(seed)
    flipped = rng.permutation(POOL) < FLIPPED * POOL
    given = (truth + flipped * rng.integers(1, len(classes), POOL)) % len(classes)
    picks = rng.permutation(POOL).tolist()
    if strategy != "random":
        learner, picks = alkit.Learner(list(texts), model=model, strategy=strategy, seed=seed), []
        while len(picks) < max(SIZES):
            picks += (batch := list(learner.query(BATCH)))
            learner.teach(batch, given[batch].tolist())
    return texts[picks], given[picks], flipped[picks]


def held_out(title, model, strategy, seed):
    """For each size: the probabilities, the labels and the flips."""
    path = CLAIM.raw / f"{title}_{model}_{strategy}_{seed}.npz"
    if not path.exists():
        texts, given, flipped = labeled(title, model, strategy, seed)
        arrays = []
        for size in SIZES:
            y = np.unique(given[:size], return_inverse=True)[1]
            probabilities = np.empty((size, y.max() + 1))
            marks = np.eye(y.max() + 1)[y]
            for out, predicted, _ in cross_validation.held_out(
                ONE_OF, texts[:size], marks, model, seed
            ):
                probabilities[out] = predicted
            arrays += [probabilities, y, flipped[:size]]
        CLAIM.raw.mkdir(exist_ok=True)
        np.savez(path, *arrays)
    with np.load(path) as stored:
        arrays = list(stored.values())
    return [arrays[at : at + 3] for at in range(0, len(arrays), 3)]


def measure(options):
    counts = {}
    titles = CHOSEN_ON + CONFIRMED_ON
    for seed, *cell in product(range(options.seeds), titles, MODELS, STRATEGIES):
        for probabilities, y, flipped in held_out(*cell, seed):
            shown = [at for at, _, _ in suspects.doubtful(probabilities, y)]
            found = [int(flipped[shown].sum()), len(shown), int(flipped.sum())]
            counts.setdefault(" ".join([*cell, str(len(y))]), []).append(found)
    totals = {cell: np.sum(runs, axis=0).tolist() for cell, runs in counts.items()}
    CLAIM.record(seeds=options.seeds, found_shown_flipped=totals)


def tables():
    totals = CLAIM.figures()["found_shown_flipped"]

    def entry(titles, model, strategy, sizes=SIZES):
        cells = [f"{title} {model} {strategy} {size}" for title in titles for size in sizes]
        found, shown, flipped = np.sum([totals[cell] for cell in cells], axis=0)
        return f"{found / shown:.0%} of {shown}; {found / flipped:.0%}" if shown else "none; 0%"

    pairs, every = list(product(MODELS, STRATEGIES)), CHOSEN_ON + CONFIRMED_ON
    rows = [[title, *(entry([title], *pair) for pair in pairs)] for title in every]
    rows += [
        [f"All, at {size} labels", *(entry(every, *pair, [size]) for pair in pairs)]
        for size in SIZES
    ]
    return {"table": table(["Data", *(f"`{a}`, `{b}`" for a, b in pairs)], rows)}


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--seeds", type=int, default=2, help="how many runs of each kind")
    CLAIM.main(parser, measure, tables)
