import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression

import alkit
from alkit_plugins._numeric import large_logistic
from alkit_plugins.models.linear import tfidf


@pytest.mark.parametrize("seed", range(6))
def test_the_weights_are_those_of_scikit_learn_run_to_the_end(seed):
    rng = np.random.default_rng(seed)
    rows = rng.random((60, 40)) * (rng.random((60, 40)) < 0.2)
    y, importance, cost = np.arange(60) % (3 + seed), rng.uniform(0.2, 3, 60), 3.0 ** (seed - 2)
    exact = LogisticRegression(C=cost, fit_intercept=False, tol=1e-10, max_iter=10_000)
    expected = exact.fit(rows, y, importance).coef_.T
    found = large_logistic.solve(sparse.csr_array(rows, dtype="f4"), y, importance, cost, 1e-6)
    np.testing.assert_allclose(found, expected, atol=0.01 * np.abs(expected).max())


def test_tfidf_gives_the_same_probabilities_with_either_solver(monkeypatch):
    texts = ["hot soup", "cold soup", "hot rice", "big box", "small box", "lost key"]

    def probabilities():
        classifier = alkit.Classifier(model="tfidf", classes=list("abcd"))
        return classifier.fit(texts, list("aaaccd")).predict_proba([*texts, "soup box"])

    expected = probabilities()
    monkeypatch.setattr(tfidf, "_MOST_WEIGHTS_FOR_SCIKIT_LEARN", 0)
    monkeypatch.setattr(tfidf, "LogisticRegression", None)
    np.testing.assert_allclose(probabilities(), expected, atol=0.01)
