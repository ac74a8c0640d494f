import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

import alkit
from alkit_plugins._vectors import frozen, recent
from alkit_plugins._vectors.frozen import FrozenEncoder
from tests.samples import corpus

TEXTS, LABELS = corpus(12)


@pytest.fixture(autouse=True)
def encoded(monkeypatch, tmp_path):
    """Starts from an empty cache, and lists every text that reaches the model."""
    monkeypatch.setenv("ALKIT_CACHE", str(tmp_path / "cache"))
    seen, compute = [], FrozenEncoder.compute
    monkeypatch.setattr(FrozenEncoder, "compute", lambda *a: seen.extend(a[1]) or compute(*a))
    return seen


def library_states(checkpoint, ids):
    with torch.no_grad():
        model = AutoModel.from_pretrained(checkpoint)
        return torch.cat(
            model(torch.tensor([ids]), output_hidden_states=True).hidden_states
        ).numpy()


@pytest.mark.parametrize("family", ["roberta", "mpnet", "electra"])
@pytest.mark.parametrize("special", [False, True])
def test_vectors_are_the_librarys_mean_token_states(make_checkpoint, family, special):
    checkpoint = make_checkpoint(family)
    vectors = FrozenEncoder(checkpoint, (1, -1), special).encode(TEXTS)
    states = library_states(checkpoint, AutoTokenizer.from_pretrained(checkpoint).encode(TEXTS[3]))
    expected = (states if special else states[:, 1:-1]).mean(axis=1)[[1, 2]]
    np.testing.assert_allclose(vectors[3], expected, atol=3e-3)


def test_a_long_text_is_the_mean_of_its_chunks(make_checkpoint):
    checkpoint, text = make_checkpoint("roberta"), "rice " * 62 + "key " * 62 + "box box"
    first, *body, last = AutoTokenizer.from_pretrained(checkpoint).encode(text)
    chunks = [[first, *body[start : start + 62], last] for start in (0, 62, 124)]
    expected = np.mean([library_states(checkpoint, ids)[2, 1:-1].mean(0) for ids in chunks], 0)
    actual = FrozenEncoder(checkpoint, (2,)).encode([text, ""])
    np.testing.assert_allclose(actual[0, 0], expected, atol=3e-3)
    assert np.isfinite(actual).all()


def test_a_sentence_is_encoded_once_across_seeds_and_models(checkpoint, encoded):
    for seed, layers in enumerate(["[1, 2]", "[2]"]):
        spec = f"hbm(encoder={checkpoint!r}, encoder_layers={layers}, epochs=1)"
        alkit.Classifier(model=spec, seed=seed).fit(TEXTS * 2, LABELS * 2).predict(TEXTS)
    alkit.Classifier(model=f"roberta_svm(encoder={checkpoint!r})").fit(TEXTS, LABELS)
    assert sorted(encoded) == sorted(text.lower() for text in TEXTS)


def test_an_interrupted_encoding_resumes(checkpoint, encoded, monkeypatch):
    monkeypatch.setattr(frozen, "_CHARACTERS_PER_SAVE", 1)
    encoder, compute = FrozenEncoder(checkpoint, (2,)), FrozenEncoder.compute

    def interrupted(*arguments):
        if len(encoded) == 5:
            raise KeyboardInterrupt
        return compute(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(FrozenEncoder, "compute", interrupted)
        with pytest.raises(KeyboardInterrupt):
            encoder.encode(TEXTS)
    encoder.encode(TEXTS)
    assert sorted(encoded) == sorted(TEXTS)


@pytest.mark.parametrize("harm", ["none", "deleted", "overwritten", "truncated", "bad row"])
def test_cold_warm_and_damaged_caches_give_the_same_vectors(checkpoint, encoded, harm):
    encoder = FrozenEncoder(checkpoint, (2,))
    cold = encoder.encode(TEXTS)
    [file] = (alkit.cache_folder() / "vectors").iterdir()
    if harm == "deleted":
        shutil.rmtree(alkit.cache_folder())
    elif harm == "bad row":
        with sqlite3.connect(file) as database:
            database.execute("UPDATE vectors SET vector = zeroblob(32)")
        database.close()
    elif harm != "none":
        file.write_bytes(b"junk" * 999 if harm == "overwritten" else file.read_bytes()[:20_000])
    for _ in range(2):
        np.testing.assert_array_equal(encoder.encode(TEXTS), cold)
    assert len(encoded) == len(TEXTS) * (1 if harm == "none" else 2)


def test_several_writers_share_one_cache(checkpoint, encoded):
    encoder = FrozenEncoder(checkpoint, (2,))
    encoder.encode(TEXTS[:1])
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(encoder.encode, [[text] for text in TEXTS]))
    encoded.clear()
    encoder.encode(TEXTS)
    assert encoded == []


def test_an_unusable_cache_is_a_warning(checkpoint, tmp_path):
    (tmp_path / "cache").write_text("a file")
    with pytest.warns(alkit.AlkitWarning, match="ALKIT_CACHE"):
        assert FrozenEncoder(checkpoint, (2,)).encode(TEXTS).shape == (12, 1, 16)


def test_a_layer_that_the_encoder_lacks_is_explained(checkpoint):
    with pytest.raises(alkit.AlkitError, match="has 2 layers"):
        FrozenEncoder(checkpoint, (3,)).encode(TEXTS)


@pytest.mark.parametrize("room", [0, 5, 100])
def test_recent_vectors_are_the_caches_whatever_memory_holds(checkpoint, monkeypatch, room):
    encoder = FrozenEncoder(checkpoint, (1, 2))
    expected = encoder.encode(TEXTS)
    monkeypatch.setattr(recent, "_MOST_TEXTS", room)
    for rows in np.random.default_rng(0).integers(len(TEXTS), size=(8, 4)):
        np.testing.assert_array_equal(
            recent.rows(encoder, [TEXTS[r] for r in rows]), expected[rows]
        )
        assert len(recent.held_for(None, *(cache.path for cache in encoder.caches()))) <= room
    other = FrozenEncoder(checkpoint, (0, 2))
    np.testing.assert_array_equal(recent.rows(other, TEXTS), other.encode(TEXTS))


@pytest.mark.parametrize(
    "spec", ["fusion(encoder={})", "roberta_svm(encoder={})", "hbm(encoder={}, encoder_layers=[1])"]
)
def test_a_models_encoding_jobs_leave_nothing_to_encode(spec, checkpoint, monkeypatch, tmp_path):
    monkeypatch.setenv("ALKIT_CACHE", str(tmp_path))
    model, texts = alkit.make("model", spec.format(repr(checkpoint))), ["Rice. Door key.", "Soup"]
    for job in model.encoding_jobs(texts):
        job.keep(job.run())
    assert model.encoding_jobs(texts) == []
    monkeypatch.delattr(FrozenEncoder, "compute")
    assert len(model.features(texts)) == 2
