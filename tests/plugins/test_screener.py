"""The model and the strategy for screening."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge

import alkit
from alkit_plugins._text import terms

SOUGHT = "statins cholesterol lipids arteries infarction cardiology".split()  # noqa: SIM905
OTHERS = [f"{a}{b}word" for a in "bcdfghjk" for b in "aeiou"]


@pytest.fixture(scope="module")
def records():
    """300 records, of which the first 15 are relevant."""
    rng = np.random.default_rng(0)

    def words(size, relevant):
        return " ".join(rng.choice(OTHERS + SOUGHT * 4 * relevant, size))

    return [f"{words(6, at < 15)}\n\n{words(15, at < 15)}." for at in range(300)]


def test_it_is_ridge_regression_against_the_turned_down_and_the_unread(records):
    learner = alkit.Learner(records, task="screening")
    learner.teach([0, 1, 20, 21, 22], ["relevant"] * 2 + ["irrelevant"] * 3)
    model, texts = learner.classifier.model_, [*records, ""]
    rows = model.space.rows(texts)
    inputs = np.c_[rows.terms.toarray(), rows.topics, np.ones(len(texts))]
    weights, targets = np.full(len(texts), 2 / (len(texts) - 5)), -np.ones(len(texts))
    weights[[0, 1]], targets[[0, 1]], weights[[20, 21, 22]] = 1, 1, 2 / 3
    ridge = Ridge(alpha=3, fit_intercept=False).fit(inputs, targets, weights)
    assert model.logits(texts)[:, 0] / 4 == pytest.approx(ridge.predict(inputs), abs=2e-3)


def test_terms_are_words_stems_and_their_pairs_with_the_title_twice():
    # Read as "running runnings . running runnings ran". Both long words have one stem.
    counted = terms.counts(["Running runnings\n\nran!", "?"])
    words, stems = [2, 2, 1] + [2, 1, 1], [4, 1] + [3, 1]  # noqa: RUF005
    assert sorted(counted[[0]].data) == sorted(words + stems)
    assert counted[[1]].nnz == 0


@pytest.mark.parametrize("start", ["a known record", "a sentence"])
def test_the_relevant_records_come_first(records, start):
    classes = {"relevant": "Do statins lower cholesterol?"} if start == "a sentence" else None
    learner = alkit.Learner(records, task="screening", classes=classes)
    if not classes:
        learner.teach([0], ["relevant"])
    assert max(learner.query(10)) < 15


def test_a_review_from_nothing_ends_in_a_stop_with_the_target_met(records):
    learner = alkit.Learner(records, task="screening")
    rule = alkit.make("stopping", "recall(target=0.8)")
    while not rule.check([learner.snapshot()]):
        picks = learner.query(15)
        learner.teach(picks, ["relevant" if at < 15 else "irrelevant" for at in picks])
    assert set(range(15)) <= set(learner.labels)
    assert len(learner.labels) < 250


def test_chinese_is_ranked_by_its_characters():
    texts = ["他汀类药物降低胆固醇", "篮球比赛今晚开始", "胆固醇与心脏病的关系", "股票市场大幅上涨"]
    learner = alkit.Learner(texts, task="screening")
    learner.teach([0], ["relevant"])
    assert learner.query(1) == [2]


def test_without_the_class_relevant_it_seeks_the_rarest(records):
    learner = alkit.Learner(records, model="tfidf", strategy="relevance")
    learner.teach([0, 1, 20, 21, 22], ["yes", "yes", "no", "no", "no"])
    assert max(learner.query(5)) < 15
