import copy

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

import alkit
from alkit_plugins._torch import batching
from alkit_plugins._torch.training import train
from alkit_plugins.models.neural.transformer import SequenceClassifier
from tests.samples import corpus

TEXTS, LABELS = corpus(18, sentences=2)
# The last two go through the library's own forward pass, and ALBERT shares its weights.
FAMILIES = ["distilbert", "bert", "roberta", "xlm-roberta", "mpnet", "electra", "albert"]


def fitted(checkpoint, options="epochs=1"):
    spec = f"transformer(checkpoint={checkpoint!r}, {options})"
    return alkit.Classifier(model=spec).fit(TEXTS, LABELS).model_


@pytest.mark.filterwarnings("ignore:cut ")
def test_a_named_explainer_gets_each_sentences_own_logits_as_far_as_the_text_is_read(checkpoint):
    parts = ["Pizza rice.", "Key lock door.", "Parcel box stamp post.", "Curry soup."]
    limit = len(AutoTokenizer.from_pretrained(checkpoint)(" ".join(parts[:3]))["input_ids"])
    spec = f"transformer(checkpoint={checkpoint!r}, epochs=1, max_length={limit})"
    classifier = alkit.Classifier(model=spec).fit(TEXTS, LABELS)
    with pytest.raises(alkit.AlkitError, match='explainer="contribution"'):
        classifier.explain(parts)
    blank, spans = classifier.explain(["", " ".join(parts)], explainer="contribution")
    logits = np.log(classifier.predict_proba(parts[:3]))
    own = logits[:, classifier.predict_proba([" ".join(parts)]).argmax()] - logits.mean(axis=1)
    assert [span.score for span in spans] == pytest.approx([*own / abs(own).sum(), 0], abs=1e-3)
    assert blank == []


@pytest.mark.parametrize("family", FAMILIES)
def test_packed_states_match_the_library_on_one_text_at_a_time(make_checkpoint, family):
    model = fitted(make_checkpoint(family))
    encoder, items = model.network.encoder, model.prepare(TEXTS)
    with torch.no_grad():
        alone = [encoder.model(torch.tensor([ids])).last_hidden_state[0] for ids in items]
        *_, packed = encoder.states(*encoder.pack(items))
    torch.testing.assert_close(packed, torch.cat(alone), atol=1e-4, rtol=0)
    np.testing.assert_allclose(model.embeddings(TEXTS), [h[0].numpy() for h in alone], atol=1e-4)


@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 1e-5), ("bf16", 0.05)])
def test_many_texts_score_as_few_do(checkpoint, monkeypatch, precision, tolerance):
    model = fitted(checkpoint)
    monkeypatch.setenv("ALKIT_PRECISION", precision)
    few, many = model.embeddings(TEXTS), model.embeddings(TEXTS * 20)
    np.testing.assert_allclose(many, np.tile(few, (20, 1)), atol=tolerance)


def test_every_dropout_layer_is_on_in_samples_and_off_afterwards(checkpoint):
    model = fitted(checkpoint)
    plain = model.probabilities(TEXTS)
    layers = [m for m in model.network.modules() if isinstance(m, torch.nn.Dropout)]
    assert len(layers) == 6
    for active in layers:
        for layer in layers:
            layer.p = 0.5 * (layer is active)
        samples = model.dropout_samples(TEXTS, passes=2, seed=0)
        assert np.abs(samples[0] - samples[1]).max() > 1e-6
        np.testing.assert_array_equal(model.probabilities(TEXTS), plain)


def test_training_a_compact_word_table_in_parts_equals_plain_adam(checkpoint, monkeypatch):
    still = {"dropout": 0.0, "attention_dropout": 0.0}
    ours = SequenceClassifier(AutoModel.from_pretrained(checkpoint, **still), 3).double()
    ours.neck[2].p = 0
    plain = copy.deepcopy(ours)
    items, y = AutoTokenizer.from_pretrained(checkpoint)(TEXTS)["input_ids"], np.arange(18) % 3
    monkeypatch.setattr(batching, "_CPU_TOKENS", 20)
    with ours.encoder.only_words(items):
        train(ours, items, y, epochs=3, learning_rate=1e-3, batch_size=18)

    optimizer = torch.optim.Adam(plain.parameters(), 1e-3)
    for _ in range(3):
        optimizer.zero_grad()
        states = [plain.encoder.model(torch.tensor([ids]))[0][:, 0] for ids in items]
        logits = plain.head(plain.neck(torch.cat(states)))
        torch.nn.functional.cross_entropy(logits, torch.tensor(y)).backward()
        torch.nn.utils.clip_grad_norm_(plain.parameters(), 1.0)
        optimizer.step()
    torch.testing.assert_close(ours.state_dict(), plain.state_dict(), atol=1e-5, rtol=0)


def test_each_fit_restarts_from_the_pretrained_weights(checkpoint):
    first = fitted(checkpoint, "epochs=2").probabilities(TEXTS)
    fitted(checkpoint, "epochs=5, learning_rate=0.01")
    np.testing.assert_array_equal(fitted(checkpoint, "epochs=2").probabilities(TEXTS), first)


def test_cut_texts_are_counted_and_keep_their_closing_token(checkpoint):
    model = fitted(checkpoint, "epochs=1, max_length=30")
    long = "rice soup " * 40
    with pytest.warns(alkit.AlkitWarning, match="cut 1 of 2 texts to 30 tokens"):
        items = model.prepare([long, "rice"])
    tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    assert items == tokenizer([long, "rice"], truncation=True, max_length=30)["input_ids"]


def test_bf16_trains_and_stays_close_to_fp32(checkpoint, monkeypatch):
    model = fitted(checkpoint)

    def outputs():
        return model.embeddings(TEXTS), model.gradient_lengths(TEXTS, scope="all", squared=True)

    exact = outputs()
    monkeypatch.setenv("ALKIT_PRECISION", "bf16")
    rough = outputs()
    assert 0 < np.abs(rough[0] - exact[0]).max() < 0.2
    np.testing.assert_allclose(rough[1], exact[1], rtol=0.2)
    losses = fitted(checkpoint, "epochs=10, learning_rate=0.005").losses
    assert losses[-1] < losses[0]


@pytest.mark.parametrize(("name", "value"), [("DEVICE", "abacus"), ("PRECISION", "int3")])
def test_a_bad_run_setting_is_explained(checkpoint, monkeypatch, name, value):
    monkeypatch.setenv(f"ALKIT_{name}", value)
    with pytest.raises(alkit.AlkitError, match=f'ALKIT_{name} is "{value}"'):
        fitted(checkpoint)


def test_batches_hold_each_text_once_within_the_token_budget():
    lengths = np.random.default_rng(0).integers(1, 90, 200)
    batches = list(batching.by_length(lengths, 64))
    assert sorted(np.concatenate(batches)) == list(range(200))
    assert all(len(batch) == 1 or len(batch) * lengths[batch].max() <= 64 for batch in batches)
