"""With what share of the labels do the defaults match DistilBERT fine-tuned on the whole pool?"""

import pandas as pd

from benchmarks.shared.claim import Claim, table
from benchmarks.shared.datasets import DATASETS, LABELS_NEEDED, title_of
from benchmarks.shared.fine_tuning import fine_tuned
from benchmarks.shared.rounds import by, curves, keep, kept, name_of, run_suite, suite_parser

CLAIM = Claim(__file__)
MOST_LABELS = 2000
SUITE = LABELS_NEEDED | {"strategies": ["auto"], "seeds": [0, 1, 2]}


def whole_pool(name):
    # One epoch on AG News is already more tokens than three on any other set but Banking77.
    epochs = 1 if name == "AG News" else 3
    model = f"distilbert(epochs={epochs}, batch_size=32, learning_rate=1e-4)"
    return fine_tuned(CLAIM.raw, DATASETS[name], model, seed=0)


def rounds_until(dataset, goal, workers):
    """The defaults' rounds, extended until their mean F1 reaches the goal."""
    for count in range(5, MOST_LABELS // SUITE["batch_size"] + 1, 5):
        suite = SUITE | {"datasets": [dataset], "rounds": count}
        rounds = run_suite(suite, CLAIM.raw / name_of(dataset), workers)
        if curves(rounds, "f1").mean().max() >= goal:
            break
    return rounds


def measure(options):
    if "distilbert" in options.suites:
        keep(CLAIM, pd.DataFrame(map(whole_pool, DATASETS)), "fine_tuned")
    if "defaults" in options.suites:
        goals = kept(CLAIM, "fine_tuned").itertuples()
        keep(CLAIM, pd.concat(rounds_until(g.dataset, g.f1, options.workers) for g in goals))


def tables():
    rounds, rows = by(kept(CLAIM), "dataset"), []
    for goal in kept(CLAIM, "fine_tuned").itertuples():
        curve = curves(rounds[goal.dataset], "f1").mean()
        if curve.max() >= goal.f1:
            labels = (curve >= goal.f1).idxmax()
            outcome = [f"{labels:,}", f"{1 - labels / goal.labels:.0%}"]
        else:
            outcome = [f"Not within {curve.index[-1]:,}, where it has {curve.iloc[-1]:.3f}", ""]
        rows.append([title_of(goal.dataset), f"{goal.labels:,}", f"{goal.f1:.3f}", *outcome])
    return {"table": table(["Data", "Pool", "DistilBERT", "Labels to match it", "Saved"], rows)}


if __name__ == "__main__":
    CLAIM.main(suite_parser(__doc__, ["distilbert", "defaults"]), measure, tables)
