"""Incomplete checkpoints, other architectures, and texts that look like markers."""

import shutil
import string
import warnings

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModel, AutoTokenizer

import alkit
from alkit_plugins._torch import checkpoints
from alkit_plugins._vectors.cache import text_key
from alkit_plugins._vectors.frozen import FrozenEncoder
from tests.samples import corpus

TEXTS, LABELS = corpus(12)
SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
FAMILIES = {
    "t5": {"d_model": 16, "d_kv": 8, "d_ff": 24, "num_layers": 2, "num_heads": 2},
    "xlnet": {"d_model": 16, "n_layer": 2, "n_head": 2, "d_inner": 24},
    "gpt2": {"n_embd": 16, "n_layer": 2, "n_head": 2},
    "bert": SIZES | {"is_decoder": True, "intermediate_size": 24},
}


def other(family, options, checkpoint, folder):
    tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    tokenizer.save_pretrained(folder)
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        model = AutoModel.from_config(AutoConfig.for_model(family, **options)).eval()
    model.save_pretrained(folder)
    return tokenizer, model


def fit(checkpoint):
    spec = f"transformer(checkpoint={str(checkpoint)!r}, epochs=1)"
    return alkit.Classifier(model=spec).fit(TEXTS, LABELS)


def without(prefix, checkpoint, folder):
    weights = shutil.copytree(checkpoint, folder) / "model.safetensors"
    kept = {
        name: w.clone() for name, w in load_file(weights).items() if not name.startswith(prefix)
    }
    save_file(kept, weights, {"format": "pt"})
    return str(folder)


def test_missing_weights_are_refused_by_name(make_checkpoint, tmp_path):
    folder = without("encoder.layer.1.output.dense", make_checkpoint("bert"), tmp_path / "part")
    for use in (fit, lambda folder: FrozenEncoder(folder, (2,)).encode(TEXTS)):
        with pytest.raises(alkit.AlkitError, match=r"lacks.*layer\.1\.output\.dense\.weight"):
            use(folder)


def test_the_unused_pooler_may_be_missing(make_checkpoint, tmp_path):
    whole = make_checkpoint("bert")
    part = without("pooler", whole, tmp_path / "part")
    np.testing.assert_array_equal(*(FrozenEncoder(f, (2,)).encode(TEXTS) for f in (whole, part)))


@pytest.mark.parametrize("family", FAMILIES)
def test_other_families_encode_train_and_load(family, checkpoint, tmp_path):
    folder = tmp_path / family
    tokenizer, model = other(family, FAMILIES[family] | {"vocab_size": 200}, checkpoint, folder)
    stack = model.encoder if family == "t5" else model
    with torch.no_grad():
        expected = [stack(torch.tensor([tokenizer.encode(t)]))[0][0].mean(0) for t in TEXTS]
    vectors = FrozenEncoder(str(folder), (-1,), special_tokens=True).encode(TEXTS)
    np.testing.assert_allclose(vectors[:, 0], torch.stack(expected), atol=3e-3)
    with warnings.catch_warnings(action="error", category=alkit.AlkitWarning):
        trained = fit(folder)
    assert trained.model_.embeddings(TEXTS).std(axis=0).max() > 0.01
    trained.save(tmp_path / "saved")
    loaded = alkit.Classifier.load(tmp_path / "saved")
    np.testing.assert_allclose(loaded.predict_proba(TEXTS), trained.predict_proba(TEXTS), atol=1e-6)


@pytest.mark.parametrize("family", ["vit", "clip"])
def test_what_is_no_text_encoder_is_refused_by_name(family, checkpoint, tmp_path):
    options = SIZES if family == "vit" else {"text_config": SIZES, "vision_config": SIZES}
    other(family, options, checkpoint, tmp_path)
    for use in (fit, lambda folder: FrozenEncoder(str(folder), (-1,)).encode(TEXTS)):
        with pytest.raises(alkit.AlkitError, match=f'of the type "{family}"'):
            use(tmp_path)


@pytest.mark.parametrize("kind", ["BertTokenizer", "RobertaTokenizer", "XLMRobertaTokenizer"])
def test_markers_in_a_text_stay_text_also_once_saved(kind, tmp_path):
    markers = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    if kind == "BertTokenizer":
        markers = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]"]
    pieces = [*markers, *"<>/[]▁Ġ", *string.ascii_letters]
    pieces += [f"##{letter}" for letter in string.ascii_lowercase]
    options = {"vocab": {piece: index for index, piece in enumerate(pieces)}}
    if kind == "RobertaTokenizer":
        options["merges"] = []
    elif kind == "BertTokenizer":
        options["do_lower_case"] = True
    elif kind == "XLMRobertaTokenizer":
        options["vocab"] = [(piece, 0.0 if piece in markers else -5.0) for piece in pieces]
    stock = getattr(transformers, kind)(**options)
    stock.save_pretrained(tmp_path)
    for _ in range(2):
        tokenizer = checkpoints.load_tokenizer(str(tmp_path))
        _, *body, _ = tokenizer.encode(f"a {' '.join(markers)} b{markers[1]}c")
        assert not set(body) & set(stock.all_special_ids)
        assert tokenizer.encode("a <b> [c] pad") == stock.encode("a <b> [c] pad")
        tokenizer.save_pretrained(tmp_path)


def test_a_text_with_a_marker_is_not_served_from_the_first_releases_cache(make_checkpoint):
    encoder = FrozenEncoder(make_checkpoint("roberta"), (2,))
    encoder.caches()[0].put([text_key("rice [PAD] key")], np.zeros((1, 16)))
    marked, spaced = encoder.encode(["rice [PAD] key", "rice [ pad ] key"])
    np.testing.assert_allclose(marked, spaced, atol=2e-3)
