import math
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import alkit


def measure(spec, **members):
    return alkit.make("metric", spec).measure(SimpleNamespace(**members))


@given(st.integers(0, 10_000), st.integers(1, 25))
def test_diversity_and_representativeness_match_plain_loops(seed, size):
    rng = np.random.default_rng(seed)
    points, picks = rng.normal(size=(30, 4)), list(rng.permutation(30)[:size])
    rest = [row for row in range(30) if row not in picks]
    seen = {"pool": SimpleNamespace(embeddings=lambda: points), "picks": picks}

    def distances(row, others):
        return sorted(math.dist(points[row], points[other]) for other in others)

    gaps = [distances(row, picks)[0] for row in rest]
    reaches = [np.mean(distances(pick, rest)[:10]) for pick in picks]
    assert measure("diversity", **seen) == pytest.approx(1 / np.mean(gaps))
    assert measure("representativeness", **seen) == pytest.approx(1 / np.mean(reaches))


@pytest.mark.parametrize("spec", ["diversity", "representativeness"])
def test_a_batch_that_empties_the_pool_has_no_diagnostic(spec):
    assert measure(spec, pool=SimpleNamespace(embeddings=lambda: np.eye(2)), picks=[0, 1]) is None


def test_label_entropy_is_ln_c_less_the_divergence_from_the_prior():
    seen = {"batch_y": [0, 1], "labeled_y": [0, 0, 1, 2], "prior": np.array([0.5, 0.25, 0.25])}
    expected = {"": math.log(3) - math.log(2) / 2, "set": math.log(3)}
    assert measure("label_entropy", **seen) == pytest.approx(expected)
    assert measure("label_entropy(plain=True)", **seen)[""] == pytest.approx(math.log(2))


def test_quality_metrics_match_counts_by_hand():
    p = np.array([[0.9, 0.1, 0], [0.4, 0.6, 0], [0.3, 0.7, 0], [0.45, 0, 0.55]])
    test = SimpleNamespace(y=np.array([0, 0, 1, 1]), probabilities=lambda: p)
    assert measure("accuracy", test=test) == 0.5
    assert measure("f1", test=test) == pytest.approx((2 / 3 + 1 / 2) / 2)
    assert measure("auc", test=test) == pytest.approx((3 / 4 + 2 / 4) / 2)


def test_rationale_agreement_sits_beside_its_two_baselines():
    spans = [
        alkit.Span(start, start + 9, score, False) for start, score in [(0, 1), (10, 5), (20, 2)]
    ]
    marks = [[[12, 14]], [[9, 10], [28, 29]], [[0, 11]], None, []]
    rows = [{"text": "", "rationales": each} for each in marks]
    result = measure("rationales", test_rows=rows, explain=lambda texts, **_: [spans] * len(texts))
    assert result == pytest.approx({"": 2 / 3, "last": 1 / 3, "random": 4 / 9})
