"""With several labels a text, do the audit's intervals hold, and are the likely errors real?

"projects" runs whole projects with `tfidf`, and scores each final model on 1,000 other texts.
"audits" draws many audits from one model's predictions. Both use training rows only.
"""

import random
from argparse import Namespace
from collections import Counter
from functools import cache, partial
from statistics import fmean
from typing import Any

import numpy as np
from sklearn.metrics import f1_score

import alkit
from alkit._contracts.task import ANY_OF
from alkit._learning import f1
from alkit._learning.decisions import decided
from alkit._project.training import cross_validation, suspects
from benchmarks.accuracy.behaviours import BEHAVIOURS, Job
from benchmarks.shared.claim import Claim, parser_for, table
from benchmarks.shared.scripted import project_for, resumed

CLAIM = Claim(__file__)
DATASETS = ("nlupp_banking", "goemotions", "reuters_topics")
AUDITS, NEW_TEXTS, LABELS, SLIPS = 200, 1_000, 500, 0.05
AVERAGES, AUDIT_SIZES, LOOKS = ("micro", "macro"), (40, 200), range(20, 601, 20)
PEOPLE = {  # The number of projects is larger where a first sample fell short.
    "Plain labelling": 50,
    "Labelled easy texts by search first": 200,
    "Skipped half of the hard texts": 50,
    "Returned only the easy part of an audit batch": 50,
    "The same, and labelled 100 more": 200,
}


@cache
def distinct(dataset: str) -> list[tuple[str, tuple[str, ...]]]:
    rows = alkit.make("dataset", dataset).load().train
    return list({" ".join(row["text"].split()): tuple(row["label"]) for row in rows}.items())


def shuffled(dataset: str, seed: int) -> list[tuple[str, tuple[str, ...]]]:
    return random.Random(seed).sample(distinct(dataset), len(distinct(dataset)))


def classes_of(dataset: str) -> list[str]:
    return sorted({name for _, labels in distinct(dataset) for name in labels})


def trained(dataset: str, rows: list[Any]) -> alkit.Classifier:
    classifier = alkit.Classifier(model="tfidf", task="multi_label", classes=classes_of(dataset))
    return classifier.fit(*zip(*rows, strict=True))


def true_scores(classifier: alkit.Classifier, rows: list[Any]) -> tuple[dict[str, float], Any]:
    texts, labels = zip(*rows, strict=True)
    answers = ANY_OF.parse(labels), decided(classifier, texts)
    marks = [ANY_OF.indicators(each, classifier.classes_.tolist()) for each in answers]
    scores = {name: float(f1_score(*marks, average=name, zero_division=0)) for name in AVERAGES}
    return scores, list(zip(*answers, strict=True))


def judged(true: dict[str, float], found: dict[str, Any]) -> dict[str, float]:
    covered = {f"{n} covered": found[n]["low"] <= true[n] <= found[n]["high"] for n in AVERAGES}
    return covered | {f"{n} width": found[n]["high"] - found[n]["low"] for n in AVERAGES}


@cache
def hard_texts(dataset: str) -> set[str]:
    """Those for which a small model, trained on 200 of them, is wrong about two classes or more."""
    rows = shuffled(dataset, 0)
    said = trained(dataset, rows[:200]).predict([text for text, _ in rows])
    return {
        t for (t, labels), guess in zip(rows, said, strict=True) if len({*labels} ^ {*guess}) > 1
    }


def project(behaviour: str, seed: int) -> dict[str, Any]:
    dataset = DATASETS[0]
    seed += 10_000 * list(PEOPLE).index(behaviour)
    rows, choices = shuffled(dataset, seed), {"classes": classes_of(dataset), "strategy": "margin"}
    with project_for(seed, model="tfidf", task="multi_label", **choices) as (opened, path):
        BEHAVIOURS[behaviour](job := Job(opened, path, dict(rows[NEW_TEXTS:]), hard_texts(dataset)))
        accuracy, shares = opened.status()["accuracy"], opened.shares()
        true, _ = true_scores(opened.classifier, rows[:NEW_TEXTS])
        counts = Counter(name for row in opened.records() for name in job.truth[row["text"]])
    held = [
        row["low"] - 1e-9 <= counts[row["name"]] / shares["items"] <= row["high"] + 1e-9
        for row in shares["classes"]
    ]
    found = {n: accuracy[f"{n}_f1"] for n in AVERAGES}
    error = found["micro"]["estimate"] - true["micro"]
    return judged(true, found) | {"shares": fmean(held), "micro error": error}


def audits(dataset: str) -> dict[str, Any]:
    rows, classes, rng = shuffled(dataset, 0), classes_of(dataset), random.Random(0)
    true, pairs = true_scores(trained(dataset, rows[:LABELS]), rows[LABELS:][:3_000])
    outcomes, found = [f1.outcome(ANY_OF, *pair) for pair in pairs], {}
    for size in AUDIT_SIZES:
        drawn = (Counter(rng.choices(outcomes, k=size)) for _ in range(AUDITS))
        each = ({"micro": f1.micro(one), "macro": f1.macro(one, classes, 0)} for one in drawn)
        found[str(size)] = means([judged(true, figures) for figures in each])
    for name, target in {"lucky": true["micro"], "earned": true["micro"] - 0.1}.items():
        found[name] = fmean(
            stops(rng.choices(outcomes, k=LOOKS[-1]), target) for _ in range(AUDITS)
        )
    return found | {"slips": np.sum([slips(dataset, seed) for seed in range(2)], axis=0).tolist()}


def stops(outcomes: list[f1.Outcome], target: float) -> bool:
    rule, history = alkit.make("stopping", f"target_f1(micro={target})"), []
    for size in LOOKS:
        micro = f1.micro(Counter(outcomes[:size]))
        history.append(
            alkit.Snapshot(labels=size, audit_f1=micro["worst"], audit_f1_worth=micro["worth"])
        )
        if rule.check(history):
            return True
    return False


def slips(dataset: str, seed: int) -> list[int]:
    """How many likely errors are slips, how many are shown, and how many slips there are."""
    (texts, labels), rng = zip(*shuffled(dataset, seed)[:LABELS], strict=True), random.Random(seed)
    marks, slipped = ANY_OF.indicators(ANY_OF.parse(labels), classes_of(dataset)), set()
    marks = marks[:, marks.sum(axis=0) > 1]
    for row in rng.sample(range(LABELS), round(SLIPS * LABELS)):
        drops = int(rng.random() < 0.5 and marks[row].any())
        column = rng.choice(np.flatnonzero(marks[row] == drops).tolist())
        marks[row, column] = 1 - drops
        slipped.add((row, column))
    probabilities = np.zeros(marks.shape)
    for out, predicted, _ in cross_validation.held_out(ANY_OF, texts, marks, "tfidf", seed):
        probabilities[out] = predicted
    shown = {doubt[:2] for doubt in suspects.of(ANY_OF, probabilities, marks)}
    return [len(shown & slipped), len(shown), len(slipped)]


def means(runs: list[dict[str, Any]]) -> dict[str, float]:
    return {key: round(fmean(run[key] for run in runs), 4) for key in runs[0]}


def measure(options: Namespace) -> None:
    if "projects" in options.parts:
        found = {}
        for number, (name, usual) in enumerate(PEOPLE.items()):
            path = CLAIM.raw / f"{number}.jsonl"
            runs = resumed(path, options.runs or usual, partial(project, name))
            found[name] = {"runs": len(runs)} | means(runs)
        CLAIM.record_part("projects", rows=found)
    if "audits" in options.parts:
        CLAIM.record_part("audits", runs=AUDITS, rows={name: audits(name) for name in DATASETS})


def tables() -> dict[str, str]:
    def cells(mean: dict[str, float]) -> list[str]:
        pairs = [
            (f"{mean[f'{n} covered']:.1%}", f"{100 * mean[f'{n} width']:.0f}") for n in AVERAGES
        ]
        return [*pairs[0], *pairs[1]]

    projects, drawn = (CLAIM.figures()[part] for part in ("projects", "audits"))
    rows = [
        [f"{dataset}, {size} audit texts", drawn["runs"], *cells(found[str(size)]), ""]
        for dataset, found in drawn["rows"].items()
        for size in AUDIT_SIZES
    ]
    titles = {list(PEOPLE)[-1]: "Added other texts, and labelled 100 more"}
    rows += [
        [titles.get(name, name), mean["runs"], *cells(mean), f"{mean['shares']:.1%}"]
        for name, mean in projects["rows"].items()
    ]
    header = [
        "Case",
        "Runs",
        "Micro-F1 covered",
        "Width",
        "Macro-F1 covered",
        "Width",
        "Shares covered",
    ]
    advice = [
        [name, f"{found['lucky']:.1%}", f"{found['earned']:.1%}", *found["slips"][::-1]]
        for name, found in drawn["rows"].items()
    ]
    second = ["Data", "Stopped at the target", "Stopped 10 points above it"]
    second += ["Slips", "Likely errors shown", "Of those, slips"]
    return {"intervals": table(header, rows), "advice": table(second, advice)}


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--runs", type=int, help="projects for each behaviour")
    parser.add_argument(
        "--parts", nargs="+", choices=("projects", "audits"), default=("projects", "audits")
    )
    CLAIM.main(parser, measure, tables)
