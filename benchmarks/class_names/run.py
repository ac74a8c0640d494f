"""The first 200 labels, when alkit and scikit-activeml both start from the class names."""

import pandas as pd
from sklearn.metrics import f1_score

import alkit
from alkit._plugins.files import load_file
from alkit.bench._split import split
from alkit.bench._suite import load_suite
from benchmarks.labels_needed.run import CLAIM as LONGER
from benchmarks.labels_needed.run import PEER
from benchmarks.shared.claim import Claim, table
from benchmarks.shared.datasets import DATASETS, LABELS_NEEDED
from benchmarks.shared.rounds import curves, keep, kept, run_suite, suite_parser

CLAIM = Claim(__file__)
SUITE = LABELS_NEEDED | {"title": "The defaults", "strategies": ["auto"]}
SUITE |= {"seeds": [0, 1, 2], "rounds": 4}
SUITES = {"alkit": SUITE, "peer": SUITE | PEER}
METHODS = {"alkit": "The defaults", "peer": "scikit-activeml"}
NO_LABELS = "no_labels"


def with_no_labels():
    """Each model's F1 from the class names and the unlabelled pool, on the suite's own splits."""
    suite = load_suite(SUITE)
    for dataset in DATASETS.values():
        data = alkit.make("dataset", dataset).load()
        for seed in SUITE["seeds"]:
            part = split(data, suite, seed)
            texts = [text for text, _ in part.pool.values()]
            for model in ("fusion", "peer"):
                learner = alkit.Learner(texts, classes=part.classes, model=model, seed=seed)
                predicted = learner.classifier.predict([row["text"] for row in part.test])
                f1 = f1_score([row["label"] for row in part.test], predicted, average="macro")
                yield {"dataset": dataset, "model": model, "seed": seed, "f1": f1}


def measure(options):
    load_file(str(LONGER.folder / "peer.py"))
    for name in options.suites:
        if name == NO_LABELS:
            keep(CLAIM, pd.DataFrame(with_no_labels()), name)
        else:
            keep(CLAIM, run_suite(SUITES[name], CLAIM.raw / name, options.workers), name)


def tables():
    starts = kept(CLAIM, NO_LABELS).groupby(["dataset", "model"]).f1.mean()
    rounds, rows, leads = {name: kept(CLAIM, name) for name in SUITES}, [], []
    for title, dataset in DATASETS.items():
        f1 = {name: curves(each[each.dataset == dataset], "f1") for name, each in rounds.items()}
        lead = 100 * (f1["alkit"] - f1["peer"]).mean(axis=1)
        leads.append(lead.mean())
        for name, method in METHODS.items():
            means = [starts[dataset, SUITES[name]["models"][0]], *f1[name][[50, 100, 200]].mean()]
            against = f"{lead.mean():+.1f} ± {lead.std():.1f}" if name == "alkit" else ""
            rows.append([title if against else "", method, *(f"{m:.3f}" for m in means), against])
    rows.append(["All five", METHODS["alkit"], "", "", "", "", f"{sum(leads) / len(leads):+.1f}"])
    header = ["Data", "Method", "No labels", "50", "100", "200", "Lead in points"]
    return {"table": table(header, rows)}


if __name__ == "__main__":
    CLAIM.main(suite_parser(__doc__, [NO_LABELS, *SUITES]), measure, tables)
