import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest, hypergeom
from sklearn.metrics import cohen_kappa_score, f1_score

import alkit
from alkit._contracts.estimates import kappa, wilson
from alkit._contracts.task import ONE_OF
from alkit._io import Record
from alkit._learning import f1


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


def by_key(project):
    """Item ids, where there are no copies, in the audit's order."""
    with project.store.read() as db:
        return [item_id for (item_id,) in db.execute("SELECT item_id FROM texts ORDER BY key")]


def counts(project):
    accuracy = project.status()["accuracy"]
    return accuracy["correct"], accuracy["size"], accuracy["unanswered"]


def test_no_strategy_or_model_sees_the_reserve(new_project, truth, answer, model, monkeypatch):
    seen, fit = set(), model.fit
    monkeypatch.setattr(model, "fit", lambda m, data: seen.update(data.unlabeled) or fit(m, data))

    @alkit.register("strategy", "test_spy")
    class Spy:
        def query(self, pool, n):
            seen.update(pool.texts)
            return list(range(n))

    project = new_project(strategy="test_spy")
    for _ in range(3):
        answer(project, 20)
    texts = list(truth)
    assert set(texts) - seen == {texts[item_id - 1] for item_id in by_key(project)[:60]}


def test_the_estimate_keeps_the_hard_texts_that_the_strategy_drains(new_project, truth, answer):
    # The model is wrong about exactly the texts that it is unsure of, so entropy takes them first.
    flip = {"food": "parcel", "parcel": "food"}
    labels = {
        f"{text} maybe" if at < 60 else text: flip[name] if at < 60 else name
        for at, (text, name) in enumerate(truth.items())
    }
    project = new_project(labels, audit=0.5)
    for _ in range(7):
        answer(project, 40, labels=labels)
    right = sum(item_id > 60 for item_id in by_key(project)[:140])
    assert counts(project) == (right, 140, 0)
    accuracy = project.status()["accuracy"]
    expected = binomtest(right, 140).proportion_ci(method="wilson")
    assert (accuracy["low"], accuracy["high"]) == pytest.approx(tuple(expected))
    assert sum(row["count"] for row in accuracy["confusions"]) == 140 - right
    assert all(labels[row["text"]] == row["label"] for row in accuracy["confusions"])


def test_a_reserved_text_that_was_searched_for_trains_until_the_audit_reaches_it(
    project, truth, answer, model
):
    texts, first = list(truth), by_key(project)[:12]
    for item_id in first:
        project.label(item_id, truth[texts[item_id - 1]])
    assert (project.status()["training_labels"], project.status()["accuracy"]) == (12, None)
    answer(project, 20)
    assert (counts(project), project.status()["training_labels"]) == ((4, 4, 0), 28)
    trained = [texts[item_id - 1] in model.trained_on[-1] for item_id in first]
    assert trained == [False] * 4 + [True] * 8


def test_a_skipped_audit_text_counts_both_ways_and_goes_to_someone_else(project, answer):
    answer(project, 20, "ann")
    [skipped] = [item for item in project.query(5, annotator="ann") if item.suggestion is None]
    project.skip(skipped.id, annotator="ann")
    assert skipped not in answer(project, 20, "ann")
    status = project.status()
    assert counts(project) == (8, 8, 1)
    assert (status["accuracy"]["low"], status["accuracy"]["high"]) == (wilson(8, 9)[0], 1)
    assert "1 of 9 audit texts is unanswered" in status["accuracy_in_words"]
    assert skipped in answer(project, 5, "bob")
    assert counts(project) == (9, 9, 0)


def test_audit_texts_left_blank_in_a_batch_take_the_next_audit_turns(project, truth, answer):
    answer(project, 10)
    batch = project.workspace.query(10, None, batch=True, audit_only=True)
    project.add([Record(item.text, truth[item.text], item_id=item.id) for item in batch[:4]])
    assert counts(project) == (6, 6, 6)
    assert "about" not in project.status()["accuracy_in_words"]
    assert [item for item in answer(project, 30) if item.suggestion is None] == batch[4:]
    assert counts(project) == (12, 12, 0)


def test_an_audit_batch_past_the_reserve_costs_training_no_more_than_its_size(new_project, truth):
    rows = [Record(text, truth[text] if at % 10 else None) for at, text in enumerate(truth)]
    project = new_project(rows, audit=0)
    project.workspace.query(20, None, batch=True, audit_only=True)
    assert 250 <= project.status()["training_labels"] < 270


def test_a_text_that_fits_no_class_neither_trains_nor_counts(project, answer, model):
    answer(project, 20)
    junk = project.query(5)
    for item in junk:
        project.no_class_fits(item.id)
    status = project.status()
    assert (status["labeled"], status["no_class"], status["unlabeled"]) == (20, 5, 275)
    assert (counts(project), status["accuracy"]["no_class"]) == ((4, 4, 0), 1)
    assert (len(model.trained_on[-1]), len(project.labels())) == (16, 20)
    assert not set(junk) & set(project.query(275))
    assert project.undo() == junk[-1].id


def test_added_texts_hold_the_advice_back_until_they_are_measured(new_project, truth, answer):
    project = new_project(audit=0.5, stopping="target(accuracy=0.5)")
    answer(project, 100)
    assert project.status()["advice"].startswith("You can stop")
    later = {f"pizza box {number}": "parcel" for number in range(900)}
    project.add(list(later))
    status = project.status()
    accuracy = status["accuracy"]
    assert accuracy["low"] < 0.25 < accuracy["high"]
    assert (accuracy["earlier"]["correct"], accuracy["earlier"]["size"]) == (50, 50)
    assert accuracy["unanswered"] == sum(item_id > 300 for item_id in by_key(project)[:50])
    assert status["advice"].startswith("Keep labelling. The 900 new or changed texts are not")

    served = answer(project, 2 * accuracy["unanswered"], labels=truth | later)
    assert sum(item.suggestion is None for item in served) == len(served) / 2
    status = project.status()
    assert (status["unmeasured"], status["accuracy"]["earlier"]) == (0, None)
    assert counts(project) == (50 - accuracy["unanswered"], 50, 0)
    assert status["training_labels"] == status["labeled"] - 50


def test_a_scarce_class_holds_back_every_rule_but_a_budget(new_project, answer):
    project = new_project(classes=["food", "parcel", "pets"], stopping="target(accuracy=0.5)")
    answer(project, 100)
    status = project.status()
    assert status["advice"].startswith("The stopping rule is met, but")
    assert '"pets" has 0' in status["advice"]
    assert not status["stopping"][0]["stop"]
    assert project.workspace.status(["budget(labels=100)"])["advice"].startswith("You can stop.")
    project.merge_classes("pets", "parcel")
    assert project.status()["advice"].startswith("You can stop.")


def test_status_keeps_a_history_and_advises_by_the_projects_rules(new_project, answer):
    project = new_project(stopping=["budget(labels=40)", "target"])
    answer(project, 20)
    assert project.status()["advice"].startswith("Keep labelling.")
    answer(project, 20)
    status = project.status()
    assert [point["labels"] for point in status["history"]] == [20, 40]
    assert [verdict["stop"] for verdict in status["stopping"]] == [True, False]
    assert status["advice"].startswith("You can stop.")


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1))
def test_macro_f1_matches_scikit_learn(pairs):
    found = f1.macro(f1.outcomes(ONE_OF, pairs), range(5), 0)
    assert found["estimate"] == pytest.approx(f1_score(*zip(*pairs, strict=True), average="macro"))
    assert 0 <= found["low"] <= found["estimate"] <= found["high"] <= 1


@pytest.mark.parametrize(
    ("shares", "size"), [([0.5, 0.5], 40), ([0.5, 0.5], 400), ([0.49, 0.49, 0.02], 100)]
)
def test_the_macro_f1_interval_covers_the_truth(shares, size):
    rng, count = np.random.default_rng(0), len(shares)
    joint = np.array(shares)[:, None] * (0.7 * np.eye(count) + 0.3 * np.array(shares))
    true = np.mean(2 * joint.diagonal() / (joint.sum(0) + joint.sum(1)))
    covered = 0
    for _ in range(400):
        cells = rng.choice(count**2, size, p=joint.ravel()).tolist()
        found = f1.macro(f1.outcomes(ONE_OF, (divmod(c, count) for c in cells)), range(count), 0)
        covered += found["low"] <= true <= found["high"]
    assert covered >= 0.93 * 400


def test_audit_answers_do_not_make_the_predictions_look_stable(project, truth, answer):
    answer(project, 50)
    for _ in range(4):
        for item in project.workspace.query(25, None, batch=True, audit_only=True):
            project.label(item.id, truth[item.text])
        answer(project, 1)
        assert "too few rounds" in project.status()["advice"]


@pytest.mark.parametrize("learnable", [True, False])
def test_a_rare_class_must_be_learnt_before_the_advice_is_to_stop(new_project, truth, learnable):
    labels = truth | {f"{text} again": name for text, name in truth.items()}
    labels |= {f"{text} kitten" if learnable else text: "pets" for text in list(truth)[::12]}
    rows = [*map(Record, labels, labels.values()), "one more"]
    project = new_project(rows, classes=None, model="tfidf", stopping="target(accuracy=0.5)")
    project.workspace.query(40, None, batch=True, audit_only=True)
    advice = project.status()["advice"]
    assert advice.startswith("You can stop") == learnable
    assert ('found too few of "pets"' in advice) != learnable


def test_added_texts_are_measured_even_once_the_audit_is_turned_off(project, truth, answer):
    answer(project, 20)
    project.workspace.choose(audit=0)
    project.add(list(later := {f"box number {n}": "parcel" for n in range(900)}))
    assert project.status()["unmeasured"] == 900
    answer(project, 20, labels=truth | later)
    assert project.status()["unmeasured"] == 0


def test_the_advice_says_when_only_skipped_texts_are_left(new_project):
    project = new_project(["pizza", "box"])
    project.label(1, "food")
    project.skip(2)
    assert project.status()["advice"].startswith("Only skipped texts are left")
