import itertools

import numpy as np
import pytest
from scipy.stats import entropy

import alkit
from tests.samples import Lookup, tagged

REFUSED = {"egl", "batchbald", "relevance"}
RNG = np.random.default_rng(0)
SAMPLES = RNG.beta(0.5, 1, size=(30, 4, 3))
MARGINALS, THRESHOLDS = SAMPLES.mean(axis=1), np.array([0.1, 0.3, 0.5])
SETS = np.array(list(itertools.product([False, True], repeat=3)))


def joint(marginals):
    """The probability of each of the eight sets."""
    return np.where(SETS, marginals[..., None, :], 1 - marginals[..., None, :]).prod(axis=-1)


def log_odds(p):
    return np.log(p / (1 - p))


@pytest.mark.parametrize(
    ("strategy", "scores"),
    [
        ("entropy", entropy(joint(MARGINALS), axis=1)),
        ("least_confidence", -joint(MARGINALS).max(axis=1)),
        ("margin", -np.abs(log_odds(MARGINALS) - log_odds(THRESHOLDS)).min(axis=1)),
        ("dbal", entropy(joint(MARGINALS), axis=1)),
        ("bald", entropy(joint(MARGINALS), axis=1) - entropy(joint(SAMPLES), axis=2).mean(axis=1)),
    ],
)
def test_a_strategy_ranks_by_its_formula_over_whole_sets(strategy, scores):
    model = Lookup(marginals=MARGINALS, marginal_samples=SAMPLES)
    model.thresholds = THRESHOLDS
    texts = list(map(str, range(30)))
    learner = alkit.Learner(
        texts, classes=range(3), model=model, strategy=strategy, task="multi_label"
    )
    learner.teach([0, 1], [[0, 2], []])
    assert learner.query(28) == (2 + np.argsort(-scores[2:])).tolist()


@pytest.mark.parametrize("name", sorted({*alkit.available("strategy")} - REFUSED))
def test_a_strategy_runs_from_no_labels_on(name):
    texts, lists = tagged(40)
    learner = alkit.Learner(texts, model="tfidf", strategy=name, task="multi_label")
    for _ in range(2):
        picks = learner.query(8)
        learner.teach(picks, [lists[pick] for pick in picks])
    assert len(learner.labels) == 16


@pytest.mark.parametrize(
    "spec", ["egl", "batchbald", "mix(strategies=['egl', 'margin'])", "anchoral(strategy='egl')"]
)
def test_a_strategy_with_no_multi_label_form_is_refused_by_name(spec):
    name = spec.partition("(")[0]
    with pytest.raises(alkit.AlkitError, match=f'(?s)"{name}" is not written for.*entropy'):
        alkit.Learner(["a"], model="tfidf", strategy=spec, task="multi_label")


@pytest.mark.parametrize("spec", ["auto", "auto(shortlist=50)"])
def test_auto_goes_after_a_rare_class(spec):
    texts, lists = tagged(300)
    for row in range(0, 300, 30):
        texts[row], lists[row] = f"{texts[row]} Zebra stripes savannah.", [*lists[row], "zoo"]
    learner = alkit.Learner(texts, model="tfidf", strategy=spec, task="multi_label")
    learner.teach(range(60), lists[:60])
    assert any("zoo" in lists[pick] for pick in learner.query(4))  # By chance, one time in eight.
