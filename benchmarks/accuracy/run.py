"""How often do the 95% intervals of `alkit status` hold on texts that the project never had?

Each run is a whole project with `tfidf` and `margin`, on a fresh sample of a data set's training
rows. Its final model is then scored on 1,000 other rows. The seeds take the data sets in turn.
"""

from argparse import Namespace
from functools import cache, partial
from statistics import fmean
from typing import Any

from scipy.stats import binomtest
from sklearn.metrics import f1_score

import alkit
from benchmarks.accuracy.behaviours import BEHAVIOURS, Job
from benchmarks.shared.claim import Claim, parser_for, table
from benchmarks.shared.scripted import project_for, resumed, shuffled

CLAIM = Claim(__file__)
DATASETS = ("trec6", "tweeteval_emotion")
RUNS, NEW_TEXTS, RATER_TEXTS = 400, 1_000, 200


@cache
def hard_texts(dataset: str) -> tuple[set[str], set[str]]:
    """Those that a small model gets wrong, and those that it was trained on."""
    rows = shuffled(dataset, 0)
    rater = alkit.Classifier(model="tfidf").fit(*zip(*rows[:RATER_TEXTS], strict=True))
    said = rater.predict([text for text, _ in rows])
    wrong = {text for (text, label), guess in zip(rows, said, strict=True) if guess != label}
    return wrong, {text for text, _ in rows[:RATER_TEXTS]}


def run(behaviour: str, seed: int) -> dict[str, Any]:
    dataset = DATASETS[seed % len(DATASETS)]
    hard, used = hard_texts(dataset)
    # Each behaviour has its own samples, so that the rows of the table are independent.
    seed += 10_000 * list(BEHAVIOURS).index(behaviour)
    rows = [row for row in shuffled(dataset, seed) if row[0] not in used]
    new, labels = zip(*rows[:NEW_TEXTS], strict=True)
    choices = {"classes": sorted({label for _, label in rows}), "strategy": "margin"}
    with project_for(seed, model="tfidf", **choices) as (project, path):
        BEHAVIOURS[behaviour](Job(project, path, dict(rows[NEW_TEXTS:]), hard))
        accuracy, predicted = project.status()["accuracy"], project.classifier.predict(new).tolist()
    true = fmean(a == b for a, b in zip(labels, predicted, strict=True))
    f1, size = accuracy["macro_f1"], accuracy["size"]
    wilson = binomtest(accuracy["correct"], size).proportion_ci(method="wilson") if size else (0, 1)
    true_f1 = float(f1_score(labels, predicted, average="macro"))
    return {
        "covered": accuracy["low"] <= true <= accuracy["high"],
        "too_high": true < accuracy["low"],
        "width": accuracy["high"] - accuracy["low"],
        "wilson_width": float(wilson[1] - wilson[0]),
        "answered": size,
        "unanswered": accuracy["unanswered"],
        "f1_covered": f1["low"] <= true_f1 <= f1["high"],
        "f1_width": f1["high"] - f1["low"],
    }


def measure(options: Namespace) -> None:
    means = {}
    for number, name in enumerate(BEHAVIOURS):
        runs = resumed(CLAIM.raw / f"{number}.jsonl", options.runs, partial(run, name))
        means[name] = {key: round(fmean(each[key] for each in runs), 4) for key in runs[0]}
    CLAIM.record(runs=options.runs, datasets=DATASETS, behaviours=means)


def tables() -> dict[str, str]:
    figures = CLAIM.figures()
    header = [f"What the person did ({figures['runs']} runs each)", "Audit texts answered"]
    header += ["Unanswered", "Accuracy covered", "Width", "Wilson's", "Macro-F1 covered", "Width"]
    rows = [
        [
            name,
            *(f"{mean[key]:.0f}" for key in ("answered", "unanswered")),
            f"{mean['covered']:.1%}",
            *(f"{100 * mean[key]:.0f}" for key in ("width", "wilson_width")),
            f"{mean['f1_covered']:.1%}",
            f"{100 * mean['f1_width']:.0f}",
        ]
        for name, mean in figures["behaviours"].items()
    ]
    return {"table": table(header, rows)}


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--runs", type=int, default=RUNS, help="for each behaviour")
    CLAIM.main(parser, measure, tables)
