import numpy as np
import pytest
import torch
from scipy.special import softmax
from scipy.stats import zscore

import alkit
from alkit_plugins._torch.batching import Layout
from alkit_plugins._torch.network import Network, Pass
from alkit_plugins._torch.training import train
from tests.samples import corpus

TEXTS, LABELS = corpus(18, sentences=5)
AS_IN_THE_PAPER = "scale=False, cues=False, input_dropout=0, sentence_dropout=0, widening=4"


@pytest.fixture
def hbm(checkpoint):
    def classifier(options=""):
        spec = f"hbm(encoder={checkpoint!r}, encoder_layers=[1, 2], learning_rate=0.01, {options})"
        return alkit.Classifier(model=spec).fit(TEXTS, LABELS)

    return classifier


def the_papers_equations(weights, document, heads):
    """Probabilities, and the attention by layer and head, in NumPy."""
    w = {
        name: value.double().numpy().T
        for name, value in weights.items()
        if value.ndim < 3 and "." in name
    }
    width, attentions = document.shape[1], []
    for layer in ("layers.0", "layers.1"):

        def norm(rows, name, layer=layer):
            return zscore(rows, axis=1) * w[f"{layer}.{name}.weight"] + w[f"{layer}.{name}.bias"]

        q, k, v = (
            np.hsplit(document @ w[f"{layer}.{n}.weight"], heads) for n in ("query", "key", "value")
        )
        attention = [softmax(q[i] @ k[i].T / np.sqrt(width), axis=1) for i in range(heads)]
        multi = np.hstack([attention[i] @ v[i] for i in range(heads)]) @ w[f"{layer}.mix.weight"]
        attended = norm(document + multi, "mix_norm")
        change = np.maximum(attended @ w[f"{layer}.widen.weight"], 0) @ w[f"{layer}.narrow.weight"]
        document = norm(attended + change, "norm")
        attentions.append(attention)
    return softmax(np.tanh(document.mean(axis=0) @ w["pool.weight"]) @ w["head.weight"]), attentions


def test_predictions_and_saliency_follow_the_papers_equations(hbm):
    classifier = hbm(f"{AS_IN_THE_PAPER}, heads=2, epochs=4")
    model = classifier.model_
    probabilities, explained = classifier.predict_proba(TEXTS), classifier.explain(TEXTS)
    one_head = classifier.explain(TEXTS, explainer="saliency(layer=-1, head=1)")
    for row, item in enumerate(model.prepare(TEXTS)):
        document = item.vectors.astype(float).mean(axis=1)
        expected, attention = the_papers_equations(model.network.state_dict(), document, heads=2)
        np.testing.assert_allclose(probabilities[row], expected, atol=1e-3)
        sums = np.mean(attention, axis=(0, 1)).sum(axis=0)
        np.testing.assert_allclose([span.score for span in explained[row]], sums, atol=1e-3)
        assert [span.salient for span in explained[row]] == list(sums > 0.9 * sums.max())
        np.testing.assert_allclose(
            [s.score for s in one_head[row]], attention[-1][1].sum(0), atol=1e-3
        )


def test_inputs_are_standardised_on_the_training_sentences(hbm):
    model = hbm("epochs=1").model_
    vectors = np.concatenate([item.vectors for item in model.prepare(TEXTS)]).astype(float)
    np.testing.assert_allclose(model.network.mean, vectors.mean(axis=0), atol=1e-5)
    np.testing.assert_allclose(model.network.spread, vectors.std(axis=0), atol=1e-5)


def test_cutting_is_said_and_unread_sentences_score_zero(hbm):
    classifier, text = hbm("max_sentences=5, epochs=1"), "Rice soup. " * 7
    with pytest.warns(alkit.AlkitWarning, match="cut 1 of 2 texts to their first 5 sentences"):
        long, blank = classifier.explain([text, ""])
    assert [span.score > 0 for span in long] == [True] * 5 + [False] * 2
    assert blank == []
    with pytest.raises(alkit.AlkitError, match="has 2 layers"):
        classifier.explain(TEXTS, explainer="saliency(layer=2)")


def test_training_stops_at_the_first_epoch_below_the_stopping_loss(hbm):
    losses = hbm("epochs=99, stop_loss=0.5").model_.losses
    assert losses[-1] < 0.5 <= min(losses[:-1])


class Prior(Network):
    """Predicts the same for every text, and notes its weights at each step."""

    def __init__(self):
        super().__init__()
        self.head, self.history = torch.nn.Linear(1, 2), []
        torch.nn.init.zeros_(self.head.bias)

    def forward(self, items):
        self.history.append(self.head.bias.tolist())
        inputs = torch.zeros(len(items), 1)
        return Pass(self.head(inputs), inputs, Layout([1] * len(items), inputs.device))


SKEWED = {"items": [[0]] * 8, "y": np.array([0] * 6 + [1] * 2), "batch_size": 8}


@pytest.mark.parametrize(("balanced", "share"), [(False, 0.75), (True, 0.5)])
def test_class_weights_undo_the_skew(balanced, share):
    train(network := Prior(), **SKEWED, epochs=90, learning_rate=0.05, balanced=balanced)
    assert network.head.bias.softmax(0)[0].item() == pytest.approx(share, abs=0.01)


def test_roll_back_keeps_the_epoch_with_the_lowest_loss():
    losses = train(network := Prior(), **SKEWED, epochs=6, learning_rate=0.4, roll_back=True)
    assert np.argmin(losses) < 5
    assert network.head.bias.tolist() == network.history[np.argmin(losses) + 1]
