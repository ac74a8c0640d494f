"""The default model's picks and accuracy with its encoder in int8, against fp32.

Each precision trains and scores with its own vectors, as it does for a user. All texts are
training rows, and TREC-6's are not those on which the rounding was tuned.
"""

import os

import numpy as np
from sklearn.metrics import f1_score

import alkit
from alkit_plugins._numeric.arrays import margin_uncertainty
from benchmarks.shared.claim import table
from benchmarks.shared.datasets import DATASETS, shuffled

SETS, TEXTS, LABELS, TOP, DRAWS = ("TREC-6", "Banking77"), 2000, 500, 100, 5


def top_and_f1(precision, texts, y, draw):
    os.environ["ALKIT_PRECISION"] = precision
    labeled, rest = np.split(np.random.default_rng(draw).permutation(TEXTS), [LABELS])
    classifier = alkit.Classifier().fit(texts[labeled], y[labeled])
    probabilities = classifier.predict_proba(texts[rest])
    f1 = f1_score(y[rest], classifier.classes_[probabilities.argmax(1)], average="macro")
    return set(np.argsort(-margin_uncertainty(probabilities))[:TOP]), round(f1, 4)


def measure():
    figures = {}
    for name in SETS:
        rows = alkit.make("dataset", DATASETS[name]).load().train
        label_of = {row["text"]: row["label"] for row in rows}
        texts = np.array(shuffled(label_of)[:TEXTS], object)
        y = np.array([label_of[text] for text in texts])
        (plain, plain_f1), (rough, rough_f1) = (
            zip(*(top_and_f1(precision, texts, y, draw) for draw in range(DRAWS)), strict=True)
            for precision in ("fp32", "int8")
        )
        kept = [len(a & b) for a, b in zip(plain, rough, strict=True)]
        figures[name] = {"top_picks_kept": kept, "f1": {"fp32": plain_f1, "int8": rough_f1}}
    return figures


def as_table(figures):
    header = [f"Of fp32's top {TOP} picks, int8 keeps", "Mean", "Macro-F1 in fp32", "In int8"]
    rows = [
        [
            name,
            ", ".join(map(str, each["top_picks_kept"])),
            f"{np.mean(each['top_picks_kept']):.1f}",
            *(f"{np.mean(scores):.3f}" for scores in each["f1"].values()),
        ]
        for name, each in figures.items()
    ]
    return table(["Data", *header], rows)
