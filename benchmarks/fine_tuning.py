"""Test scores of fine-tuned models, kept on disk because each takes minutes."""

import hashlib
import json

from recording import RESULTS
from sklearn.metrics import f1_score

import alkit
from alkit.bench._split import split
from alkit.bench._suite import load_suite

FOLDER = RESULTS / "fine_tuning"


def split_of(dataset, seed):
    """The pool and test set that a benchmark cell has."""
    suite = load_suite({"datasets": [dataset], "models": ["fusion"], "strategies": ["auto"]})
    return split(alkit.make("dataset", dataset).load(), suite, seed)


def fine_tuned_f1(dataset, model, seed, rows=None):
    """Macro-F1 after training on these rows of the pool, or on all of it."""
    key = hashlib.sha256(repr((dataset, model, seed, rows)).encode()).hexdigest()[:12]
    path = FOLDER / f"{dataset.partition('(')[0]}-{key}.json"
    if not path.exists():
        data = split_of(dataset, seed)
        texts, labels = zip(*(data.pool[row] for row in rows or data.pool), strict=True)
        classifier = alkit.Classifier(model=model, seed=seed).fit(texts, labels)
        predicted = classifier.predict([row["text"] for row in data.test])
        f1 = f1_score([row["label"] for row in data.test], predicted, average="macro")
        run = {"dataset": dataset, "model": model, "seed": seed, "labels": len(texts), "f1": f1}
        FOLDER.mkdir(exist_ok=True)
        path.write_text(json.dumps(run) + "\n")
    return json.loads(path.read_text())["f1"]
