"""Whole projects with a labeler: do the audit's intervals hold the accuracy on other texts?"""

import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

import alkit
from benchmarks.machine_labels.labelers import LABELERS

RUNS, POOL, OTHERS, BATCHES, BATCH, AUDIT = 120, 300, 1_500, 2, 50, 0.4
SILENT = 0.05


class Recorded:
    def __init__(self, said):
        self.said = said

    def label(self, texts, classes):
        return [self.said[text] for text in texts]


def one_run(truth, make, seed, folder):
    rng, classes = np.random.default_rng(seed), sorted(set(truth.values()))
    texts = rng.permutation(np.array(list(truth), object))[: POOL + OTHERS].tolist()
    answers = make(np.array([classes.index(truth[text]) for text in texts]), len(classes), rng)
    pairs = zip(texts, answers, strict=True)
    said = {text: None if rng.random() < SILENT else classes[at] for text, at in pairs}
    choices = {"classes": classes, "model": "tfidf", "seed": seed, "audit": AUDIT}
    with alkit.Project(folder / f"{seed}.alkit", **choices) as project:
        project.add(texts[:POOL])
        project.prelabel(Recorded(said))
        for _ in range(BATCHES):
            for item in project.query(BATCH):
                project.label(item.id, truth[item.text])
        status, others = project.status(), texts[POOL:]
        real = {
            "model": project.classifier.score(others, [truth[text] for text in others]),
            "labeler": np.mean([said[text] == truth[text] for text in others]),
        }
    [labeler] = status["labelers"]
    told, better = {"model": status, "labeler": labeler}, labeler["comparison"]["better"]
    covered = {
        f"{who}_covered": int(
            told[who]["accuracy"]["low"] <= share <= told[who]["accuracy"]["high"]
        )
        for who, share in real.items()
    }
    wrongly = better is not None and real[better] < max(real.values())
    return covered | {"runs": 1, "advised": int(bool(better)), "advised_wrongly": int(wrongly)}


def measure():
    truth = {row["text"]: row["label"] for row in alkit.make("dataset", "trec6").load().train}
    makers, totals = list(LABELERS.values()), Counter()
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(RUNS):
            totals.update(one_run(truth, makers[seed % len(makers)], seed, Path(folder)))
            print(dict(totals), flush=True)
    return dict(totals)
