import numpy as np
import pytest
import torch

import alkit
from alkit_plugins._torch import gradients
from tests.samples import corpus

TEXTS, LABELS = corpus(9, sentences=3)
CLASSES = ["food", "keys", "mail", "unseen"]


def fitted(spec):
    return alkit.Classifier(model=spec, classes=CLASSES).fit(TEXTS, LABELS).model_


def one_backward_pass_per_text_and_class(model, scope, squared):
    network, scores = model.network, []
    for item in model.prepare(TEXTS):
        score = 0.0
        for label in range(len(CLASSES)):
            network.zero_grad()
            log_p = network([item]).logits[0].log_softmax(0)
            (-log_p[label]).backward()
            if scope == "words":
                square = network.word_table().weight.grad.square().sum(1).max()
            else:
                parameters = (network.head if scope == "head" else network).parameters()
                square = sum(p.grad.square().sum() for p in parameters if p.grad is not None)
            score += log_p[label].exp().item() * (square if squared else square.sqrt()).item()
        scores.append(score)
    return scores


def check(model, scope="all", squared=True):
    np.testing.assert_allclose(
        model.gradient_lengths(TEXTS, scope=scope, squared=squared),
        one_backward_pass_per_text_and_class(model, scope, squared),
        rtol=1e-3,
    )


@pytest.fixture
def batched_only(monkeypatch):
    monkeypatch.delattr(gradients, "_by_autograd")


@pytest.mark.parametrize("squared", [True, False])
@pytest.mark.parametrize("scope", ["all", "head", "words"])
def test_egl_matches_one_backward_pass_per_text_and_class(checkpoint, batched_only, scope, squared):
    check(fitted(f"distilbert(checkpoint={checkpoint!r}, learning_rate=0.005)"), scope, squared)


@pytest.mark.parametrize("family", ["bert", "roberta"])
def test_egl_is_batched_for_the_bert_family(make_checkpoint, batched_only, family):
    check(fitted(f"transformer(checkpoint={make_checkpoint(family)!r}, epochs=1)"))


@pytest.mark.parametrize("family", ["mpnet", "electra", "albert"])
def test_egl_stays_exact_with_shared_or_broadcast_weights(make_checkpoint, family):
    check(fitted(f"transformer(checkpoint={make_checkpoint(family)!r}, epochs=1)"))


@pytest.mark.parametrize("scope", ["all", "head"])
def test_hbm_uses_the_same_batched_code(checkpoint, batched_only, scope):
    options = "encoder_layers=[1, 2], heads=2, epochs=3, learning_rate=0.01"
    check(fitted(f"hbm(encoder={checkpoint!r}, {options})"), scope)


def test_egl_stays_exact_through_recurrent_layers(vectors_file):
    check(fitted(f"han(vectors={vectors_file!r}, epochs=1, word_units=4, sentence_units=4)"))


@pytest.mark.parametrize("squared", [True, False])
def test_the_linear_closed_form_matches_autograd(squared):
    model, expected = fitted("tfidf(cost=1)"), []
    for text, p in zip(TEXTS, model.probabilities(TEXTS), strict=True):
        x = torch.tensor([*model.inputs([text]).grams.data, 1.0]).double()
        lengths = []
        for label in range(4):
            change = torch.zeros(4, len(x), dtype=torch.float64, requires_grad=True)
            (-(torch.tensor(p).log() + change @ x).log_softmax(0)[label]).backward()
            lengths.append(change.grad.norm().item() ** (2 if squared else 1))
        expected.append(p @ lengths)
    actual = model.gradient_lengths(TEXTS, scope="all", squared=squared)
    np.testing.assert_allclose(actual, expected, rtol=1e-4)
