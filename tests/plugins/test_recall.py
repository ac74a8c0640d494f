"""The `recall` rule, and the order of reading that a learner shows it."""

import math
from fractions import Fraction

import buscarpy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import alkit

RULE = alkit.make("stopping", "recall")


def snapshot(finds, unlabeled, picked=None, skipped=0):
    return alkit.Snapshot(
        labels=len(finds),
        answers=["relevant" if find else "irrelevant" for find in finds],
        picked=[True] * len(finds) if picked is None else picked,
        unlabeled=unlabeled,
        skipped=skipped,
    )


def p_by_counting(finds, picked, unlabeled, target):
    found, order, least = sum(finds), [f for f, p in zip(finds, picked, strict=True) if p], 1.0
    for size in range(1, len(order) + 1):
        inside = sum(order[-size:])
        relevant = math.floor(found / Fraction(str(target))) + 1 - (found - inside)
        others = unlabeled + size - relevant
        ways = sum(math.comb(relevant, k) * math.comb(others, size - k) for k in range(inside + 1))
        least = min(least, ways / math.comb(unlabeled + size, size))
    return least


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.booleans(), st.booleans()), max_size=40),
    st.integers(45, 200),
    st.sampled_from([0.5, 0.8, 0.95, 1.0]),
)
def test_p_is_the_least_over_every_window_of_picks(reads, unlabeled, target):
    reads = sorted(reads, key=any)  # Those that were ruled out by hand come first.
    finds, picked = [find for find, _ in reads], [pick for _, pick in reads]
    rule = alkit.make("stopping", f"recall(target={target})")
    expected = p_by_counting(finds, picked, unlabeled, target)
    assert rule.p_value(snapshot(finds, unlabeled, picked)) == pytest.approx(expected)


@pytest.mark.parametrize(("before", "after"), [(300, 0), (150, 150), (10, 290)])
def test_records_ruled_out_by_hand_were_in_the_pool_of_earlier_picks(before, after):
    picked = [False] * 40 + [True] * before + [False] * 1000 + [True] * after
    pools = [*range(1400, 1400 - before, -1), *range(100 + after, 100, -1)]
    three_escape = math.prod(1 - 3 / size for size in pools)
    p = RULE.p_value(snapshot([True] * 40 + [False] * 1300, 100, picked))
    assert three_escape - 1e-9 <= p < 1.03 * three_escape


def test_p_is_buscarpys():
    for seed in range(5):
        finds = (np.random.default_rng(seed).random(600) < np.geomspace(0.5, 0.002, 600)).tolist()
        expected = buscarpy.calculate_h0(np.array(finds, int), N=1000)
        assert RULE.p_value(snapshot(finds, 400)) == pytest.approx(expected)


def test_in_random_order_it_stops_too_soon_in_at_most_the_risk():
    rule, rng = (
        alkit.make("stopping", "recall(target=0.8, confidence=0.8)"),
        np.random.default_rng(0),
    )
    misses = 0
    for _ in range(250):
        finds = (rng.permutation(300) < 9).tolist()
        # p is least just before a find. Seven of nine would miss the target.
        looks = np.flatnonzero(finds)[:8].tolist()
        misses += any(rule.check([snapshot(finds[:at], 300 - at)]).stop for at in looks[3:])
    assert 0.05 < misses / 250 <= 0.2


def test_the_forecast_is_the_run_that_it_takes():
    finds = [True] * 45 + [False] * 100
    reason = RULE.check([snapshot(finds, 1000)]).reason
    more = int(reason.split("the next ")[1].split()[0])
    assert not RULE.check([snapshot(finds + [False] * (more - 1), 1001 - more)])
    assert RULE.check([snapshot(finds + [False] * more, 1000 - more)])


@pytest.mark.parametrize(
    ("changes", "stops", "words"),
    [
        ({}, True, "With 95% confidence"),
        ({"skipped": 1}, False, "skipped"),
        ({"picked": [False] * 1000}, False, "cannot yet"),
        ({"picked": [False] * 999 + [True], "unlabeled": 2}, False, "Read the last 2"),
        ({"finds": [False] * 1000}, False, "describe the review"),
        ({"finds": [False] * 1000, "unlabeled": 0}, True, "Every record"),
    ],
)
def test_verdicts(changes, stops, words):
    given = {"finds": [True] * 100 + [False] * 900, "unlabeled": 100} | changes
    verdict = RULE.check([snapshot(**given)])
    assert (verdict.stop, words in verdict.reason) == (stops, True)


@pytest.fixture
def learner():
    texts = [f"record {number}" for number in range(20)] + ["record 0", "record  1"]
    return alkit.Learner(texts, task="screening", strategy="random")


def test_a_learner_tells_picks_from_texts_chosen_by_hand(learner):
    learner.teach([0, 20], ["relevant"] * 2)
    picks = learner.query(3)
    learner.teach(picks[::-1], ["irrelevant", "irrelevant", "relevant"])
    now = learner.snapshot()
    assert now.answers == ("relevant", "relevant", "irrelevant", "irrelevant")
    assert (now.picked, now.unlabeled, now.skipped) == ((False, True, True, True), 16, 0)


def test_a_pick_that_is_put_off_is_skipped_and_then_keeps_its_place(learner):
    first, second, _ = learner.query(3)
    learner.teach([second], ["irrelevant"])
    assert learner.snapshot().skipped == 1
    learner.teach(learner.query(2, exclude=[first]), ["irrelevant"] * 2)
    learner.teach([first], ["relevant"])
    now = learner.snapshot()
    assert (now.answers[0], all(now.picked), now.skipped) == ("relevant", True, 0)
    learner.forget([second])
    assert (len(learner.snapshot().answers), learner.snapshot().skipped) == (3, 1)


def test_a_look_at_the_whole_ranking_makes_no_picks(learner):
    ranking, [pick] = learner.query(20), learner.query(1)
    learner.teach([at for at in ranking if at != pick], ["irrelevant"] * 19)
    assert not any(learner.snapshot().picked)
