import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest, hypergeom
from sklearn.metrics import cohen_kappa_score

import alkit
from alkit._contracts.estimates import kappa, wilson
from alkit._io import Record


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 500), st.integers(0, 500))
def test_wilson_matches_scipy(right, wrong):
    size = right + wrong
    expected = binomtest(right, size).proportion_ci(method="wilson") if size else (0, 1)
    assert wilson(right, size) == pytest.approx(tuple(expected))


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_kappa_matches_scikit_learn(pairs):
    first, second = zip(*pairs, strict=True)
    one_class = len({*first, *second}) == 1
    expected = None if one_class else pytest.approx(cohen_kappa_score(first, second))
    assert kappa(first, second) == expected


@pytest.mark.parametrize("rest", [60, 300, 10_000])
def test_the_interval_covers_the_rest_of_a_pool_of_any_size(rest):
    size, total_right = 60, int(0.8 * (60 + rest))
    coverage = 0
    for right in range(size + 1):
        audit = alkit.Snapshot(labels=size, audit_size=size, audit_correct=right, population=rest)
        low, high = audit.interval()
        if low <= (total_right - right) / rest <= high:
            coverage += hypergeom.pmf(right, size + rest, total_right, size)
    assert coverage == pytest.approx(0.95, abs=0.025)


def test_audit_texts_and_their_copies_have_no_suggestion_and_never_train(
    new_project, truth, answer, model
):
    project = new_project([*truth, *(f"{text} " for text in truth)])
    answer(project, 10)
    audited = {item.text for item in answer(project, 50) if item.suggestion is None}
    status = project.status()
    assert (len(audited), status["audit_labels"], status["training_labels"]) == (10, 12, 48)
    assert len(model.trained_on[-1]) == 48
    assert not audited & {text.strip() for texts in model.trained_on for text in texts}


def test_status_keeps_a_history_and_advises_by_the_projects_rules(new_project, answer):
    project = new_project(stopping=["budget(labels=40)", "target"])
    answer(project, 20)
    assert project.status()["advice"].startswith("Keep labelling.")
    answer(project, 20)
    status = project.status()
    assert [point["labels"] for point in status["history"]] == [20, 40]
    assert [verdict["stop"] for verdict in status["stopping"]] == [True, False]
    assert status["advice"].startswith("You can stop.")
