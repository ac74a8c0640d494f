import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from alkit._contracts.estimates import sign_test
from alkit._contracts.task import ONE_OF, SCREENING
from alkit._learning import confusions
from alkit._learning.confusions import Evidence
from alkit._learning.corpus import HeldCorpus
from alkit._learning.engine import Engine
from alkit._learning.machine_labels import MachineLabels, with_checks
from tests.samples import TOPICS, corpus

TEXTS, LABELS = corpus(240)
CONFUSED = np.array([[0.9, 0.03, 0.02, 0.05], [0.7, 0.2, 0.05, 0.05], [0.05, 0.05, 0.85, 0.05]])


def drawn(chances, rng):
    return (rng.random((len(chances), 1)) > chances.cumsum(axis=1)).sum(axis=1)


def world(matrix, known, seed=0):
    """A calibrated model, the truth that follows from it, and a labeler with these confusions."""
    rng = np.random.default_rng(seed)
    model = rng.dirichlet([0.4] * 3, 3_000 + known)
    truth = drawn(model, rng)
    said = drawn(matrix[truth], rng)
    evidence = Evidence(truth[:known, None], said[:known, None])
    return evidence, said[known:, None], model[known:, None], truth[known:]


def test_with_many_labels_the_posterior_is_bayes_rule_on_the_true_confusions():
    evidence, said, model, _ = world(CONFUSED, 5_000)
    expected = np.array([p * CONFUSED[:, m] for [p], [m] in zip(model, said, strict=True)])
    expected /= expected.sum(axis=1, keepdims=True)
    assert abs(confusions.posterior(evidence, said, model, 3)[:, 0] - expected).mean() < 0.02


@pytest.mark.parametrize("known", [20, 60])
def test_a_good_labeler_is_not_corrected_into_a_worse_one(known):
    good, gains = np.c_[0.925 * np.eye(3) + 0.025, np.zeros(3)], []
    for seed in range(10):
        evidence, said, model, truth = world(good, known, seed)
        likeliest = confusions.posterior(evidence, said, model, 3)[:, 0].argmax(axis=1)
        gains.append(np.mean(likeliest == truth) - np.mean(said[:, 0] == truth))
    assert np.mean(gains) > -0.01


def test_a_labeler_that_guesses_is_almost_never_used():
    guessing = np.tile([0.6, 0.3, 0.1, 0], (3, 1))
    assert sum(confusions.is_useful(*world(guessing, 30, seed)[:3], 3) for seed in range(100)) <= 2
    assert confusions.is_useful(*world(CONFUSED, 30)[:3], 3)


@given(st.integers(0, 60), st.integers(1, 60))
def test_the_sign_test_is_scipys(wins, losses):
    assert sign_test(wins, losses) == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)


@given(
    st.lists(st.integers(0, 30), unique=True),
    st.dictionaries(st.integers(0, 40), st.floats(0, 1)),
    st.integers(0, 9),
    st.sampled_from([ONE_OF, SCREENING]),
)
def test_checks_take_some_places_and_the_rest_keep_the_strategys_order(
    picks, interest, count, task
):
    taken = set(range(35, 41))
    chosen, checks = with_checks(picks, interest, taken, task, count, np.random.default_rng(0))
    assert len(set(chosen)) == len(chosen) == len(picks)
    assert set(checks) <= interest.keys() - taken
    assert len(checks) <= (len(picks) + 1) // 2
    blind = [at for at in chosen if at not in checks]
    assert set(blind) == set(picks[: len(blind)])


def engine_with(said, checked=(), labels=range(12)):
    engine = Engine(
        HeldCorpus(TEXTS),
        classes=list(TOPICS),
        model="tfidf",
        strategy="margin",
        seed=0,
        candidates="all",
        task=ONE_OF,
    )
    engine.set_labels({at: LABELS[at] for at in labels})
    if said:
        engine.set_machine_labels(MachineLabels({"m": dict(enumerate(said))}, frozenset(checked)))
    return engine


def test_checks_go_to_disagreements_and_the_other_picks_ignore_the_labeler():
    said = [LABELS[at - 1] if at % 10 == 0 else label for at, label in enumerate(LABELS)]
    query, alone = engine_with(said).pick(30), engine_with(None).pick(30)
    assert len(query.checks) >= 8
    assert np.mean([said[at] != LABELS[at] for at in query.checks]) > 0.7
    blind = [at for at in query.positions if at not in query.checks]
    assert set(blind) == set(alone.positions[: len(blind)])


def test_errors_that_checks_found_do_not_count_against_the_labeler():
    said = [LABELS[at - 1] if 12 <= at < 42 else label for at, label in enumerate(LABELS)]
    without, unmarked = (engine_with(said, checked, range(42)) for checked in (range(12, 42), ()))
    assert np.mean([row.weight for row in without.helpers.rows]) > 0.49
    assert not unmarked.helpers.rows


def test_a_class_that_the_labeler_confuses_is_learnt_rightly():
    said = ["mail" if label == "keys" else label for label in LABELS]
    classifier = engine_with(said).classifier
    texts, labels = corpus(60, seed=1)
    assert classifier.score(texts, labels) > 0.95
    assert classifier.origin_.label_count == 12


def test_a_useless_labeler_changes_nothing():
    said = np.random.default_rng(0).choice(list(TOPICS), len(TEXTS)).tolist()
    helped, alone = engine_with(said), engine_with(None)
    assert helped.pick(20).positions == alone.pick(20).positions
    assert (helped.classifier.predict_proba(TEXTS) == alone.classifier.predict_proba(TEXTS)).all()
