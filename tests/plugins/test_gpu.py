"""CUDA against the CPU, on full-size models with random weights, so that nothing is downloaded.

With ALKIT_TEST_DEVICE=cpu they compare the CPU with itself, which checks the tests alone.
"""

import os
import shutil
from contextlib import contextmanager

import numpy as np
import pytest
import torch
import transformers
from scipy.spatial.distance import cdist

import alkit
from alkit_plugins._vectors import neighbors
from alkit_plugins._vectors.frozen import FrozenEncoder
from tests.samples import corpus, picks_from

DEVICE = os.environ.get("ALKIT_TEST_DEVICE", "cuda")
TEXTS, LABELS = corpus(24, sentences=2)
TOLERANCE = {"fp32": 2e-3, "bf16": 0.1}

pytestmark = [
    pytest.mark.gpu,
    pytest.mark.skipif(DEVICE == "cuda" and not torch.cuda.is_available(), reason="needs CUDA"),
]
precisions = pytest.mark.parametrize("precision", list(TOLERANCE))


@contextmanager
def on_gpu(precision="fp32"):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ALKIT_DEVICE", DEVICE)
        patch.setenv("ALKIT_PRECISION", precision)
        yield


def assert_close(actual, expected, precision):
    assert np.linalg.norm(actual - expected) <= TOLERANCE[precision] * np.linalg.norm(expected)


@pytest.fixture(scope="module")
def full_size(make_checkpoint, tmp_path_factory):
    """The library's default size for each family, with the tiny checkpoints' tokenizer."""
    folders = {}
    for family in ("distilbert", "roberta", "mpnet"):
        folders[family] = str(tmp_path_factory.mktemp(f"full_{family}"))
        shutil.copytree(make_checkpoint(family), folders[family], dirs_exist_ok=True)
        config = transformers.AutoConfig.for_model(family, pad_token_id=1)
        with torch.random.fork_rng([]):
            torch.manual_seed(0)
            transformers.AutoModel.from_config(config).save_pretrained(folders[family])
    return folders


@pytest.fixture(scope="module")
def specs(full_size, vectors_file):
    return {
        "distilbert": f"distilbert(checkpoint={full_size['distilbert']!r}, epochs=4)",
        "hbm": f"hbm(encoder={full_size['roberta']!r}, epochs=8)",
        "han": f"han(vectors={vectors_file!r}, epochs=8)",
        "fusion": f"fusion(encoder={full_size['mpnet']!r})",
    }


@precisions
@pytest.mark.parametrize("family", ["roberta", "mpnet"])
def test_frozen_vectors_match_the_cpus(full_size, family, precision, monkeypatch, tmp_path):
    encoder = FrozenEncoder(full_size[family], (6, 12))
    expected = encoder.encode(TEXTS).astype(np.float32)
    monkeypatch.setenv("ALKIT_CACHE", str(tmp_path))
    with on_gpu(precision):
        assert_close(encoder.encode(TEXTS).astype(np.float32), expected, precision)


@precisions
@pytest.mark.parametrize("name", ["distilbert", "hbm", "han", "fusion"])
def test_a_model_trained_on_the_gpu_gives_the_cpus_outputs(
    specs, name, precision, monkeypatch, tmp_path
):
    def outputs(model):
        lengths = model.gradient_lengths(TEXTS[:6], scope="all", squared=False)
        return [*model.probabilities_and_embeddings(TEXTS), lengths]

    monkeypatch.setenv("ALKIT_CACHE", str(tmp_path / "gpu"))
    with on_gpu(precision):
        classifier = alkit.Classifier(model=specs[name]).fit(TEXTS, LABELS)
        classifier.save(tmp_path / "model")
        actual = outputs(classifier.model_)
        first, again = (classifier.model_.dropout_samples(TEXTS, passes=2, seed=1) for _ in "12")
    np.testing.assert_allclose(first, again, atol=1e-5)
    assert np.abs(first[0] - first[1]).max() > 0
    if name != "fusion":
        assert classifier.model_.network.head.weight.device.type == DEVICE
        assert classifier.model_.losses[-1] < classifier.model_.losses[0]

    monkeypatch.setenv("ALKIT_CACHE", str(tmp_path / "cpu"))
    expected = outputs(alkit.Classifier.load(tmp_path / "model").model_)
    for on_device, on_cpu in zip(actual, expected, strict=True):
        assert_close(on_device, on_cpu, precision)


@precisions
def test_dal_finds_the_region_that_has_no_labels(precision):
    points = np.random.default_rng(0).normal(size=(400, 768))
    points[300:] += 3
    with on_gpu(precision):
        assert min(picks_from("dal(sub_batches=1)", 10, labeled=150, embeddings=points)) >= 300


@pytest.mark.skipif(DEVICE != "cuda", reason="caps CUDA's memory")
def test_scoring_halves_its_batch_on_a_full_card(specs):
    texts = [f"{'rice key box ' * 60}{number}" for number in range(200)]
    with on_gpu():
        classifier = alkit.Classifier(model=specs["distilbert"]).fit(TEXTS, LABELS)
        expected = classifier.predict_proba(texts)
        torch.cuda.empty_cache()
        room, failures = torch.cuda.memory_reserved() + 2**27, torch.cuda.memory_stats()["num_ooms"]
        torch.cuda.set_per_process_memory_fraction(room / torch.cuda.mem_get_info()[1])
        try:
            assert_close(classifier.predict_proba(texts), expected, "fp32")
        finally:
            torch.cuda.set_per_process_memory_fraction(1.0)
    assert torch.cuda.memory_stats()["num_ooms"] > failures


def test_faiss_on_the_gpu_finds_the_nearest_points():
    if not (neighbors.installed_faiss() and neighbors.installed_faiss().get_num_gpus()):
        pytest.skip("needs the extra gpu")
    queries, points = np.random.default_rng(0).standard_normal((2, 2100, 768), np.float32)
    with on_gpu():
        assert neighbors.search_for(queries, points, 5).func is neighbors.installed_faiss().knn_gpu
        distances, _ = neighbors.nearest(queries, points, 5)
    np.testing.assert_allclose(distances[:50], np.sort(cdist(queries[:50], points))[:, :5], 1e-3)
