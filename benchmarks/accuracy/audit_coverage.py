"""How often does the 95% interval of `alkit status` cover the accuracy on the rest of the pool?

    ALKIT_DATA=FOLDER python benchmarks/audit_coverage.py retrained|frozen

Each run labels a fresh sample of a data set with its published labels, and checks one interval. The
pool is small on purpose: the strategy then drains it of hard texts, which is when an audit goes
wrong. A "retrained" run is a whole project. A "frozen" run puts the picks of a model that was
trained once, on other texts, through the project's queue and audit: cheap enough for many runs.
"""

import json
import logging
import random
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from alkit._project.classes import Classes
from scipy.stats import binomtest, entropy

import alkit
from alkit._project import answers, audit, importing, migrations, queue, settings

Rows = list[tuple[str, Any]]
Run = dict[str, float]

DATASETS = ("trec6", "tweeteval_emotion")
POOL, BATCHES = 500, (60, 70, 70)
RETRAINED_RUNS, FROZEN_RUNS, FROZEN_TRAINING = 50, 400, 300


def retrained(rows: Rows) -> Iterator[Run]:
    for seed in range(RETRAINED_RUNS):
        truth = dict(random.Random(seed).sample(rows, POOL))
        with (
            tempfile.TemporaryDirectory() as folder,
            alkit.Project(f"{folder}/p", model="tfidf", strategy="entropy", seed=seed) as project,
        ):
            project.add(list(truth))
            for size in BATCHES:
                for item in project.query(size):
                    project.label(item.id, truth.pop(item.text))
            accuracy = project.status()["accuracy"]
            yield outcome(accuracy, project.classifier.score(list(truth), list(truth.values())))


def frozen(rows: Rows) -> Iterator[Run]:
    rows = random.Random(0).sample(rows, len(rows))
    model = alkit.Classifier(model="tfidf").fit(*zip(*rows[:FROZEN_TRAINING], strict=True))
    rows = rows[FROZEN_TRAINING:]
    texts = [text for text, _ in rows]
    p = model.predict_proba(texts)
    predicted = dict(zip(texts, model.classes_[p.argmax(axis=1)].tolist(), strict=True))
    doubt = dict(zip(texts, entropy(p, axis=1), strict=True))
    for seed in range(FROZEN_RUNS):
        truth = dict(random.Random(seed).sample(rows, POOL))
        ranked = sorted(enumerate(truth, 1), key=lambda pair: -doubt[pair[1]])
        with closing(sqlite3.connect(":memory:")) as db:
            migrations.migrate(db)
            for name, value in {"seed": seed, "audit": 0.2, "overlap": 0}.items():
                settings.put(db, name, value)
            importing.add(db, list(truth))
            queue.replace(db, [queue.Pick(text_id) for text_id, _ in ranked], 0)
            classes = Classes(db)
            for item in queue.take(db, queue.Holder(""), sum(BATCHES)):
                class_id = classes.admit(truth.pop(item.text))
                answers.record(db, classes, item.id, "", "label", class_id=class_id)
            sample = audit.sample(db, classes)
        accuracy = audit.accuracy(sample, [predicted[text] for text in sample.texts])
        yield outcome(accuracy, fmean(predicted[text] == label for text, label in truth.items()))


def outcome(accuracy: Any, true: float) -> Run:
    return {
        "covered": accuracy["low"] <= true <= accuracy["high"],
        "error": accuracy["estimate"] - true,
        "audit_size": accuracy["size"],
        "true_accuracy": true,
    }


def summary(runs: list[Run]) -> dict[str, Any]:
    covered, errors = sum(int(r["covered"]) for r in runs), [r["error"] for r in runs]
    interval = binomtest(covered, len(runs)).proportion_ci()
    return {
        "runs": len(runs),
        "covered": covered,
        "coverage_interval": [round(float(end), 3) for end in interval],
        "mean_error": round(fmean(errors), 4),
        "mean_error_se": round(stdev(errors) / len(runs) ** 0.5, 4),
        "mean_audit_size": round(fmean(r["audit_size"] for r in runs), 1),
        "mean_true_accuracy": round(fmean(r["true_accuracy"] for r in runs), 3),
    }


def main() -> None:
    logging.getLogger("alkit").setLevel(logging.ERROR)
    if (simulate := {"retrained": retrained, "frozen": frozen}.get(sys.argv[-1])) is None:
        sys.exit(__doc__)
    runs = {}
    for name in DATASETS:
        train = alkit.make("dataset", name).load().train
        rows = list({" ".join(row["text"].split()): row["label"] for row in train}.items())
        runs[name] = list(simulate(rows))
    runs["all"] = [each for name in DATASETS for each in runs[name]]
    result = {"pool": POOL, "labels": sum(BATCHES)} | {name: summary(runs[name]) for name in runs}
    path = Path(__file__).parent / "results" / f"audit_coverage_{sys.argv[-1]}.json"
    path.write_text(text := json.dumps(result, indent=2) + "\n")
    print(text)


if __name__ == "__main__":
    main()
