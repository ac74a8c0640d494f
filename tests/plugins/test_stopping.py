import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

import alkit
from alkit._learning.stopping import verdict_of

SETTLED = ["a", "b"] * 100


def check(spec, history):
    return alkit.make("stopping", spec).check(history)


def rounds(*predictions, step=20):
    return [alkit.Snapshot(labels=step * at, predictions=p) for at, p in enumerate(predictions, 1)]


@pytest.mark.parametrize("name", ["stable", "target", "budget"])
def test_no_rule_stops_before_the_first_round(name):
    verdict = check(name, [])
    assert not verdict
    assert verdict.reason


def test_stable_needs_three_agreeing_pairs():
    assert not check("stable", rounds(*[SETTLED] * 3))
    assert check("stable", rounds(SETTLED[::-1], *[SETTLED] * 4))


def test_stable_stops_at_the_mean_kappa():
    changed = ["a"] * 20 + SETTLED[20:]
    mean = (cohen_kappa_score(changed, SETTLED) + 2) / 3
    history = rounds(changed, *[SETTLED] * 3)
    assert check(f"stable(kappa={mean - 1e-6})", history)
    assert not check(f"stable(kappa={mean + 1e-6})", history)


def test_stable_is_not_fooled_by_a_constant_model_or_by_tiny_rounds():
    assert not check("stable(kappa=0)", rounds(*[["a"] * 200] * 6))
    assert not check("stable", rounds(*[SETTLED] * 30, step=1))


@pytest.mark.parametrize(
    ("right", "size", "unknown", "stop"),
    [(10, 10, 0, False), (99, 100, 0, True), (99, 100, 5, False)],
)
def test_target_needs_evidence_and_counts_unanswered_texts_as_wrong(right, size, unknown, stop):
    audit = alkit.Snapshot(labels=500, audit_size=size, audit_correct=right, audit_unknown=unknown)
    assert check("target(accuracy=0.9)", [audit]).stop is stop


def share_stopped(accuracy, changed, runs):
    """The audit grows to 400 texts. At each look, a new model redraws that share of the results."""
    rng, rule, stops = np.random.default_rng(0), alkit.make("stopping", "target(accuracy=0.8)"), 0
    for _ in range(runs):
        right, history = rng.random(400) < accuracy, []
        for size in range(4, 401, 4):
            right = np.where(rng.random(400) < changed, rng.random(400) < accuracy, right)
            correct = int(right[:size].sum())
            history.append(alkit.Snapshot(labels=5 * size, audit_size=size, audit_correct=correct))
            if rule.check(history):
                stops += 1
                break
    return stops / runs


@pytest.mark.parametrize("changed", [0, 0.1, 1])
def test_target_is_seldom_passed_by_luck_however_the_model_changes(changed):
    assert share_stopped(0.799, changed, runs=200) <= 0.05


def test_target_stops_a_model_that_is_well_above_it():
    assert share_stopped(0.92, 0.1, runs=50) == 1


@pytest.mark.parametrize(("target", "stop"), [(0, True), (1, False)])
def test_target_takes_the_ends_of_its_range(target, stop):
    audit = alkit.Snapshot(labels=500, audit_size=100, audit_correct=100)
    assert check(f"target(accuracy={target})", [audit]).stop is stop


def test_a_learners_snapshots_feed_the_rules():
    learner = alkit.Learner(["hot soup", "big box", "cold soup"], model="tfidf", strategy="random")
    assert learner.snapshot() == alkit.Snapshot(labels=0, unlabeled=3)
    learner.teach([0, 1], ["food", "parcel"])
    snapshot = learner.snapshot(audit_texts=["soup", "box"], audit_labels=["food", "food"])
    assert sorted(snapshot.predictions) == ["food", "food", "parcel"]
    assert (snapshot.audit_size, snapshot.audit_correct) == (2, 1)
    assert check("budget(labels=4)", [snapshot])
    assert not check("budget(labels=5)", [snapshot])


def test_a_rule_that_gives_no_verdict_is_named():
    class Careless:
        def check(self, history):
            return True

    with pytest.raises(alkit.AlkitError, match=r'"Careless" returned bool'):
        verdict_of(Careless(), [])
