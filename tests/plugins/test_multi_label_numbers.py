import numpy as np
import pytest
from scipy import optimize, sparse
from scipy.special import expit
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score

from alkit_plugins._numeric import marginals, one_vs_rest, ridge


def problem(size, seed=0):
    rng = np.random.default_rng(seed)
    points = (rng.normal(size=(size, 6)) / np.sqrt(6)).astype(np.float32)
    chances = expit(8 * points[:, :4] - 2)
    return points, (rng.random(chances.shape) < chances).astype(np.float32), chances


def logits_of(fitted, known, points):
    return points @ (known.T @ fitted.coefficients) + fitted.bias


def test_each_class_is_a_ridge_on_the_texts_for_which_it_is_known():
    points, targets, _ = problem(60)
    targets[:25, 1] = targets[40:, 2] = np.nan
    trust = np.random.default_rng(0).uniform(0.5, 2, 60)
    fitted = one_vs_rest.fit([points], np.ones(1), targets, trust)
    padded = np.c_[points, np.full(60, 0.2**0.5)]
    for label, column in enumerate(targets.T):
        rows = ~np.isnan(column)
        reference = Ridge(0.2, fit_intercept=False).fit(padded[rows], column[rows], trust[rows])
        ours = logits_of(fitted, points, points)[:, label]
        assert np.corrcoef(ours, reference.predict(padded))[0, 1] == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("most_for_kernel", [3000, 100])
def test_probabilities_are_near_the_true_chances(monkeypatch, most_for_kernel):
    monkeypatch.setattr(ridge, "MOST_FOR_KERNEL", most_for_kernel)
    (known, targets, _), (points, _, chances) = problem(600), problem(2000, seed=1)
    targets[:300, 0] = np.nan
    views = [known, sparse.csr_array(known)]
    fitted = one_vs_rest.fit(views, np.full(2, 0.5), targets, np.ones(600))
    given = expit(logits_of(fitted, known, points))
    assert np.abs(given - chances).mean(axis=0).max() < 0.07


def test_the_regression_finds_what_a_general_optimiser_does():
    rng = np.random.default_rng(0)
    terms, weights = rng.normal(size=(2, 40, 3)), rng.random((40, 3))
    y, means, spreads = rng.random((40, 3)) < expit(terms[0]), np.array([3.0, 0]), np.array([2, 1])

    def loss(point):
        p = expit(np.tensordot(point[:2], terms, 1) + point[2:])
        prior = np.sum(((point[:2] - means) / spreads) ** 2) + np.sum((point[2:] / 0.5) ** 2)
        return prior / 2 - np.sum(weights * np.log(np.where(y, p, 1 - p)))

    found = np.concatenate(marginals.regress(terms, y, weights, means, spreads))
    np.testing.assert_allclose(found, optimize.minimize(loss, np.zeros(5)).x, atol=0.01)


@pytest.mark.parametrize("shift", [-1, -5])
def test_no_other_threshold_gives_a_clearly_better_f1(shift):
    rng = np.random.default_rng(0)
    chances = expit(2 * rng.normal(size=50_000) + shift)
    truth = rng.random(len(chances)) < chances
    [cut] = marginals.best_threshold(chances[:, None])
    best = max(f1_score(truth, chances > other) for other in (0.05, 0.1, 0.2, 0.3, 0.4, 0.5))
    assert f1_score(truth, chances > cut) > best - 0.005
