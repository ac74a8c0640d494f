from collections import Counter
from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import alkit
from alkit_plugins._text import ngrams
from tests.samples import corpus


def test_devanagari_words_stay_whole():
    assert ngrams.words("मुझे दवाइयाँ चाहिए। OK, 2kg😀") == [
        *("मुझे", "दवाइयाँ", "चाहिए", "।"),
        *("ok", ",", "2kg", "😀"),
    ]


def plain_counts(text):
    words, padded = ngrams.words(text), f" {' '.join(text.lower().split())} "
    runs = [padded[i : i + n] for n in (2, 3, 4) for i in range(len(padded) - n + 1)]
    return Counter([*((word,) for word in words), *pairwise(words), *runs])


@given(st.lists(st.text("abAदि .\n", max_size=12), min_size=1, max_size=4))
def test_hashed_counts_have_the_dot_products_of_plain_counts(texts):
    hashed, plain = ngrams.counts(texts), [plain_counts(text) for text in texts]
    expected = [[sum(a[gram] * b[gram] for gram in a) for b in plain] for a in plain]
    np.testing.assert_array_equal((hashed @ hashed.T).toarray(), expected)


def test_counts_do_not_depend_on_the_block(monkeypatch):
    texts, _ = corpus(20)
    whole = ngrams.counts(texts)
    monkeypatch.setattr(ngrams, "_CHARACTERS_PER_BLOCK", 50)
    assert (ngrams.counts(texts) != whole).nnz == 0


def test_weighted_rows_have_unit_length_and_their_sketch_keeps_angles():
    counted = ngrams.counts(corpus(20)[0])
    rows = ngrams.Weighting.learn(counted).apply(counted)
    cosines, sketch = (rows @ rows.T).toarray(), ngrams.sketch(rows, 512)
    np.testing.assert_allclose(np.diag(cosines), 1, atol=1e-5)
    assert np.abs(sketch @ sketch.T - cosines).mean() < 0.05


def test_tfidf_follows_one_known_word_rather_than_the_commonest_class():
    texts = [f"bring {dish}" for dish in ("rice", "soup", "curry", "cake", "naan")] + ["my key"]
    classifier = alkit.Classifier(model="tfidf").fit(texts, ["food"] * 5 + ["keys"])
    assert classifier.predict(["would somebody please look for that old key of ours"]) == ["keys"]
    np.testing.assert_allclose(classifier.predict_proba(["鍵"]), [[0.5, 0.5]])
