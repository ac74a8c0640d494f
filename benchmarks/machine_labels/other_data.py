"""GPT-4's recorded replies, and a simulated labeler in the other two tasks."""

import gzip
import json
import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import f1_score

import alkit
from alkit import classes_in_reply
from alkit._contracts.task import ANY_OF, ONE_OF, SCREENING
from alkit._learning.decisions import decided

SEEDS = (0, 1, 2)
NEVER_ASKED = 200


class Case(NamedTuple):
    """`pool` and `test` have texts and true answers. `said` is by labeler, and then by position."""

    title: str
    seed: int
    task: Any
    classes: list
    pool: list
    test: list
    said: dict


def score(case, engine):
    """Accuracy, micro-F1 for several labels, or in screening the share of relevant ones found."""
    task = case.task
    if task is SCREENING:
        relevant = [label for _, label in case.pool].count(task.sought)
        return list(engine.labels.values()).count(task.sought) / relevant
    texts, truth = zip(*case.test, strict=True)
    marks = (task.indicators(a, case.classes) for a in (truth, decided(engine.classifier, texts)))
    return f1_score(*marks, average="micro")


def _rows(name, part):
    """As the files have them, with every column."""
    with gzip.open(Path(os.environ["ALKIT_DATA"]) / name / f"{part}.jsonl.gz") as file:
        return [json.loads(line) for line in file]


def _shuffled(rows, rng):
    return [rows[at] for at in rng.permutation(len(rows))]


def gpt4(name, title, seed):
    """Only the 204 test rows have replies, so they are in the pool, and training rows test."""
    asked = _rows(name, "test")
    others = _shuffled(_rows(name, "train"), np.random.default_rng(seed))
    rows = [(row["text"], row["label"]) for row in asked + others]
    classes = sorted({label for _, label in rows})
    read = (classes_in_reply(row["gpt4_reply"], classes) or [] for row in asked)
    said = {at: names[0] if len(names) == 1 else None for at, names in enumerate(read)}
    size = len(asked) + NEVER_ASKED
    return Case(title, seed, ONE_OF, classes, rows[:size], rows[size:], {"GPT-4": said})


def several_labels(seed):
    """It misses 15% of a text's classes, and gives each other class once in a hundred times."""
    data, rng = alkit.make("dataset", "nlupp_banking").load(), np.random.default_rng(seed)
    rows = _shuffled(list({r["text"]: ANY_OF.answer(r["label"]) for r in data.train}.items()), rng)
    pool, test = rows[400:], rows[:400]
    classes = ANY_OF.classes_in(answer for _, answer in rows)
    chances = np.where(ANY_OF.indicators((answer for _, answer in pool), classes), 0.85, 0.01)
    said = ANY_OF.decide(rng.random(chances.shape) < chances, classes)
    labelers = {"Simulated": dict(enumerate(said))}
    return Case("NLU++ banking (micro-F1)", seed, ANY_OF, classes, pool, test, labelers)


def screening(seed):
    """It finds 85% of the relevant records, and calls a tenth of the others relevant too."""
    relevant, irrelevant = classes = list(SCREENING.classes)
    path, rng = Path(os.environ["ALKIT_DATA"]) / "screen_nagtegaal", np.random.default_rng(seed)
    records = alkit.read(next(path.glob("*.jsonl.gz")), task="screening")
    pool = list({record.text: record.label for record in records if record.text}.items())
    chances = [0.85 if label == relevant else 0.1 for _, label in pool]
    said = [relevant if rng.random() < chance else irrelevant for chance in chances]
    labelers = {"Simulated": dict(enumerate(said))}
    return Case("Nagtegaal (relevant records found)", seed, SCREENING, classes, pool, [], labelers)


def cases():
    for seed in SEEDS:
        yield screening(seed)
        yield several_labels(seed)
        yield gpt4("sib200_en", "SIB-200 English", seed)
        yield gpt4("sib200_hi", "SIB-200 Hindi", seed)
