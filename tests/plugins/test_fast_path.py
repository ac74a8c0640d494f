"""The packed pass is used only where it gives the stock pass's states."""

import pickle
import random
import shutil

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.models.bert import modeling_bert

import alkit
from alkit_plugins._torch.encoder import Encoder
from alkit_plugins._vectors.frozen import FrozenEncoder
from tests.samples import corpus

TEXTS, LABELS = corpus(12)
SEQUENCES = [[0, 9, 8, 7, 30, 2], [0, 11, 2]]


def tiny(family, **options):
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    sizes |= {"intermediate_size": 24, "vocab_size": 50, "initializer_range": 0.3}
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        return AutoModel.from_config(AutoConfig.for_model(family, **sizes | options)).eval()


@torch.no_grad()
def assert_gives_the_librarys_states(encoder):
    alone = [encoder.model(torch.tensor([ids])).last_hidden_state[0] for ids in SEQUENCES]
    *_, states = encoder.states(*encoder.pack(SEQUENCES))
    torch.testing.assert_close(states, torch.cat(alone), atol=1e-4, rtol=0)
    summary = encoder.summary(*encoder.pack(SEQUENCES))
    torch.testing.assert_close(summary, torch.stack([h[0] for h in alone]), atol=1e-4, rtol=0)


@pytest.fixture
def changed_library(monkeypatch):
    """As if a release kept BERT's attributes, and weighed a layer's two branches differently."""

    def forward(self, change, residual):
        return self.LayerNorm(1.1 * self.dropout(self.dense(change)) + residual)

    monkeypatch.setattr(modeling_bert.BertOutput, "forward", forward)


@pytest.mark.parametrize("family", ["distilbert", "bert", "roberta", "xlm-roberta", "mpnet"])
def test_known_families_keep_the_packed_pass(make_checkpoint, family):
    with torch.autocast("cpu", torch.bfloat16):  # The caller's precision must not sway the check.
        encoder = Encoder(AutoModel.from_pretrained(make_checkpoint(family)))
    assert len(encoder.blocks) == 2
    assert_gives_the_librarys_states(encoder)


def test_xlm_r_keeps_the_packed_pass_with_its_real_tables():
    tables = {"vocab_size": 250_002, "max_position_embeddings": 514, "type_vocab_size": 1}
    encoder = Encoder(tiny("xlm-roberta", pad_token_id=1, layer_norm_eps=1e-5, **tables))
    assert encoder.blocks
    assert encoder.max_tokens == 512
    assert_gives_the_librarys_states(encoder)


@pytest.mark.parametrize("claims_to_be_bert", [False, True])
@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("ernie", {"use_task_id": True}),  # BERT's attributes, and one more table: other states.
        ("electra", {"embedding_size": 8}),  # The packed pass meets a wrong shape.
        ("albert", {}),  # It finds no layers.
    ],
)
def test_other_architectures_get_the_stock_pass(family, options, claims_to_be_bert):
    model = tiny(family, **options)
    if claims_to_be_bert:
        model.config.model_type = "bert"
    encoder = Encoder(model)
    assert not encoder.blocks
    assert_gives_the_librarys_states(encoder)


@pytest.mark.usefixtures("changed_library")
def test_frozen_vectors_follow_a_changed_library(make_checkpoint, tmp_path):
    folder = shutil.copytree(make_checkpoint("bert"), tmp_path / "bert")
    ids = AutoTokenizer.from_pretrained(folder).encode(TEXTS[0])
    with torch.no_grad():
        expected = AutoModel.from_pretrained(folder)(torch.tensor([ids]))[0][0].mean(0)
    vectors = FrozenEncoder(str(folder), (-1,), special_tokens=True).encode(TEXTS)
    np.testing.assert_allclose(vectors[0, 0], expected, atol=3e-3)


@pytest.mark.usefixtures("changed_library")
def test_a_model_trained_on_the_stock_pass_loads_on_it(make_checkpoint, tmp_path):
    spec = f"transformer(checkpoint={make_checkpoint('bert')!r}, epochs=1)"
    trained = alkit.Classifier(model=spec).fit(TEXTS, LABELS).model_
    # Blank weights this small hide the difference, so the saved ones must be the ones compared.
    trained.network.encoder.model.config.initializer_range = 1e-4
    trained.save(tmp_path)
    loaded = alkit.make("model", spec)
    loaded.load(tmp_path)
    assert_gives_the_librarys_states(loaded.network.encoder)
    np.testing.assert_allclose(loaded.probabilities(TEXTS), trained.probabilities(TEXTS), atol=1e-6)


@pytest.mark.parametrize("training", [False, True])
def test_the_check_leaves_generators_and_the_model_as_they_were(training):
    def generators():
        return pickle.dumps((torch.get_rng_state().tolist(), random.getstate()))

    model = tiny("bert").train(training)
    before = generators()
    encoder = Encoder(model)
    assert encoder.blocks
    assert generators() == before
    assert all(module.training == training for module in model.modules())
    assert pickle.loads(pickle.dumps(encoder)).blocks
