import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import Ridge

import alkit
from alkit_plugins._numeric import closeness, large_ridge, ridge, self_training
from alkit_plugins._numeric.arrays import unit_rows
from alkit_plugins.models.linear import fusion
from tests.samples import corpus

TEXTS, LABELS = corpus(60)


def problem(seed, size=40):
    rng = np.random.default_rng(seed)
    dense = rng.normal(size=(size, 6)).astype(np.float32)
    grams = sparse.csr_array(rng.random((size, 90)) < np.geomspace(0.9, 0.01, 90), dtype=np.float32)
    y = rng.choice(3, size, p=[0.6, 0.3, 0.1])
    return dense, grams, ridge.targets(y, 4), ridge.balanced(y)


@settings(max_examples=10)
@given(st.integers(0, 999))
def test_both_solvers_match_scikit_learns_ridge_on_joined_views(seed):
    dense, grams, wanted, weights = problem(seed)
    joined = np.hstack([dense * 0.3**0.5, grams.toarray() * 0.7**0.5])
    expected = Ridge(0.5, fit_intercept=False).fit(joined, wanted, weights).predict(joined)
    gram = 0.3 * ridge.kernel(dense) + 0.7 * ridge.kernel(grams)
    large = large_ridge.solve([dense, grams], np.float32([0.3, 0.7]), wanted, 0.5 / weights)
    np.testing.assert_allclose(gram @ ridge.solve(gram, wanted, 0.5 / weights), expected, atol=1e-3)
    np.testing.assert_allclose(gram @ large, expected, atol=2e-2)


def test_the_large_solver_takes_few_steps_however_many_rows(monkeypatch):
    monkeypatch.setattr(large_ridge, "_MOST_STEPS", 12)
    rng = np.random.default_rng(0)
    dense = (rng.normal(size=(1500, 200)) * np.geomspace(0.3, 0.001, 200)).astype(np.float32)
    grams = sparse.csr_array(rng.random((1500, 5000)) < 0.002, dtype=np.float32) / 10
    wanted, penalties = ridge.targets(rng.choice(3, 1500), 3), np.full(1500, 0.1, np.float32)
    exact = ridge.solve(ridge.kernel(dense) + ridge.kernel(grams), wanted, penalties)
    found = large_ridge.solve([dense, grams], np.float32([1, 1]), wanted, penalties)
    assert np.linalg.norm(found - exact) < 0.02 * np.linalg.norm(exact)


def test_left_out_scores_match_refitting_without_each_row():
    dense, _, wanted, weights = problem(0)
    expected = [
        Ridge(0.5, fit_intercept=False)
        .fit(*(np.delete(part, row, axis=0) for part in (dense, wanted, weights)))
        .predict(dense[[row]])[0]
        for row in range(40)
    ]
    actual = ridge.left_out_scores(ridge.kernel(dense), wanted, 0.5 / weights)
    np.testing.assert_allclose(actual, expected, atol=1e-3)


def test_log_losses_are_those_of_the_softmax():
    scores, y = np.random.default_rng(0).normal(size=(20, 4)), np.arange(20) % 4
    expected = [-np.log(softmax(each * scores, axis=1)[range(20), y]) for each in (3, 38)]
    np.testing.assert_allclose(ridge.log_losses(scores, y, np.array([3, 38])), expected, atol=1e-9)


def test_the_labels_choose_the_informative_view_and_calibrate_it():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=2300)
    noise, signal = (rng.normal(size=(2300, 30)).astype(np.float32) / 6 for _ in range(2))
    signal[np.arange(2300), y] += 0.3
    kernels = np.array([ridge.kernel(view[:300]) for view in (noise, signal)])
    chosen = ridge.choose(kernels, y[:300], 3, np.eye(2, dtype=np.float32), np.zeros(2))
    assert chosen.mix[1] > 0.99
    penalties = chosen.penalty / ridge.balanced(y[:300])
    weights = signal[:300].T @ ridge.solve(kernels[1], ridge.targets(y[:300], 3), penalties)
    p = softmax(chosen.sharpness * signal[300:] @ weights, axis=1)
    assert p.max(axis=1).mean() == pytest.approx(np.mean(p.argmax(axis=1) == y[300:]), abs=0.05)


def test_a_guess_follows_its_neighbours_and_the_least_sure_are_left_out():
    group = np.repeat([0, 1], 10)
    scores = np.eye(2)[group]
    scores[3], scores[14] = [0.4, 0.6], [0.5, 0.5]
    scores[5] = [0.3, 0.7]
    rows, guesses = self_training.guess(scores, (group[:, None] == group).astype(float))
    assert sorted(set(range(20)) - set(rows)) == [5, 14]
    assert list(guesses) == list(group[rows])


@pytest.fixture
def classifier(make_checkpoint):
    return alkit.Classifier(model=f"fusion(encoder={make_checkpoint('mpnet')!r})")


def test_unlabelled_texts_change_the_model_but_not_its_confidence(classifier):
    def fitted(until):
        other = alkit.Classifier(model=f"{classifier.model[:-1]}, guess_until={until})")
        return other.fit(TEXTS[:9], LABELS[:9], unlabeled=TEXTS[9:]).predict_proba(TEXTS[9:])

    with_guesses, without = fitted(99), fitted(0)
    assert np.abs(with_guesses - without).max() > 0.01
    gaps = [np.diff(np.sort(np.log(p)), axis=1)[:, -1].mean() for p in (with_guesses, without)]
    assert gaps[0] == pytest.approx(gaps[1], rel=1e-3)


def test_many_labels_need_no_kernel_and_predict_the_same(classifier, monkeypatch):
    expected = classifier.fit(TEXTS, LABELS).predict_proba(TEXTS)
    monkeypatch.setattr(ridge, "MOST_FOR_KERNEL", 10)
    monkeypatch.delattr(ridge, "solve")
    np.testing.assert_allclose(
        classifier.fit(TEXTS, LABELS).predict_proba(TEXTS), expected, atol=0.02
    )


def test_150_classes_with_one_label_each_are_told_apart(classifier):
    rng = np.random.default_rng(0)
    texts = ["".join(rng.choice(list("abcdefghijklmnop"), 12)) for _ in range(150)]
    assert classifier.fit(texts, range(150)).score(texts, range(150)) > 0.95


def test_a_long_text_is_read_to_its_end_and_explained(classifier):
    classifier.fit(TEXTS, LABELS)
    filler = "Zz qq zz qq zz. " * 70
    texts = [filler + "Spare key lock door gate.", filler + "Parcel courier stamp letter."]
    features = classifier.model_.features(texts)
    assert np.abs(features[0] - features[1]).max() > 1e-4
    assert np.diff(classifier.predict_proba(texts)[:, 1]) < 0
    [spans] = classifier.explain(["Hi! Pizza curry naan soup. Bye!"])
    assert [span.salient for span in spans] == [False, True, False]


def test_other_scripts_are_pointed_to_the_multilingual_encoder(classifier, monkeypatch):
    monkeypatch.setattr(fusion, "ENGLISH_ENCODER", alkit.make("model", classifier.model).encoder)
    with pytest.warns(alkit.AlkitWarning, match="multilingual"):
        classifier.fit(["दूध चाहिए", "चाबी भेजो"], ["grocery", "keys"])
    with pytest.warns(alkit.AlkitWarning, match="multilingual"):
        classifier.predict([f"चाबी {n}" for n in range(30)])
    with pytest.warns(alkit.AlkitWarning, match="multilingual"):
        alkit.Learner([f"ключи {n}" for n in range(30)], model=classifier.model).query(5)


@pytest.mark.parametrize("strategy", alkit.available("strategy"))
def test_every_strategy_runs_on_it(classifier, strategy):
    learner = alkit.Learner(TEXTS, model=classifier.model, strategy=strategy)
    for size in (6, 5):
        picks = learner.query(size)
        learner.teach(picks, [LABELS[pick] for pick in picks])
    assert len(learner.labels) == 11


def test_the_closeness_view_reproduces_its_kernel_even_with_copies_among_the_anchors():
    points = unit_rows(np.random.default_rng(0).standard_normal((60, 12), np.float32))
    anchors = np.vstack([points[:25], points[:3]])
    kernel = [[(np.exp(2 * x @ a) - 1) / (np.exp(2) - 1) for a in anchors] for x in points]
    basis = closeness.Basis(anchors)
    np.testing.assert_allclose(closeness.between(points, anchors), kernel, atol=1e-5)
    np.testing.assert_allclose(basis.view(points) @ basis.view(anchors).T, kernel, atol=3e-3)
    weights = np.random.default_rng(1).standard_normal((len(anchors), 3), np.float32)
    np.testing.assert_allclose(
        kernel @ basis.on_closeness(weights), basis.view(points) @ weights, atol=1e-3
    )


def test_a_negligible_share_of_closeness_keeps_no_anchors(classifier, monkeypatch):
    monkeypatch.setattr(fusion, "_MIXES", np.array([(1, 1, 0.01, 1)]))
    without = classifier.fit(TEXTS, LABELS).predict_proba(TEXTS)
    assert len(classifier.model_.anchors) == 0
    monkeypatch.setattr(fusion, "_LEAST_CLOSENESS", 0)
    np.testing.assert_allclose(
        classifier.fit(TEXTS, LABELS).predict_proba(TEXTS), without, atol=0.01
    )
    assert len(classifier.model_.anchors) == len(TEXTS)
