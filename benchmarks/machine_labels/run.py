"""People's labels alone, and with a labeler's. The data's true labels stand in for people's."""

import json

import numpy as np
import pandas as pd

import alkit
from alkit._contracts.task import ONE_OF
from alkit._learning.corpus import HeldCorpus
from alkit._learning.engine import Engine
from alkit._learning.machine_labels import MachineLabels
from alkit.bench._environment import environment
from benchmarks.machine_labels import other_data
from benchmarks.machine_labels.labelers import LABELERS
from benchmarks.shared.claim import Claim, parser_for
from benchmarks.shared.datasets import DATASETS
from benchmarks.shared.fine_tuning import split_of
from benchmarks.shared.rounds import keep, kept

CLAIM = Claim(__file__)
SEEDS, BATCH, COUNTS = (0, 1, 2), 50, (50, 100, 200)
POOL, TEST = 2_000, 1_000
ALONE = "None"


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


def rounds(case, labeler):
    texts, truth = zip(*case.pool, strict=True)
    task, said = case.task, case.said.get(labeler, {})
    engine = Engine(
        HeldCorpus(texts),
        classes=case.classes,
        model=task.model,
        strategy=task.strategy,
        seed=case.seed,
        candidates="auto",
        task=task,
    )
    checked = frozenset()
    while len(engine.labels) < COUNTS[-1]:
        if said:
            engine.set_machine_labels(MachineLabels({labeler: said}, checked))
        if len(engine.labels) in COUNTS:
            yield measured(case, labeler, engine)
        query = engine.pick(BATCH)
        checked |= set(query.checks)
        engine.set_labels(engine.labels | {at: truth[at] for at in query.positions})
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


SUITES = {"simulated": simulated, "other": other_data.cases}


def measure(options):
    for name in options.suites:
        rows = []
        for case in SUITES[name]():
            rows += [row for labeler in (ALONE, *case.said) for row in rounds(case, labeler)]
            print(pd.DataFrame(rows).tail(3 + 3 * len(case.said)).round(3), flush=True)
        rows[0]["setup"] = json.dumps(environment() | {"alkit": alkit.__version__})
        keep(CLAIM, pd.DataFrame(rows), name)


def gains(name):
    """In points, by data, labeler and count of labels, as the mean over seeds."""
    rows = kept(CLAIM, name).fillna({"labeler": ALONE})
    means = 100 * rows.groupby(["data", "labeler", "labels"], sort=False).score.mean()
    alone = means.xs(ALONE, level="labeler")
    return rows, alone, means.drop(ALONE, level="labeler").sub(alone).reorder_levels([0, 1, 2])


def tables():
    return {}


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--suites", nargs="+", choices=list(SUITES), default=list(SUITES))
    CLAIM.main(parser, measure, tables)
