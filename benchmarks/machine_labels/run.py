"""People's labels alone, and with a labeler's. The data's true labels stand in for people's."""

import json
from itertools import chain

import numpy as np
import pandas as pd

import alkit
from alkit._contracts.task import ONE_OF
from alkit._learning.corpus import HeldCorpus
from alkit._learning.engine import Engine
from alkit._learning.machine_labels import MachineLabels
from alkit.bench._environment import environment
from benchmarks.machine_labels import coverage, other_data
from benchmarks.machine_labels.labelers import LABELERS
from benchmarks.shared.claim import Claim, parser_for, table
from benchmarks.shared.datasets import DATASETS
from benchmarks.shared.fine_tuning import split_of
from benchmarks.shared.rounds import keep, kept

CLAIM = Claim(__file__)
SEEDS, BATCH, COUNTS = (0, 1, 2), 50, (50, 100, 200)
POOL, TEST = 2_000, 1_000
ALONE, GOOD, UNCORRECTED = "None", "Good", "Good, uncorrected"


def simulated():
    for title, dataset in DATASETS.items():
        for seed in SEEDS:
            data, rng = split_of(dataset, seed), np.random.default_rng(seed)
            rows = list(data.pool.values())
            pool = [rows[at] for at in rng.permutation(len(rows))[:POOL]]
            y = np.array([data.classes.index(label) for _, label in pool])
            said = {
                name: {at: data.classes[i] for at, i in enumerate(make(y, len(data.classes), rng))}
                for name, make in LABELERS.items()
            }
            test = [(row["text"], row["label"]) for row in data.test[:TEST]]
            yield other_data.Case(title, seed, ONE_OF, data.classes, pool, test, said)


def engine_for(case):
    task = case.task
    return Engine(
        HeldCorpus(text for text, _ in case.pool),
        classes=case.classes,
        model=task.model,
        strategy=task.strategy,
        seed=case.seed,
        candidates="auto",
        task=task,
    )


def rounds(case, labeler):
    engine, said, checked = engine_for(case), case.said.get(labeler, {}), frozenset()
    while len(engine.labels) < COUNTS[-1]:
        if said:
            engine.set_machine_labels(MachineLabels({labeler: said}, checked))
        if len(engine.labels) in COUNTS:
            yield measured(case, labeler, engine)
        query = engine.pick(BATCH)
        checked |= set(query.checks)
        engine.set_labels(engine.labels | {at: case.pool[at][1] for at in query.positions})
    if said:
        engine.set_machine_labels(MachineLabels({labeler: said}, checked))
    yield measured(case, labeler, engine)


def measured(case, labeler, engine):
    row = {"data": case.title, "labeler": labeler, "seed": case.seed, "labels": len(engine.labels)}
    row["score"] = other_data.score(case, engine)
    likeliest = {each.position: each.answer for each in reversed(engine.helpers.rows)}
    if likeliest:
        truth, said = [case.pool[at][1] for at in likeliest], case.said[labeler]
        row["as_given"] = np.mean([said[at] == case.pool[at][1] for at in likeliest])
        row["corrected"] = np.mean(case.task.hits(truth, likeliest.values()))
    return row


def uncorrected():
    """The good labeler's answers as they came, beside the first 50 labels of people."""
    for case in simulated():
        said, engine = case.said[GOOD], engine_for(case)
        engine.set_machine_labels(MachineLabels({GOOD: said}))
        answers = said | {at: case.pool[at][1] for at in engine.pick(BATCH).positions}
        classifier = alkit.Classifier(classes=case.classes, seed=case.seed)
        classifier.fit([text for text, _ in case.pool], answers.values())
        row = {"data": case.title, "labeler": UNCORRECTED, "seed": case.seed, "labels": BATCH}
        yield row | {"score": classifier.score(*zip(*case.test, strict=True))}


def rows_of(cases):
    for case in cases:
        for labeler in (ALONE, *case.said):
            yield from rounds(case, labeler)


def measure(options):
    suites = {
        "simulated": rows_of(simulated()),
        "other": chain(rows_of(other_data.cases()), uncorrected()),
    }
    for name in options.suites:
        if name == "coverage":
            CLAIM.record(coverage=coverage.measure())
            continue
        rows = [print(row, flush=True) or row for row in suites[name]]
        rows[0]["setup"] = json.dumps(environment() | {"alkit": alkit.__version__})
        keep(CLAIM, pd.DataFrame(rows), name)


def tables():
    both = pd.concat([kept(CLAIM, name) for name in ("simulated", "other")])
    both = both.fillna({"labeler": ALONE})  # pandas reads "None" as a missing value.
    means = 100 * both.pivot_table("score", ["data", "labeler"], "labels", sort=False)

    def gain(data, labeler):
        return means.loc[data, labeler] - means.loc[data, ALONE]

    def spelt(values, form="+.1f"):
        return " / ".join(format(value, form) for value in values)

    def row(data, labelers):
        return [
            data,
            spelt(means.loc[data, ALONE], ".1f"),
            *(spelt(gain(data, x)) for x in labelers),
        ]

    overall = [spelt(sum(gain(data, x) for data in DATASETS) / len(DATASETS)) for x in LABELERS]
    five = [*(row(data, LABELERS) for data in DATASETS), ["All five", "", *overall]]
    others = means.drop(list(DATASETS)).drop(ALONE, level="labeler").index
    rest = [[data, labeler, *row(data, [labeler])[1:]] for data, labeler in others]

    every = np.array([gain(data, labeler) for data in DATASETS for labeler in LABELERS])
    good, raw = (means[BATCH].xs(name, level="labeler").mean() for name in (GOOD, UNCORRECTED))
    counts = CLAIM.figures()["coverage"]
    checks = [
        ["Mean gain over the five sets, four labelers and three counts", f"{every.mean():+.1f}"],
        ["The least of those gains", f"{every.min():+.1f}"],
        ["Good labeler at 50 labels: corrected / taken as it is", spelt([good, raw], ".1f")],
        ["The model's interval held its accuracy", "{model_covered} of {runs}".format(**counts)],
        ["The labeler's interval held its", "{labeler_covered} of {runs}".format(**counts)],
        ["Advice on which to use was wrong", "{advised_wrongly} of {advised}".format(**counts)],
    ]
    parts = [
        table(["Data", "No labeler", *LABELERS], five),
        table(["Data", "Labeler", "No labeler", "Gain"], rest),
        table(["Check", "Result"], checks),
    ]
    return {"table": "\n".join(parts)}


if __name__ == "__main__":
    parser, names = parser_for(__doc__), ["simulated", "other", "coverage"]
    parser.add_argument("--suites", nargs="+", choices=names, default=names)
    CLAIM.main(parser, measure, tables)
