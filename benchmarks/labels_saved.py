"""With what share of the labels do the defaults match DistilBERT fine-tuned on the whole pool?

python benchmarks/labels_saved.py [--workers N]
"""

import numpy as np
from fine_tuning import fine_tuned_f1, split_of
from labels_needed import DATASETS, PROTOCOL, curves_of, rows_of, workers_option
from recording import RESULTS, publish

MOST_LABELS = 2000
DEFAULTS = PROTOCOL | {"models": ["fusion"], "strategies": ["auto"], "seeds": range(3)}


def whole_pool_f1(name):
    # One epoch on AG News is already more tokens than three on any other set but Banking77.
    epochs = 1 if name == "AG News" else 3
    model = f"distilbert(epochs={epochs}, batch_size=32, learning_rate=1e-4)"
    return fine_tuned_f1(DATASETS[name], model, seed=0)


def mean_curve(dataset, goal, workers):
    """The defaults' F1 by round, extended until it reaches the goal."""
    out = RESULTS / "labels_saved" / dataset.partition("(")[0]
    for rounds in range(5, MOST_LABELS // PROTOCOL["batch_size"] + 1, 5):
        rows = rows_of(DEFAULTS | {"datasets": [dataset], "rounds": rounds}, out, workers)
        if (curve := curves_of(rows)[dataset, "auto"].mean(axis=0)).max() >= goal:
            break
    return curve


def main():
    workers, rows = workers_option(__doc__), []
    for name, dataset in DATASETS.items():
        goal, size = whole_pool_f1(name), len(split_of(dataset, 0).pool)
        curve = mean_curve(dataset, goal, workers)
        if curve.max() >= goal:
            labels = PROTOCOL["batch_size"] * (np.argmax(curve >= goal) + 1)
            outcome = [f"{labels:,}", f"{1 - labels / size:.0%}"]
        else:
            outcome = [f"Not within {MOST_LABELS:,}, where it has {curve[-1]:.3f}", ""]
        rows.append([name, f"{size:,}", f"{goal:.3f}", *outcome])
    publish("labels_saved", ["Data", "Pool", "DistilBERT", "Labels to match it", "Saved"], rows)


if __name__ == "__main__":
    main()
