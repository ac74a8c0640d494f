import json
import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax

import alkit
from alkit_plugins.models.neural import hbm_blend, hbm_words
from tests.samples import corpus

TEXTS, LABELS = corpus(18, sentences=4)
FILLER = [f"{a}{b}{c}" for a in "bdkt" for b in "aeio" for c in "lmnrs"]


@pytest.fixture
def hbm(checkpoint):
    def classifier(options="", texts=TEXTS, labels=LABELS):
        spec = f"hbm(encoder={checkpoint!r}, encoder_layers=[1], epochs=2, {options})"
        return alkit.Classifier(model=spec).fit(texts, labels)

    return classifier


def posts(count, seed):
    """Four sentences of filler each. One word, in sentence `row % 4`, gives the class."""
    rng, texts = np.random.default_rng(seed), []
    labels = rng.permutation(np.arange(count) % 2)
    for row, label in enumerate(labels):
        words = rng.choice(FILLER, (4, 6)).astype(object)
        words[row % 4, 3] = ["quadra", "gateway"][label]
        texts.append(" ".join(" ".join(each).capitalize() + "!" for each in words))
    return texts, labels


def slow_scores(texts, y, weights, new):
    """Weighted ridge on the features as the manual defines them, a word at a time."""
    bags, classes = [Counter(text.split()) for text in texts], sorted(set(y))
    words = sorted(set().union(*bags))
    uses = {
        word: [sum(weights[(y == c) & [word in bag for bag in bags]]) for c in classes]
        for word in words
    }
    totals = np.sum(list(uses.values()), axis=0) + len(words)

    def row(text):
        values = []
        for word in words:
            rates, times = (np.array(uses[word]) + 1) / totals, text.split().count(word)
            idf = 1 + math.log((1 + sum(weights)) / (1 + sum(uses[word])))
            ratio = math.log(max(rates) / min(rates))
            values.append((1 + math.log(times)) * idf * math.sqrt(ratio) if times else 0)
        return np.array(values) / np.linalg.norm(values)

    x, wanted = np.array([row(text) for text in texts]), np.eye(len(classes))[y] - 1 / len(classes)
    system = x.T * weights @ x + 0.5 * np.eye(len(words))
    return np.array([row(text) for text in new]) @ np.linalg.solve(system, x.T * weights @ wanted)


@pytest.mark.parametrize("seed", range(3))
def test_the_sentences_logits_average_to_a_slow_ridge_on_the_whole_document(seed):
    rng = np.random.default_rng(seed)
    texts = [" ".join(rng.choice(FILLER[:30], 12)) for _ in range(15)]
    y, weights = np.arange(15) % 3, rng.uniform(0.3, 3, 15)
    new = [[" ".join(rng.choice(FILLER[:40], size)) for size in (9, 0, 14)] for _ in range(4)]
    columns, counts = hbm_words.count(texts)
    view = hbm_words.WordView(columns, *hbm_words.learn(counts, y, weights, 3), np.zeros(3), 0.5)
    expected = slow_scores(texts, y, weights, [" ".join(each) for each in new])
    np.testing.assert_allclose([view.logits(each).mean(0) for each in new], expected, atol=1e-3)


def test_words_drop_punctuation_set_numbers_apart_and_stay_whole_in_any_script():
    assert hbm_words.words_of("A 486DX-33, दूध!") == ["a", "486", "dx", "33", "दूध"]


@pytest.mark.parametrize("truth", [(6, 0), (1, 9), (4, 4)])
def test_the_factors_are_those_that_made_the_labels(truth):
    rng = np.random.default_rng(0)
    scores = rng.normal(0, 0.25, (2, 1000, 3))
    y = (np.tensordot(truth, scores, 1) + rng.gumbel(size=(1000, 3))).argmax(1)
    assert hbm_blend.factors(scores, np.zeros(3), y, np.ones(1000)) == pytest.approx(truth, abs=1)


@pytest.mark.parametrize("words_tell", [True, False])
def test_the_view_that_predicts_held_out_labels_gets_the_say(words_tell):
    texts, y = posts(80, seed=0)
    means = np.random.default_rng(0).normal(size=(80, 1, 10))
    if not words_tell:
        texts, means = posts(80, seed=1)[0], means + y[:, None, None]
    factor, view = hbm_blend.blend(texts, means, y, np.ones(80), 2, seed=0)
    assert (view.share > 0.5, factor < 0.5) == (words_tell, words_tell)


def test_one_deciding_word_is_learnt_and_its_sentence_is_highlighted(hbm):
    classifier, (texts, labels) = hbm("", *posts(60, seed=0)), posts(40, seed=1)
    assert classifier.score(texts, labels) > 0.95
    scores = np.array([[span.score for span in spans] for spans in classifier.explain(texts)])
    assert np.mean(scores.argmax(1) == np.arange(40) % 4) > 0.9
    np.testing.assert_allclose(scores.sum(1), 4, atol=1e-2)


def test_the_network_is_that_of_no_words_and_their_logits_add(hbm):
    both, alone = hbm(), hbm("words=False")
    model, plain = both.model_, alone.model_
    factor = (model.network.head.weight / plain.network.head.weight).mean().item()
    added = [item.word_logits.mean(0) for item in model.prepare(TEXTS)]
    expected = softmax(factor * plain.logits(TEXTS) + added, axis=1)
    np.testing.assert_allclose(both.predict_proba(TEXTS), expected, atol=1e-3)
    attention = {"explainer": "saliency(layer=0)"}
    assert both.explain(TEXTS, **attention) == alone.explain(TEXTS, **attention)


def test_dropout_hides_a_sentences_words_with_it(hbm):
    [item] = hbm().model_.prepare(TEXTS[:1])
    thin = replace(item, word_logits=item.cues.copy()).thinned(0.5)
    np.testing.assert_array_equal(thin.word_logits, thin.cues)


def test_the_papers_settings_have_no_words_unless_asked(hbm):
    def logits(options):
        return hbm(f"scale=False, cues=False, {options}").model_.logits(TEXTS)

    np.testing.assert_array_equal(logits(""), logits("words=False"))
    assert not np.allclose(logits(""), logits("words=True"), atol=0.1)


def test_a_model_saved_before_the_option_loads_without_words(hbm, tmp_path):
    (before := hbm("words=False")).save(tmp_path)
    manifest = json.loads((tmp_path / "classifier.json").read_text())
    manifest["model"] = manifest["model"].replace(", words=False", "")
    assert "words=" not in manifest["model"]
    (tmp_path / "classifier.json").write_text(json.dumps(manifest))
    loaded = alkit.Classifier.load(tmp_path)
    np.testing.assert_allclose(loaded.predict_proba(TEXTS), before.predict_proba(TEXTS), 1e-5)


@pytest.mark.parametrize("texts", [["?!", "...", "🙂", "-"], ["Same.", "Same.", "Same.", "Same."]])
def test_texts_whose_words_tell_nothing_train_save_and_explain(hbm, texts, tmp_path):
    (classifier := hbm("", texts, ["a", "b", "a", "b"])).save(tmp_path)
    assert np.isfinite(classifier.predict_proba([*texts, "New words."])).all()
    assert alkit.Classifier.load(tmp_path).explain(texts) == classifier.explain(texts)
