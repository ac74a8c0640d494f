"""Figures by class for several labels a text."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score, f1_score

import alkit
from alkit._contracts.estimates import kappa, wilson_with_unknown
from alkit._contracts.task import ANY_OF, ONE_OF
from alkit._learning import f1
from alkit._project.training import suspects

CELLS = st.lists(st.lists(st.booleans(), min_size=8, max_size=8), min_size=2)


def sets(matrix, unknown=()):
    return [ANY_OF.answer(np.flatnonzero(row).tolist(), unknown) for row in matrix]


def outcomes(truth, said, unknown=()):
    return f1.outcomes(ANY_OF, zip(sets(truth, unknown), sets(said), strict=True))


def noisy(rng, size):
    """Some texts are hard in all their classes, so a text's errors come together."""
    truth = rng.random((size, 6)) < [0.5, 0.3, 0.3, 0.2, 0.1, 0.03]
    return truth, truth ^ (rng.random((size, 6)) < rng.choice([0.02, 0.5], (size, 1), p=[0.8, 0.2]))


@given(CELLS)
def test_both_estimates_match_scikit_learn(cells):
    truth, said = np.hsplit(np.array([*cells, [True] * 8]), 2)
    counted = outcomes(truth, said)
    for average, found in {
        "micro": f1.micro(counted),
        "macro": f1.macro(counted, range(4), 0),
    }.items():
        assert found["estimate"] == pytest.approx(f1_score(truth, said, average=average))
        assert 0 <= found["low"] <= found["estimate"] <= found["high"] <= 1


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2))), st.integers(0, 9))
def test_with_one_class_a_text_micro_f1_is_the_accuracy(pairs, unknown):
    found, right = (
        f1.micro(f1.outcomes(ONE_OF, pairs), [1] * unknown),
        sum(a == b for a, b in pairs),
    )
    expected = wilson_with_unknown(right, len(pairs), unknown)
    assert (found["low"], found["high"]) == pytest.approx(expected)


def test_the_intervals_cover_though_a_texts_errors_come_together():
    rng, covered = np.random.default_rng(0), np.zeros(2)
    true = [f1_score(*noisy(rng, 50_000), average=average) for average in ("micro", "macro")]
    for _ in range(200):
        counted = outcomes(*noisy(rng, 60))
        found = f1.micro(counted), f1.macro(counted, range(6), 0)
        covered += [each["low"] <= t <= each["high"] for each, t in zip(found, true, strict=True)]
    assert (covered >= 0.92 * 200).all()


def test_a_class_that_nobody_was_asked_about_could_go_either_way():
    truth, said = noisy(np.random.default_rng(0), 300)
    counted = outcomes(truth & (np.arange(6) > 0), said, unknown=[0])
    assert f1.micro(counted)["estimate"] == f1_score(truth[:, 1:], said[:, 1:], average="micro")
    for column in (said[:, 0], ~said[:, 0]):
        possible = np.c_[column, truth[:, 1:]]
        for average, found in [
            ("micro", f1.micro(counted)),
            ("macro", f1.macro(counted, range(6), 0)),
        ]:
            assert found["low"] < f1_score(possible, said, average=average) < found["high"]


def test_kappa_of_sets_pools_the_classes():
    first, second = noisy(np.random.default_rng(0), 200)
    differ = (first != second).mean(axis=0)
    by_chance = differ / [
        1 - cohen_kappa_score(*pair) for pair in zip(first.T, second.T, strict=True)
    ]
    assert kappa(sets(first), sets(second)) == pytest.approx(1 - differ.sum() / by_chance.sum())
    assert kappa(sets(first[:1]), sets(first[:1])) is None


@pytest.mark.parametrize(("target", "stops"), [(0.5, True), (0.85, False)])
def test_target_f1_stops_only_for_a_model_above_it(target, stops):
    (truth, said), history = noisy(np.random.default_rng(0), 300), []
    assert 0.8 < f1_score(truth, said, average="micro") < 0.85
    for size in range(20, 301, 20):
        micro = f1.micro(outcomes(truth[:size], said[:size]))
        history.append(
            alkit.Snapshot(labels=size, audit_f1=micro["worst"], audit_f1_worth=micro["worth"])
        )
    rule = alkit.make("stopping", f"target_f1(micro={target})")
    assert any(rule.check(history[:end]) for end in range(16)) == stops


@pytest.mark.parametrize("power", [0.5, 2])
def test_most_likely_errors_by_class_are_slips(power):
    rng = np.random.default_rng(0)
    logits = np.where(rng.random((2000, 12)) < 0.15, 6, -10) + rng.normal(0, 2, (2000, 12))
    marks = (rng.random(logits.shape) < ANY_OF.activate(logits)).astype(float)
    slipped = {(row, int(rng.integers(12))) for row in range(0, 2000, 20)}
    for cell in slipped:
        marks[cell] = 1 - marks[cell]
    marks[1::20, 0] = np.nan
    shown = {doubt[:2] for doubt in suspects.of(ANY_OF, ANY_OF.activate(power * logits), marks)}
    assert len(shown & slipped) > max(0.8 * len(shown), 20)
