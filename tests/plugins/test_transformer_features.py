"""A transformer's features, and which strategies get them."""

import numpy as np
import pytest
import torch
import transformers

import alkit
from alkit._plugins.registry import complete
from tests.samples import corpus

TEXTS, LABELS = corpus(45)


def test_features_are_the_pretrained_last_layers_mean_before_and_after_training(checkpoint):
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint)
    stock = transformers.AutoModel.from_pretrained(checkpoint)
    with torch.no_grad():
        states = [stock(torch.tensor([tokenizer.encode(text)]))[0] for text in TEXTS[:5]]
    expected = pytest.approx(np.array([each[0, 1:-1].mean(0).numpy() for each in states]), abs=2e-3)
    spec = f"distilbert(checkpoint={checkpoint!r}, epochs=1, learning_rate=0.01)"
    assert alkit.make("model", spec).features(TEXTS[:5]) == expected
    assert alkit.Classifier(model=spec).fit(TEXTS, LABELS).model_.features(TEXTS[:5]) == expected


def picks(model, strategy):
    learner, picked = alkit.Learner(TEXTS, model=model, strategy=strategy), []
    for _ in range(2):
        picked += (batch := learner.query(6))
        learner.teach(batch, [LABELS[row] for row in batch])
    return picked


@pytest.mark.parametrize("strategy", ["auto", "typiclust", "herding"])
def test_a_strategy_that_can_do_without_features_gets_them_only_with_cold_start(
    strategy, checkpoint, monkeypatch
):
    spec = f"distilbert(checkpoint={checkpoint!r}, epochs=1)"
    default, cold = picks(spec, strategy), picks(f"{spec[:-1]}, cold_start=True)", strategy)
    assert default[:6] == picks(spec, "random")[:6] != cold[:6]
    monkeypatch.setattr(type(alkit.make("model", spec)), "features", None)
    assert default == picks(spec, strategy)


def test_a_strategy_that_needs_features_starts_on_them(checkpoint):
    spec = f"distilbert(checkpoint={checkpoint!r})"
    assert picks(spec, "probcover")[:6] != picks(spec, "random")[:6]


def test_the_completed_spec_is_still_the_one_that_stored_runs_are_keyed_by():
    assert "cold_start" not in str(complete("model", "distilbert"))
    assert "cold_start=True" in str(complete("model", "distilbert(cold_start=True)"))
