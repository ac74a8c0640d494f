"""A sentence-transformers folder gives that library's vectors."""

import json
import shutil

import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules

import alkit
from alkit_plugins._vectors.cache import text_key
from alkit_plugins._vectors.frozen import FrozenEncoder
from tests.samples import corpus

TEXTS, LABELS = corpus(12)
MODES = ["cls", "max", "mean", "mean_sqrt_len_tokens", "weightedmean", "lasttoken"]


@pytest.fixture
def build(make_checkpoint, tmp_path):
    def make(mode="mean", after=list, include_prompt=True, length=None, **whole):
        with torch.random.fork_rng([]):
            torch.manual_seed(0)
            transformer = modules.Transformer(make_checkpoint("bert"), max_seq_length=length)
            parts = [transformer, modules.Pooling(16, mode, include_prompt), *after()]
        folder = str(tmp_path / "encoder")
        SentenceTransformer(modules=parts, device="cpu", **whole).save(folder, None, False)
        return folder

    return make


def fusion(encoder):
    return alkit.make("model", f"fusion(encoder={encoder!r})")


def assert_same_as_the_library(folder, texts=TEXTS):
    expected = SentenceTransformer(folder, device="cpu").encode(texts)
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    np.testing.assert_allclose(fusion(folder).features(texts), expected, atol=1e-3)


@pytest.mark.parametrize("mode", [*MODES, ("mean_sqrt_len_tokens", "cls")])
@pytest.mark.parametrize("include_prompt", [True, False])
def test_each_pooling_with_a_default_prompt(build, mode, include_prompt):
    prompt = {"prompts": {"q": "door key. "}, "default_prompt_name": "q"}
    assert_same_as_the_library(build(mode, include_prompt=include_prompt, **prompt))


@pytest.mark.parametrize(
    "after",
    [
        lambda: [modules.Dense(16, 8), modules.Normalize()],
        lambda: [modules.Normalize(), modules.Dropout(), modules.Dense(16, 20, False, None)],
        lambda: [modules.Dense(16, w, use_residual=True) for w in (16, 9)],
    ],
)
def test_dense_layers_and_a_model_trained_on_them(build, after, tmp_path):
    assert_same_as_the_library(folder := build(after=after, truncate_dim=12))
    trained = alkit.Classifier(model=f"fusion(encoder={folder!r})").fit(TEXTS, LABELS)
    trained.save(tmp_path / "saved")
    loaded = alkit.Classifier.load(tmp_path / "saved")
    np.testing.assert_array_equal(loaded.predict_proba(TEXTS), trained.predict_proba(TEXTS))


def test_the_older_format_of_the_files(build, tmp_path):
    folder = build()
    flags = {"pooling_mode_max_tokens": True, "pooling_mode_cls_token": True}
    pooling = {"word_embedding_dimension": 16, "pooling_mode_mean_tokens": False} | flags
    (tmp_path / "encoder/1_Pooling/config.json").write_text(json.dumps(pooling))
    (tmp_path / "encoder/sentence_bert_config.json").write_text('{"max_seq_length": 5}')
    with pytest.warns(alkit.AlkitWarning, match="reads 5 tokens"):
        assert_same_as_the_library(folder)


def test_a_text_that_is_cut_never_comes_from_the_cache_of_whole_ones(build):
    folder, texts = build(length=8), ["rice soup", "rice " * 6 + "key " * 9]
    whole = fusion(folder + "#mean").features(texts)
    with pytest.warns(alkit.AlkitWarning, match="reads 8 tokens"):
        assert_same_as_the_library(folder, texts)
    np.testing.assert_array_equal(fusion(folder + "#mean").features(texts), whole)


def test_mean_pooling_shares_the_first_releases_cache(build):
    folder = build(after=lambda: [modules.Normalize()], length=40)
    own, plain = (FrozenEncoder(folder, (2,), True, own_pooling=own) for own in (True, False))
    assert own.caches()[0].path == plain.caches()[0].path
    assert own.keys(texts := ["rice " * 38, "<b>[1]"]) == list(map(text_key, texts))


def test_a_model_saved_by_the_first_release_keeps_its_mean(build, make_checkpoint, tmp_path):
    folder, saved = build("cls"), tmp_path / "saved"
    trained = alkit.Classifier(model=f"fusion(encoder='{folder}#mean')").fit(TEXTS, LABELS)
    plain = fusion(make_checkpoint("bert")).features(TEXTS)
    np.testing.assert_allclose(trained.model_.features(TEXTS), plain, atol=1e-3)
    trained.save(saved)
    (saved / "model/encoder.json").unlink()
    manifest = saved / "classifier.json"
    manifest.write_text(manifest.read_text().replace("#mean", ""))
    for _ in range(2):  # Saving it again must not change it either.
        loaded = alkit.Classifier.load(saved)
        np.testing.assert_array_equal(loaded.predict_proba(TEXTS), trained.predict_proba(TEXTS))
        loaded.save(saved)


def test_a_module_that_alkit_lacks_is_refused_by_name(build):
    folder = build(after=lambda: [modules.LayerNorm(16)])
    with pytest.raises(alkit.AlkitError, match=r"LayerNorm.*#mean"):
        fusion(folder).features(TEXTS)
    assert fusion(folder + "#mean").features(TEXTS).shape == (12, 16)


def test_a_folder_copied_without_its_pooling_is_refused(build, tmp_path):
    folder = build()
    shutil.rmtree(tmp_path / "encoder/1_Pooling")
    with pytest.raises(alkit.AlkitError, match=r"lacks 1_Pooling/config\.json"):
        fusion(folder).features(TEXTS)
