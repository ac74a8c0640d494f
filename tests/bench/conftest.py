import json

import pytest

from tests.samples import corpus


@pytest.fixture
def suite(tmp_path):
    """A small suite on a file with enough wrong labels that scores differ between runs."""
    texts, labels = corpus(100)
    labels[::7] = ["food"] * len(labels[::7])
    rows = [{"text": text, "label": label} for text, label in zip(texts, labels, strict=True)]
    (tmp_path / "orders.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return {
        "datasets": [str(tmp_path / "orders.jsonl")],
        "models": ["tfidf"],
        "strategies": ["random", "entropy"],
        "metrics": ["f1"],
        "initial_size": 10,
        "batch_size": 5,
        "rounds": 2,
    }


@pytest.fixture
def no_figures(monkeypatch):
    """Drawing takes longer than these small runs do."""
    monkeypatch.setattr("alkit._reports.plots.figure", lambda description, draw: description)
