"""Every built-in model's logits, and its use of `TrainingData.sample_weight`."""

import numpy as np
import pytest
from scipy import special
from sklearn.kernel_ridge import KernelRidge

import alkit
from alkit_plugins._numeric import ridge, self_training
from alkit_plugins._torch.training import train
from alkit_plugins.models.linear.svm import _solve
from tests.plugins.test_hbm import Prior
from tests.samples import TOPICS, corpus

TEXTS, _ = corpus(36)
Y, NEW = np.arange(24) % 3, TEXTS[24:]
REPEATS = np.random.default_rng(0).integers(1, 5, 24)
REPEATED = np.repeat(np.arange(24), REPEATS)


@pytest.fixture(params=alkit.available("model"))
def spec(request, make_checkpoint, vectors_file):
    encoder, vectors = f"encoder={make_checkpoint('roberta')!r}", f"vectors={vectors_file!r}"
    tuned = f"checkpoint={make_checkpoint('distilbert')!r}, epochs=2, learning_rate=0.01"
    options = {
        "tfidf": "",
        "screener": "",
        "fusion": encoder,
        "tuned": encoder,
        "hbm": f"{encoder}, encoder_layers=[0], epochs=2, learning_rate=0.001",
        "han": f"{vectors}, epochs=3, learning_rate=0.01",
        "roberta_svm": encoder,
        "fasttext_svm": vectors,
    }
    return f"{request.param}({options.get(request.param, tuned)})"


def fitted(spec, texts=TEXTS[:24], y=Y, weights=None):
    model = alkit.make("model", spec)
    model.fit(alkit.TrainingData(texts, y, (*TOPICS, "unseen"), 0, NEW, sample_weight=weights))
    return model


def test_the_softmax_of_the_logits_is_the_probabilities(spec):
    model = fitted(spec)
    assert np.isfinite(logits := model.logits(NEW)).all()
    assert special.softmax(logits, axis=1) == pytest.approx(model.probabilities(NEW), abs=1e-6)


def test_weights_of_one_change_nothing_and_a_weight_of_zero_is_absence(spec):
    weights, y = np.r_[0, 0, np.ones(24)], np.r_[3, 1, Y]
    with_extras = fitted(spec, ["Unheard words.", NEW[0], *TEXTS[:24]], y, weights)
    assert np.array_equal(with_extras.logits(NEW), fitted(spec).logits(NEW))


@pytest.mark.parametrize("winner", [0, 1])
def test_of_two_labels_for_the_same_texts_the_heavier_wins(spec, winner):
    texts, y = TEXTS[:2] * 4, np.array([0, 1, 0, 1, 1, 0, 1, 0])
    weights = np.repeat([[1, 0.02], [0.02, 1]][winner], 4)
    spec = spec.replace("epochs=2", "epochs=40, batch_size=8")
    p = fitted(spec, texts, y, weights).probabilities(TEXTS[:2])
    assert p[0, winner] > p[1, winner] + 0.05


@pytest.mark.parametrize("weights", [[1] * 23, [-1] + [1] * 23, [np.nan] * 24, Y == 0])
def test_unusable_weights_are_refused(weights):
    with pytest.raises(alkit.AlkitError, match="sample_weight"):
        fitted("tfidf", weights=np.array(weights, float))


@pytest.mark.parametrize("weight", [1e-9, 1e9])
def test_fusion_trains_on_copies_of_extreme_weight(weight, checkpoint):
    model = fitted(f"fusion(encoder={checkpoint!r})", TEXTS[:12] * 2, Y, np.full(24, weight))
    assert np.isfinite(model.logits(NEW)).all()


def test_tfidf_weighs_a_text_as_that_many_copies():
    repeated = fitted("tfidf", [TEXTS[row] for row in REPEATED], Y[REPEATED])
    weighted = fitted("tfidf", weights=REPEATS)
    assert weighted.probabilities(NEW) == pytest.approx(repeated.probabilities(NEW), abs=1e-3)


def test_fusions_ridge_weighs_a_row_as_that_many_copies():
    view, settings = np.random.default_rng(0).normal(size=(24, 5)), ridge.Settings([1], 0.5, 1)
    reference = KernelRidge(alpha=0.5).fit(
        view[REPEATED], ridge.targets(Y[REPEATED], 3), ridge.balanced(Y[REPEATED])
    )
    scores = view @ view.T @ self_training.solve([view], Y, REPEATS, 3, settings)[0]
    assert scores == pytest.approx(reference.predict(view), abs=1e-5)


def test_the_svm_weighs_a_row_as_that_many_copies():
    points = np.random.default_rng(0).normal(size=(24, 4)) + np.eye(4)[Y]
    repeated = _solve(points[REPEATED], Y[REPEATED], np.ones(len(REPEATED)), 3, 0.1)
    assert _solve(points, Y, REPEATS, 3, 0.1) == pytest.approx(repeated, abs=5e-3)


@pytest.mark.parametrize("balanced", [False, True])
def test_a_network_weighs_an_item_as_that_many_copies_in_one_batch(balanced):
    y, how = Y % 2, {"epochs": 5, "learning_rate": 0.1, "batch_size": 200, "balanced": balanced}
    weighted, repeated = Prior(), Prior()
    for network in (weighted, repeated):
        network.head.bias.data[0] = 1
    losses = train(weighted, [[0]] * 24, y, trust=REPEATS, **how)
    assert losses == pytest.approx(train(repeated, [[0]] * len(REPEATED), y[REPEATED], **how))
    assert weighted.head.bias.tolist() == pytest.approx(repeated.head.bias.tolist(), abs=1e-5)
