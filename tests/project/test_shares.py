from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from alkit._io import Record
from alkit._project.training import shares


def estimated(truth, predicted, audit, copies=None, unanswered=None):
    """Of one class, as shares. The first texts are the audit."""
    copies = np.ones(len(truth), int) if copies is None else copies
    kinds = np.where(np.arange(len(truth)) < audit, truth, 2)
    if unanswered is not None:
        kinds[unanswered] = 2
    marks = np.array([[0], [1], [np.nan]])
    pool = shares.pool_of(copies, kinds, marks, audit)
    found = shares.shares(pool, predicted[:, None], marks[kinds[:audit]])
    return [float(each[0] / copies.sum()) for each in found]


def test_the_estimate_is_the_predictions_mean_plus_the_audits_mean_error():
    rng = np.random.default_rng(0)
    predicted = rng.beta(0.2, 0.4, 20_000)
    truth = (rng.random(20_000) < 0.8 * predicted).astype(int)
    estimate, low, high = estimated(truth, predicted, 3000)
    errors = (truth - predicted)[:3000]
    assert estimate == pytest.approx(predicted.mean() + errors.mean())
    usual = 2 * 1.96 * errors.std() * np.sqrt(1 / 3000 - 1 / 20_000)
    assert high - low == pytest.approx(usual, rel=0.12)


@pytest.mark.parametrize("found", [0, 1, 10])
def test_with_no_model_the_interval_is_about_the_binomial_one(found):
    truth = (np.arange(50_000) < found).astype(int)
    _, low, high = estimated(truth, np.zeros(50_000), 50)
    one_sided, two_sided = (binomtest(found, 50).proportion_ci(level) for level in (0.9, 0.95))
    assert 0.93 * one_sided.high < high < 1.03 * two_sided.high
    assert low <= one_sided.low


@pytest.mark.parametrize("case", ["rare", "copies", "one_giant", "skipped", "sampled"])
def test_the_interval_covers(case):
    rng, covered = np.random.default_rng(0), 0
    for _ in range(100):
        truth = (rng.random(2000) < (0.02 if case == "rare" else 0.3)).astype(int)
        missed = (truth == 1) & (rng.random(2000) < 0.4)
        copies, predicted = np.ones(2000, int), (truth - missed).astype(float)
        if case == "copies":  # Just those that the model misses.
            copies[missed] = rng.zipf(1.7, missed.sum()).clip(max=500)
        if case == "one_giant":
            copies[np.flatnonzero(missed)[-1]] = 3000
        audit, unanswered = 40, missed if case == "skipped" else None
        if case == "sampled":
            audit, predicted = 150, truth[:200].astype(float)
        _, low, high = estimated(truth, predicted, audit, copies, unanswered)
        covered += low <= np.average(truth, weights=copies) <= high
        assert high - low < 0.9
    assert covered >= 92


@given(
    st.lists(st.tuples(st.integers(0, 1), st.floats(0, 1), st.integers(1, 99)), min_size=1),
    st.data(),
)
def test_a_share_stays_within_what_the_labels_allow(rows, data):
    truth, predicted, copies = (np.array(column) for column in zip(*rows, strict=True))
    audit = data.draw(st.integers(0, len(rows)))
    estimate, low, high = estimated(truth, predicted, audit, copies)
    least = (truth * copies)[:audit].sum() / copies.sum()
    most = least + copies[audit:].sum() / copies.sum()
    assert least - 1e-9 <= min(low, estimate) <= max(estimate, high) <= most + 1e-9
    assert low <= high


def by_name(project):
    return {row["name"]: row for row in project.shares()["classes"]}


def test_the_audit_corrects_the_model_and_no_text_is_predicted_from_its_own_label(
    new_project, truth, answer, model, monkeypatch
):
    labels = truth | {f"pizza box {number}": "parcel" for number in range(200)}  # Taken for food.
    project = new_project(labels, audit=0.5)
    answer(project, 200, labels=labels)
    predict = model.probabilities

    def unseen_only(self, texts):
        assert not set(texts) & set(self.trained_on[-1])
        return predict(self, texts)

    monkeypatch.setattr(model, "probabilities", unseen_only)
    food, parcel = by_name(project).values()
    assert food["low"] < Counter(labels.values())["food"] / 500 < food["high"] < 0.5
    assert food["estimate"] + parcel["estimate"] == pytest.approx(1)


def test_a_much_copied_text_is_left_open_until_it_has_a_label(new_project, truth, answer):
    project = new_project(["pizza is out of office"] * 700 + list(truth), audit=0.3)
    for item in project.query(150):
        if item.text in truth:
            project.label(item.id, truth[item.text])
    found, real = project.shares(), Counter(truth.values())["food"] / 1000
    assert found["much_copied"] == [{"id": 1, "text": "pizza is out of office", "copies": 700}]
    assert (found["items"], found["classes"][0]["estimate"]) == (1000, None)
    assert found["classes"][0]["low"] < real < real + 0.7 < found["classes"][0]["high"]
    project.no_class_fits(1)
    found = project.shares()
    assert found["classes"][0]["estimate"] == pytest.approx(real, abs=0.02)
    assert (found["no_class"]["low"], found["much_copied"]) == (0.7, [])


def test_without_an_audit_shares_are_what_the_labels_allow(new_project, model):
    assert new_project([]).shares()["in_words"] == "Add some texts."
    project = new_project([Record("pizza", "food"), "pizza", Record("box", "parcel"), "keys"])
    assert by_name(project)["food"] == {"name": "food", "estimate": None, "low": 0.5, "high": 0.75}
    project.label(4, "parcel")
    assert by_name(project)["food"] == {"name": "food", "estimate": 0.5, "low": 0.5, "high": 0.5}
    assert not model.trained_on
