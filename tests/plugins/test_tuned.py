import shutil

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import load_file
from scipy.special import softmax
from sklearn.linear_model import Ridge
from torch.nn.functional import normalize

import alkit
from alkit_plugins._numeric import ridge
from alkit_plugins._torch import checkpoints, hardware
from alkit_plugins.models.tuned import adapters, networks
from alkit_plugins.models.tuned.model import blend
from alkit_plugins.models.tuned.tuning import ridge_head
from tests.samples import corpus

TEXTS, LABELS = corpus(48)
ITEMS = [(0, 7, 9, 11, 2), (0, 8, 2), (0, 12, 13, 14, 15, 16, 17, 2)]


def adapted(checkpoint):
    with hardware.seeded(0):
        network = networks.AdaptedClassifier(checkpoints.load_model(checkpoint), 3)
        for adapter in network.adapters:
            torch.nn.init.normal_(adapter.up, std=0.1)
    network.start(ITEMS)
    return network


@pytest.mark.parametrize("family", ["bert", "mpnet", "distilbert", "electra"])
@pytest.mark.parametrize(("start", "stop", "most_kept"), [(1, 2, 0), (1, 2, 10**6), (0, 1, 10**6)])
def test_training_sees_what_the_library_gives_with_the_merged_weights(
    family, start, stop, most_kept, make_checkpoint, monkeypatch
):
    monkeypatch.setattr(networks, "_MOST_KEPT_VALUES", most_kept)
    monkeypatch.setattr(networks, "_FROM", start / 2)
    monkeypatch.setattr(networks, "_TO", stop / 2)
    network, plain = (
        adapted(make_checkpoint(family)),
        checkpoints.load_model(make_checkpoint(family)),
    )

    def by_library():
        outputs = [plain(torch.tensor([item]), output_hidden_states=True) for item in ITEMS]
        means = [output.hidden_states[stop].mean(1) for output in outputs]
        return normalize(normalize(torch.cat(means)) - network.center)

    untuned = by_library()
    adapters.merge(plain, adapters.factors_of(network.adapters))
    torch.testing.assert_close(network(ITEMS).embeddings, by_library(), atol=1e-4, rtol=0)
    assert not torch.allclose(untuned, by_library(), atol=1e-2)


def test_the_lower_layers_run_once_and_only_the_adapters_learn(make_checkpoint, monkeypatch):
    monkeypatch.setattr(networks, "_FROM", 1 / 2)
    network, runs = adapted(make_checkpoint("bert")), []
    network.encoder.blocks[0].widen.register_forward_hook(lambda *_: runs.append(1))
    network.train()(ITEMS).logits.square().sum().backward()
    assert runs == []
    assert all(".layer.1." in adapter.name for adapter in network.adapters)
    assert all(adapter.down.grad.any() for adapter in network.adapters)
    assert all(weight.grad is None for weight in network.encoder.parameters())


def test_the_head_starts_as_scikit_learns_ridge():
    rng = np.random.default_rng(0)
    vectors, y = rng.normal(size=(30, 8)).astype(np.float32), rng.choice(3, 30, p=[0.6, 0.3, 0.1])
    expected = Ridge(1, fit_intercept=False).fit(vectors, ridge.targets(y, 3), ridge.balanced(y))
    np.testing.assert_allclose(ridge_head(vectors, y, np.ones(30)), expected.coef_, atol=1e-4)


@settings(max_examples=10)
@given(st.integers(0, 999))
def test_blending_is_a_geometric_mean_that_leaves_unlabelled_classes_alone(seed):
    rng, known = np.random.default_rng(seed), np.array([0, 2, 3])
    frozen, tuned = 3 * rng.normal(size=(4, 5)), 3 * rng.normal(size=(4, 3))
    expected = softmax(frozen, axis=1)
    mean = np.sqrt(expected[:, known] * softmax(tuned, axis=1))
    expected[:, known] = mean * (expected[:, known].sum(1) / mean.sum(1))[:, None]
    np.testing.assert_allclose(softmax(blend(frozen, tuned, known), axis=1), expected)


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_tuning_fits_labels_that_the_frozen_vectors_cannot(precision, make_checkpoint, monkeypatch):
    monkeypatch.setenv("ALKIT_PRECISION", precision)
    y = np.unique(LABELS, return_inverse=True)[1]

    def loss(options):
        model = alkit.make("model", f"tuned(encoder={make_checkpoint('bert')!r}, {options})")
        model.fit(alkit.TrainingData(TEXTS, y, sorted(set(LABELS)), 0))
        return -np.log(model.tuned.probabilities(TEXTS)[np.arange(len(y)), y]).mean()

    assert loss("epochs=15, learning_rate=0.01") < loss("epochs=1, learning_rate=1e-9") / 2


def test_a_saved_model_holds_only_the_changes_and_refuses_another_encoder(
    make_checkpoint, tmp_path
):
    encoder = shutil.copytree(make_checkpoint("bert"), tmp_path / "encoder")
    classifier = alkit.Classifier(model=f"tuned(encoder={str(encoder)!r}, epochs=1)")
    classifier.fit(TEXTS, LABELS).save(tmp_path / "saved")
    (file,) = (tmp_path / "saved").rglob("*.safetensors")
    assert {key.rpartition(".")[2] for key in load_file(file)} == {"head", "center", "up", "down"}
    shutil.copytree(make_checkpoint("roberta"), encoder, dirs_exist_ok=True)
    with pytest.raises(alkit.AlkitError, match="not those that this model was trained with"):
        alkit.Classifier.load(tmp_path / "saved").predict(TEXTS)


def test_a_warning_says_when_texts_are_cut(make_checkpoint):
    spec = f"tuned(encoder={make_checkpoint('bert')!r}, epochs=1, max_length=4)"
    with pytest.warns(alkit.AlkitWarning, match="first 4 tokens"):
        alkit.Classifier(model=spec).fit(TEXTS, LABELS)


def test_an_encoder_without_a_stack_of_layers_is_refused_by_name(make_checkpoint):
    with pytest.raises(alkit.AlkitError, match=r'"albert".*no stack of linear layers'):
        adapted(make_checkpoint("albert"))


def test_a_lean_towards_a_class_changes_no_sentences_contribution(make_checkpoint):
    model = alkit.make("model", f"tuned(encoder={make_checkpoint('bert')!r}, epochs=1)")
    classes, y = np.unique(LABELS, return_inverse=True)
    model.fit(alkit.TrainingData(TEXTS, y, classes.tolist(), 0))
    before = model.explanations(TEXTS[:1])[0]
    model.weights.bias[model.logits(TEXTS[:1]).argmax()] += 5
    np.testing.assert_allclose(model.explanations(TEXTS[:1])[0], before, atol=1e-3)


@pytest.mark.parametrize("labels", [0, 1, 12])
def test_a_class_known_only_by_name_keeps_the_probability_that_fusion_gives_it(
    labels, make_checkpoint, tmp_path
):
    classes, y = np.unique(LABELS, return_inverse=True)
    classes = [*classes.tolist(), "weather"]
    data = alkit.TrainingData(
        TEXTS[:labels], y[:labels], classes, 0, TEXTS[12:], descriptions=[None] * len(classes)
    )
    options = f"(encoder={make_checkpoint('bert')!r})"
    fusion, tuned, loaded = (alkit.make("model", n + options) for n in ("fusion", "tuned", "tuned"))
    fusion.fit(data)
    tuned.fit(data)
    tuned.save(tmp_path)
    loaded.load(tmp_path)
    expected, found = fusion.probabilities(TEXTS), loaded.probabilities(TEXTS)
    assert expected[:, -1].min() > 1e-6
    np.testing.assert_allclose(found[:, -1], expected[:, -1], rtol=1e-4)
    assert np.allclose(found, expected) == (labels < 2)
