"""Test scores of fine-tuned models, cached because each takes minutes."""

import hashlib
import json
from pathlib import Path
from typing import Any

from sklearn.metrics import f1_score

import alkit
from alkit._plugins.registry import complete
from alkit.bench._environment import environment
from alkit.bench._plan import plugin_version
from alkit.bench._split import Split, split
from alkit.bench._suite import load_suite
from alkit_plugins._torch import checkpoints, hardware


def split_of(dataset: str, seed: int) -> Split:
    """The pool and test set that a benchmark cell has."""
    suite = load_suite({"datasets": [dataset], "models": ["fusion"], "strategies": ["auto"]})
    return split(alkit.make("dataset", dataset).load(), suite, seed)


def setup_of(data: Split, model: str, seed: int, rows: list[int]) -> dict[str, Any]:
    """All that a score depends on. A spec's defaults are spelt out, since they may change."""
    machine = environment()
    return {
        "data": data.digest,
        "rows": _digest(rows),
        "seed": seed,
        "model": str(complete("model", model)),
        "model_version": plugin_version("model", model),
        "weights": checkpoints.fingerprint(alkit.make("model", model).checkpoint),
        "versions": machine["versions"],
        "processor": machine["hardware"]["processor"],
        "threads": machine["hardware"]["threads"],
        "device": hardware.device().type,
        "precision": hardware.precision(),
    }


def fine_tuned(
    cache: Path, dataset: str, model: str, seed: int, rows: list[int] | None = None
) -> dict[str, Any]:
    """A row with the macro-F1 after training on these rows of the pool, or on all of it."""
    data = split_of(dataset, seed)
    rows = list(data.pool) if rows is None else rows
    setup = setup_of(data, model, seed, rows)
    path = cache / f"{_digest(setup)}.json"
    if not path.exists():
        texts, labels = zip(*(data.pool[row] for row in rows), strict=True)
        classifier = alkit.Classifier(model=model, seed=seed).fit(texts, labels)
        predicted = classifier.predict([row["text"] for row in data.test])
        f1 = f1_score([row["label"] for row in data.test], predicted, average="macro")
        cache.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(f1))
    run = {"dataset": dataset, "model": model, "seed": seed, "labels": len(rows)}
    return run | {"f1": json.loads(path.read_text()), "setup": json.dumps(setup)}


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
