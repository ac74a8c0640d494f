import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from alkit._project.findings import automation_in_words
from alkit._project.training.automation import automation, checkpoints


def of(confidence, right, known=None):
    known = np.ones(len(right), bool) if known is None else known
    return automation(np.array(confidence, float), np.array(right, bool), np.array(known, bool))


@pytest.mark.parametrize("size", [59, 100, 400, 3000])
def test_a_model_that_errs_at_just_the_allowed_rate_passes_in_one_audit_of_twenty(size):
    errors, needed = checkpoints(size)
    steps = np.random.default_rng(0).binomial(
        np.diff(needed, prepend=0), 0.05, (40_000, len(needed))
    )
    assert 0.03 < (steps.cumsum(axis=1) <= errors).any(axis=1).mean() < 0.053


@pytest.mark.parametrize(("slope", "digits"), [(0.1, 4), (0.3, 4), (0.3, 1)])
def test_the_chosen_threshold_is_seldom_too_low(slope, digits):
    rng, wrong, given_one = np.random.default_rng(0), 0, 0
    everyone = np.linspace(0, 1, 10_001).round(digits)
    for _ in range(400):
        confidence = rng.choice(everyone, 500)
        threshold = of(confidence, rng.random(500) > slope * (1 - confidence))["threshold"]
        if threshold is not None:
            given_one += 1
            wrong += slope * (1 - everyone[everyone >= threshold]).mean() > 0.05 + 1e-9
    assert wrong <= 0.05 * 400
    assert given_one > 10


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 60), st.integers(0, 60)), min_size=80))
def test_a_threshold_needs_more_than_one_look_would_and_unknown_texts_never_help(rows):
    confidence, right, known = np.array(rows).T
    found, right, known = of(confidence, right < 60, known < 60), right < 60, known < 60
    if (threshold := found["threshold"]) is not None:
        above = confidence >= threshold
        hits = int((right & known)[above].sum())
        assert binomtest(hits, int(above.sum()), 0.95, "greater").pvalue <= 0.05
        assert found["share"]["estimate"] == above.mean()
        assert of(confidence, right)["threshold"] <= threshold


def test_a_small_audit_says_how_many_more_answers_it_takes():
    assert of([], [])["more_answers"] == 59
    assert of([0.9] * 59, [True] * 59)["threshold"] == 0
    assert of([0.9] * 100, [True] * 100, [True] * 90 + [False] * 10)["more_answers"] == 10
    hopeless = of([0.9] * 200, [True, False] * 100)
    assert (hopeless["threshold"], hopeless["more_answers"]) == (None, None)


@pytest.mark.parametrize("doubtful_errors", [0, 2])
def test_each_right_answer_brings_a_small_audit_one_nearer(doubtful_errors):
    for right in range(59 - doubtful_errors):
        hits = [False] * doubtful_errors + [True] * right
        found = of(np.linspace(0.7, 0.99, len(hits)), hits)
        assert (found["more_answers"], found["at_best"]) == (59 - right, True)


@pytest.mark.parametrize(("size", "power"), [(83, 3), (65, 8), (200, 3)])
def test_the_share_is_covered_although_its_audit_chose_the_threshold(size, power):
    rng, covered = np.random.default_rng(0), []
    while len(covered) < 300:
        confidence = rng.random(size)
        right = rng.random(size) > 0.5 * (1 - confidence) ** power
        if right[np.argsort(-confidence)[:59]].all():  # Most others get none, and take longer.
            found = of(confidence, right)
            if share := found["share"]:
                covered.append(share["low"] <= 1 - found["threshold"] <= share["high"])
    assert np.mean(covered) >= 0.95


@pytest.mark.parametrize("unanswered", [0, 1])
def test_a_pool_that_is_too_small_is_named_whether_or_not_a_text_is_open(unanswered):
    accuracy = {"automation": of([0.9] * 9, [True] * 9), "unanswered": unanswered}
    said = automation_in_words(accuracy, 20, helped=False, copies=0)
    assert "at least 50 more audit answers, which is more than there are unlabelled" in said
    assert ("Search view" in said) == bool(unanswered)


def test_a_threshold_speaks_neither_for_copies_nor_for_texts_that_a_machine_labelled(
    project, truth
):
    promise = "at least 95% right. Each distinct text counts once."
    for item in project.workspace.query(60, None, batch=True, audit_only=True):
        project.label(item.id, truth[item.text])
    for item in project.query(10):
        project.label(item.id, truth[item.text])
    assert project.status()["automation_in_words"].endswith(promise)
    project.add([{"text": text, "label": label} for text, label in truth.items()], machine="llm")
    status = project.status()
    assert status["labelers"][0]["helps"]
    assert "learnt from a machine's label" in status["automation_in_words"]
    assert "rows are copies" not in status["automation_in_words"]
    project.add([{"text": next(iter(truth)), "day": day} for day in range(len(truth))])
    assert "50% of this project's rows are copies" in project.status()["automation_in_words"]


def test_the_accuracy_asks_only_for_what_it_lacks(new_project, truth):
    project = new_project([{"text": text, "label": label} for text, label in truth.items()])
    assert "It needs answers to audit texts." in project.status()["accuracy_in_words"]


def test_a_project_gives_the_confidence_above_its_errors(new_project, truth, answer):
    flip = {"food": "parcel", "parcel": "food"}
    labels = truth | {f"{text} maybe": flip[truth[text]] for text in list(truth)[:100]}
    project = new_project(labels, audit=0.5)
    answer(project, 20, labels=labels)
    assert "too small" in project.status()["automation_in_words"]
    batch = project.workspace.query(150, None, batch=True, audit_only=True)
    for item in batch:
        project.label(item.id, labels[item.text])
    status = project.status()
    found = status["accuracy"]["automation"]
    assert found["threshold"] == 0.95
    assert found["share"]["low"] < 0.75 < found["share"]["high"]
    assert "confidence of 0.9500 or more" in status["automation_in_words"]

    for item in [item for item in batch if "maybe" not in item.text][:6]:
        project.no_class_fits(item.id)  # The model would route these all the same.
    assert project.status()["accuracy"]["automation"]["threshold"] is None
