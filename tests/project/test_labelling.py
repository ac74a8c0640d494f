import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

import alkit
from alkit._project import NoLabel, Workspace
from alkit._project.store import leases


def ids(items):
    return [item.id for item in items]


def test_without_an_audit_the_picks_are_the_learners(new_project, truth, answer):
    texts = list(truth)[:100]
    project = new_project(texts, audit=0, strategy="random")
    learner = alkit.Learner(texts, model="test_keyword", strategy="random")
    assert [item.text for item in answer(project, 10)] == [texts[p] for p in learner.query(10)]


def test_a_query_repeats_until_a_label_changes(project, answer, model):
    answer(project, 20)
    items = project.query(10)
    assert project.query(10) == items
    assert project.query(4) == items[:4]
    assert len(model.trained_on) == 1
    project.label(items[0].id, "food")
    assert items[0].id not in ids(project.query(10))


def test_picks_come_with_a_suggestion_and_highlights(project, answer, truth):
    answer(project, 20)
    item = project.query(1)[0]
    assert item.suggestion == truth[item.text]
    assert [item.text[s.start : s.end] for s in item.highlights] == item.text.split()[:1]


def test_a_reopened_project_picks_what_an_unbroken_one_does(new_project, answer):
    unbroken, broken = new_project(), new_project()
    for project in (unbroken, broken):
        answer(project, 15)
        project.label(project.query(10)[3].id, "food")
    broken.close()
    with alkit.Project(broken.path) as reopened:
        assert reopened.query(10) == unbroken.query(10)


def test_every_text_is_handed_out_once(new_project, truth, answer):
    project = new_project(list(truth)[:60])
    seen = [item.id for _ in range(4) for item in answer(project, 25)]
    assert sorted(seen) == list(range(1, 61))
    assert project.status()["audit_labels"] == 12


def test_a_skipped_text_goes_only_to_others(new_project):
    project = new_project(["pizza", "box"])
    project.skip(1, annotator="ann")
    assert ids(project.query(5, annotator="ann")) == [2]
    assert ids(project.query(5, annotator="bob")) == [1]


def test_undo_steps_back_through_ones_own_answers(project):
    project.label(1, "food", annotator="ann")
    project.label(1, "parcel", annotator="ann")
    project.label(2, "food", annotator="bob")
    assert project.undo(annotator="ann") == 1
    assert project.labels() == {1: "food", 2: "food"}
    assert project.undo(annotator="ann") == 1
    assert project.undo(annotator="ann") is None
    assert project.labels() == {2: "food"}
    assert ids(project.desk.take("ann")) == [1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda p: p.label(1, "fod"), 'Did you mean "food"'),
        (lambda p: p.label(1, None), "cannot name a class"),
        (lambda p: p.label(999, "food"), "no item 999"),
        (lambda p: p.label(10**30, "food"), "no item"),
        (lambda p: p.label("1", "food"), "no item"),
        (lambda p: p.label(1, "food", seconds=float("nan")), "seconds"),
        (lambda p: p.label(1, "food", annotator=3), "annotator"),
        (lambda p: p.query(0), "1 or more"),
        (lambda p: p.add("orders.csv"), "alkit.read"),
        (lambda p: p.rename_class("food", "parcel"), "already a class"),
        (lambda p: p.merge_classes("food", "food"), "itself"),
        (lambda p: p.classifier, "two classes"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(project, call, message):
    with pytest.raises(alkit.AlkitError, match=message):
        call(project)
    assert (project.labels(), project.classes) == ({}, ["food", "parcel"])


def test_labels_come_back_as_they_were_given(new_project):
    project, hostile = new_project(classes=None), "x'); DROP TABLE texts; --\x00"
    for item_id, label in enumerate([0, "007", hostile], 1):
        project.label(item_id, label, annotator=hostile)
    assert project.labels() == {1: 0, 2: "007", 3: hostile}


def test_renaming_and_merging_carry_the_labels_along(project, answer):
    project.add_class("letter")
    answer(project, 20)
    project.label(1, "letter", annotator="ann")
    project.label(1, "parcel", annotator="bob")
    project.query(5)
    before = project.labels()
    project.rename_class("parcel", "post")
    project.merge_classes("letter", "post")
    assert project.classes == ["food", "post"]
    assert project.labels() == {i: "food" if c == "food" else "post" for i, c in before.items()}
    assert project.status()["conflicts"] == 0
    assert {item.suggestion for item in project.query(20)} == {"food", "post", None}


def test_annotators_on_many_threads_get_different_texts(project, truth):
    second = Workspace(project.path)
    desks = [project.desk, second.desk]

    def work(number):
        desk, done = desks[number % 2], []
        for _ in range(15):
            [item] = desk.take(f"annotator {number}")
            desk.answer(item.id, truth[item.text], f"annotator {number}")
            done.append(item.id)
        return done

    with ThreadPoolExecutor(4) as threads:
        done = [item_id for each in threads.map(work, range(4)) for item_id in each]
    second.close()
    assert len(done) == len(set(done)) == len(project.labels()) == 60


def test_a_lapsed_lease_frees_its_text(new_project, monkeypatch):
    desk = new_project(["pizza"]).desk
    monkeypatch.setattr(leases, "LEASE_SECONDS", -1)
    assert desk.take("ann") == desk.take("bob") != []
    monkeypatch.undo()
    assert desk.take("bob") != desk.take("ann") == []


def test_overlap_gives_agreement_and_conflicts(new_project, truth, answer):
    project = new_project(overlap=0.5)
    first = {item.id: truth[item.text] for item in answer(project, 40, "ann")}
    again = [item for item in project.query(40, annotator="bob") if item.id in first]
    assert 10 <= len(again) <= 30
    assert {item.suggestion for item in again} == {None}
    second = {item.id: "food" if at % 3 == 0 else first[item.id] for at, item in enumerate(again)}
    for item_id, label in second.items():
        project.label(item_id, label, annotator="bob")
    assert not first.keys() & ids(project.query(20, annotator="cy"))

    [pair] = json.loads(json.dumps(project.status()))["agreement"]
    expected = cohen_kappa_score([first[i] for i in second], list(second.values()))
    assert pair["kappa"] == pytest.approx(expected)
    disputed = {i for i in second if second[i] != first[i]}
    assert {row["id"] for row in project.desk.conflicts()} == disputed != set()
    for item_id in disputed:
        project.desk.answer(item_id, "parcel", "ann", settle=True)
    assert project.desk.conflicts() == []
    assert project.status()["agreement"] == [pair]


def test_the_majority_wins_until_an_unnamed_label_settles_the_conflict(project):
    for name, label in [("ann", "food"), ("bob", "food"), ("cy", "parcel")]:
        project.label(1, label, annotator=name)
    assert project.labels() == {1: "food"}
    project.label(1, "parcel")
    assert project.labels() == {1: "parcel"}


def test_search_history_and_keywords(new_project):
    desk = new_project(["Große Box 100%", "ПИЦЦА to go", "box of 100"]).desk
    assert [row["id"] for row in desk.search("box GROSSE")] == [1]
    assert [row["id"] for row in desk.search("пицца")] == [2]
    assert [row["id"] for row in desk.search("%")] == [1]
    desk.answer(2, "food", "ann")
    desk.answer(3, NoLabel.SKIP, "ann")
    assert [(row["id"], row["label"]) for row in desk.history("ann")] == [(3, None), (2, "food")]
    desk.set_keywords([" box ", "", "box", "go"])
    assert desk.keywords() == ["box", "go"]


@settings(derandomize=True, max_examples=20, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.integers(1, 3), st.sampled_from(["food", "parcel", "skip", "undo"]))))
def test_labels_are_a_replay_of_the_answers_not_undone(new_project, steps):
    project, standing = new_project(["pizza", "box", "soup"]), []
    for item_id, step in steps:
        if step == "undo":
            assert project.undo() == (standing.pop()[0] if standing else None)
            continue
        project.skip(item_id) if step == "skip" else project.label(item_id, step)
        standing.append((item_id, step))
    assert project.labels() == {item_id: step for item_id, step in standing if step != "skip"}
    assert set(ids(project.desk.take(None, 3))) == {1, 2, 3} - dict(standing).keys()


def test_another_browser_with_no_name_does_not_overrule_a_decision(project):
    project.desk.answer(1, "food", None, settle=True, seat="first")
    project.desk.answer(1, "parcel", None, seat="second")
    assert (project.labels(), project.status()["conflicts"]) == ({1: "food"}, 1)
