"""A device that holds only so many tokens, played by the CPU."""

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

import alkit
from alkit_plugins._torch.batching import TokenBudget
from alkit_plugins._torch.encoder import Encoder
from alkit_plugins._torch.training import train
from alkit_plugins._vectors.frozen import FrozenEncoder
from alkit_plugins.models.neural.transformer import SequenceClassifier
from tests.samples import corpus

TEXTS, LABELS = corpus(18)


@pytest.fixture
def limit_memory(monkeypatch):
    def limit(tokens):
        pack, refused = Encoder.pack, []

        def pack_if_it_fits(encoder, sequences):
            if sum(map(len, sequences)) > tokens:
                refused.append(len(sequences))
                raise torch.OutOfMemoryError("CUDA out of memory.")
            return pack(encoder, sequences)

        monkeypatch.setattr(Encoder, "pack", pack_if_it_fits)
        return refused

    return limit


@pytest.fixture(scope="module")
def model(checkpoint):
    spec = f"transformer(checkpoint={checkpoint!r}, epochs=1)"
    return alkit.Classifier(model=spec).fit(TEXTS, LABELS).model_


def test_scores_and_gradients_are_the_same_in_halved_batches(model, limit_memory):
    def outputs():
        return model.probabilities(TEXTS), model.gradient_lengths(TEXTS, scope="all", squared=True)

    expected, refused = outputs(), limit_memory(30)
    for actual, whole in zip(outputs(), expected, strict=True):
        np.testing.assert_allclose(actual, whole, rtol=1e-4)
    assert refused


def test_frozen_vectors_are_the_same_in_halved_batches(
    checkpoint, limit_memory, monkeypatch, tmp_path
):
    expected, refused = FrozenEncoder(checkpoint, (1,)).encode(TEXTS), limit_memory(30)
    monkeypatch.setenv("ALKIT_CACHE", str(tmp_path))
    np.testing.assert_allclose(FrozenEncoder(checkpoint, (1,)).encode(TEXTS), expected, atol=2e-3)
    assert refused


def test_a_step_that_runs_out_midway_keeps_no_part_of_its_gradient(checkpoint):
    def trained(failures):
        torch.manual_seed(0)
        library = AutoModel.from_pretrained(checkpoint, dropout=0.0, attention_dropout=0.0)
        network = SequenceClassifier(library, 3).double()
        network.neck[2].p = 0

        def fail(_):
            if failures:  # The head's gradient has been added by now.
                raise failures.pop()

        network.encoder.model.get_input_embeddings().weight.register_hook(fail)
        items = AutoTokenizer.from_pretrained(checkpoint)(TEXTS)["input_ids"]
        train(network, items, np.arange(18) % 3, epochs=2, learning_rate=1e-2, batch_size=18)
        assert not failures
        return network.state_dict()

    with torch.random.fork_rng([]):
        halved = trained([torch.OutOfMemoryError("CUDA out of memory.")] * 6)
        torch.testing.assert_close(halved, trained([]), atol=1e-5, rtol=0)


def test_a_device_too_small_for_one_text_is_explained(model, limit_memory):
    limit_memory(2)
    with pytest.raises(alkit.AlkitError, match=r"even one text.*ALKIT_DEVICE=cpu"):
        model.probabilities(TEXTS)


def test_other_faults_are_not_retried():
    with pytest.raises(RuntimeError, match="shape"):
        TokenBudget().run(lambda tokens: torch.ones(tokens).reshape(3))
