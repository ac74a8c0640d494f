import csv
from pathlib import Path
from typing import ClassVar

import pytest

import alkit
from alkit._project import Workspace
from alkit._project.training.watcher import Watcher
from tests.samples import review


class Spy:
    seen: ClassVar[list] = []

    def check(self, history):
        self.seen.append(history[-1])
        return alkit.Verdict(True, "Enough.")


@pytest.fixture
def snapshot(forget_test_plugins):
    alkit.register("stopping", "spy")(Spy)

    def of(project):
        with Workspace(project.path) as workspace:
            workspace.desk.status(stopping=["spy"])
        return Spy.seen[-1]

    return of


def test_a_screeners_status_runs_each_rule_once(new_review, snapshot):
    project = new_review(review(9, 3), stopping="spy")
    project.label(1, "relevant")
    before = len(Spy.seen)
    assert project.desk.status_for("Ann")["advice"].startswith("You can stop. Enough.")
    assert len(Spy.seen) == before + 1


def relevant_ids(project):
    return [row["id"] for row in project.desk.search("sleep", limit=1000)]


@pytest.mark.parametrize("start", ["nothing", "sentence", "known"])
def test_a_review_stops_early_with_everything_found_and_no_audit(new_review, start):
    project = new_review()
    if start == "sentence":
        project.describe_class("relevant", "Studies of insomnia and sleep")
    elif start == "known":
        project.label(relevant_ids(project)[0], "relevant")
    first = project.screen(10)
    assert start == "nothing" or all("sleep" in item.text for item in first)
    assert all(item.suggestion is None for item in first)
    project.until_stop()
    status = project.status()
    assert status["advice"].startswith("You can stop. With 95% confidence")
    assert (status["screening"]["relevant"], status["audit_labels"]) == (60, 0)
    assert status["screening"]["unread"] > 20


def test_the_rule_is_told_how_each_label_came(new_review, snapshot):
    project = new_review([row | {"included": 1} for row in review(2, 2, seed=1)] + review(60, 10))
    skipped, *others = project.query(4)
    project.skip(skipped.id)
    for item in others:
        project.label(item.id, "irrelevant")
    project.label(project.search("soil")[0]["id"], "irrelevant")
    now = snapshot(project)
    assert (now.picked, now.skipped, now.unlabeled) == (
        (False,) * 2 + (True,) * 3 + (False,),
        1,
        56,
    )

    project.label(skipped.id, "relevant")
    now = snapshot(project)
    picks = [answer for answer, picked in zip(now.answers, now.picked, strict=True) if picked]
    assert (picks, now.skipped) == (["relevant"] + ["irrelevant"] * 3, 0)

    [out] = project.query(1)
    project.add(review(5, 1, seed=2))
    project.label(out.id, "irrelevant")
    project.screen(2)
    assert snapshot(project).picked == (False,) * 8 + (True,) * 2


def test_a_project_of_any_task_gives_its_labels_in_order(tmp_path, snapshot):
    with alkit.Project(tmp_path / "a.alkit", model="tfidf", strategy="random", audit=0) as project:
        project.add([f"text {number}" for number in range(10)])
        project.path = tmp_path / "a.alkit"
        project.label(9, "b")
        project.label(project.query(1)[0].id, "a")
        now = snapshot(project)
    assert (now.answers, now.picked, now.unlabeled) == (("b", "a"), (False, True), 8)


def test_a_batch_counts_in_its_own_order_and_its_blanks_are_outstanding(new_review, run, snapshot):
    project = new_review(review(60, 10))
    run("next", project.path, "-n", 6, "--out", "batch.csv")
    with Path("batch.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    for row, label in zip(rows, ["0", "", "exclude", "no class fits", "1", ""], strict=True):
        row["label"] = label
    with Path("batch.csv").open("w", newline="") as file:
        (writer := csv.DictWriter(file, list(rows[0]))).writeheader()
        writer.writerows(rows[::-1])
    run("add", project.path, "batch.csv")
    now = snapshot(project)
    assert (now.answers, now.picked) == (("irrelevant",) * 3 + ("relevant",), (True,) * 4)
    assert (now.skipped, project.status()["items"]) == (1, 60)


def test_a_record_that_was_passed_over_comes_again_and_keeps_its_place(new_review, snapshot):
    project = new_review(review(60, 10))
    hard, easy, _ = project.query(3)
    project.label(easy.id, "irrelevant")
    project.desk.release(None)
    assert snapshot(project).skipped == 1
    assert project.query(1) == [hard]
    project.label(hard.id, "relevant")
    now = snapshot(project)
    assert (now.answers, now.picked, now.skipped) == (("relevant", "irrelevant"), (True, True), 0)


def test_a_decision_that_is_taken_back_is_owed_and_keeps_its_place(new_review, snapshot):
    project = new_review(review(60, 10), strategy="random")
    hard, easy = project.query(2)
    project.label(hard.id, "irrelevant")
    project.undo()
    assert snapshot(project).skipped == 0
    project.label(easy.id, "irrelevant")
    assert "1 (id" in project.status()["advice"]
    assert project.query(1) == [hard]
    project.label(hard.id, "relevant")
    assert snapshot(project).answers == ("relevant", "irrelevant")


def test_the_record_at_which_someone_broke_off_comes_next_and_holds_no_stop(new_review):
    project = new_review(review(60, 10), strategy="random")
    easy, hard, _ = project.query(3)
    project.label(easy.id, "relevant")
    project.desk.release(None)
    assert "(id" not in project.status()["advice"]
    assert project.query(1, annotator="Bo") == [hard]


@pytest.mark.parametrize("in_a_file", [False, True])
def test_a_pick_comes_before_what_was_ruled_out_while_it_was_out(new_review, snapshot, in_a_file):
    project = new_review(records := review(20, 5))
    out = project.query(2)
    other = min({1, 2, 3} - {item.id for item in out})
    if in_a_file:
        project.add([records[other - 1] | {"included": 0}])
    else:
        project.label(other, "irrelevant")
    for item in out:
        project.label(item.id, "irrelevant")
    project.screen(1)
    assert snapshot(project).picked == (True, True, False, True)


def test_nothing_that_may_hide_a_relevant_record_allows_a_stop(new_review):
    records = review(400, 60)
    project = new_review([*records, records[0] | {"doi": ""}])
    project.until_stop("Ann")
    assert project.can_stop()

    [item] = project.query(1)
    project.skip(item.id)
    assert f"(id {item.id})" in project.status()["advice"]
    assert not project.can_stop()
    project.no_class_fits(item.id)
    assert project.can_stop()

    disputed = relevant_ids(project)[0]
    project.label(disputed, "irrelevant", annotator="Bo")
    assert not project.can_stop()
    assert not project.workspace.status(["budget(labels=10)"])["advice"].startswith("You can stop")
    project.label(disputed, "relevant")
    assert project.can_stop()

    project.label(1, project.truth(records[0]["title"]))
    project.screening.part(401)
    assert not project.can_stop()
    project.screen(1)
    project.until_stop()

    project.add(records[:3])
    assert project.can_stop()
    project.add(review(30, 5, seed=1))
    assert not project.can_stop()
    project.until_stop()
    assert set(relevant_ids(project)) <= set(project.labels())


@pytest.mark.parametrize("batch", [True, False])
def test_the_likeliest_records_being_out_with_someone_else_allows_no_stop(new_review, batch):
    project = new_review()
    project.describe_class("relevant", "Studies of insomnia and sleep")
    project.screen(35, "Bo")
    out = project.workspace.query(25, "Ann", batch=batch)
    project.screen(1, "Bo")
    assert "it will if the next" in project.status()["advice"]
    project.until_stop("Bo")
    status = project.status()
    assert status["screening"]["relevant"] == 35
    assert status["advice"].startswith("Do not stop yet")
    assert "in someone's page: 25 (id" in status["advice"]
    assert f"again within {'7 days' if batch else '30 minutes'}" in status["advice"]
    assert not status["stopping"][0]["stop"]

    project.desk.release("Ann")
    assert not project.can_stop()
    assert project.workspace.query(25, "Ann", batch=batch) == out
    for item in out:
        project.label(item.id, "relevant", annotator="Ann")
    assert project.can_stop()


def test_a_stop_names_a_strategy_that_may_leave_relevant_records_for_last(new_review, run):
    project = new_review()
    project.until_stop()
    project.workspace.choose(strategy="margin")
    assert "holds only if" not in project.status()["advice"]
    assert project.screening.report()["settings"]["strategy"] == "relevance"
    project.screen(3)
    project.workspace.choose(strategy="relevance")
    assert 'holds only if the strategy "margin"' in project.status()["advice"]
    assert "margin, for 3 of the records read" in run("report", project.path)


def test_a_stop_says_what_late_finds_outside_the_ranking_imply(new_review):
    project = new_review()
    project.label(relevant_ids(project)[0], "relevant")
    project.until_stop()
    assert "turned up" not in project.status()["advice"]
    unread = sorted(set(range(1, 401)) - set(project.labels()))[:15]
    for item_id in unread:
        project.label(item_id, "relevant")
    advice = project.status()["advice"]
    assert f"outside the ranking: 15 (id {unread[0]}, " in advice
    assert "recall is at most 80%" in advice


def test_a_learner_owes_what_any_query_excluded():
    learner = alkit.Learner([row["title"] for row in review(30, 5)], task="screening")
    out = learner.query(3)
    learner.teach(learner.query(2, exclude=out), ["irrelevant"] * 2)
    learner.query(1)
    assert learner.snapshot().skipped == 3
    learner.teach(out, ["relevant"] * 3)
    assert learner.snapshot().skipped == 0


def numbered(records):
    return [record | {"number": at, "doi": ""} for at, record in enumerate(records)]


def test_a_decision_on_other_words_allows_no_stop(new_review):
    project, records = new_review([]), numbered(review(6, 2))
    project.add(records, id="number")
    project.screen(6)
    project.add([records[0] | {"title": "Another paper on sleep", "abstract": "Quite new."}])
    assert "changed since their decision" in project.status()["advice"]
    assert not project.can_stop()
    project.desk.answer(1, "relevant", None, settle=True)
    assert project.can_stop()


def test_another_database_with_the_same_ids_replaces_no_records(new_review):
    project = new_review([])
    project.add(numbered(review(4, 2)), id="number")
    before = project.records()
    with pytest.raises(alkit.AlkitError, match="4 records have the id of another paper"):
        project.add(numbered(review(9, 2, seed=1)), id="number")
    assert project.records() == before
    assert project.add(numbered(review(9, 2, seed=1)), id="none") == 9


def test_a_second_screeners_skip_is_no_second_reading(new_review):
    project = new_review(review(1, 1), overlap=1)
    project.label(1, "irrelevant", annotator="Ann")
    project.skip(1, annotator="Bo")
    assert "await a second screener: 1 (id 1)" in project.status()["advice"]
    project.label(1, "irrelevant", annotator="Bo")
    assert project.can_stop()


def test_imported_and_searched_labels_make_no_run(new_review):
    records = review(400, 60)
    decided = [r | {"included": int("sleep" in r["title"])} for r in records[:350]]
    project = new_review(sorted(decided, key=lambda row: -row["included"]) + records[350:])
    for row in project.search("soil")[-30:]:
        project.label(row["id"], "irrelevant")
    assert not project.can_stop()


def test_with_no_relevant_record_the_advice_says_how_to_find_one(new_review, run):
    project = new_review(review(30, 0), stopping="budget(labels=5)")
    project.screen(10)
    assert project.status()["advice"].startswith("Keep screening. No relevant record")
    assert "describe the review" in project.status()["advice"]
    assert "--about" in run("status", project.path)
    project.describe_class("relevant", "Sleep")
    assert "describe the" not in run("status", project.path)
    project.screen(20)
    assert "None was relevant" in project.status()["advice"]


def test_the_curve_and_the_run_leave_out_imported_labels(new_review):
    project = new_review([review(1, 1, seed=1)[0] | {"included": 1}, *review(20, 5)])
    for item_id, label in enumerate(["irrelevant", "relevant", "irrelevant", "irrelevant"], 2):
        project.label(item_id, label)
    counts = project.status()["screening"]
    names = ("finds", "read", "since_last_find", "imported_relevant", "relevant", "unread")
    assert [counts[name] for name in names] == [[2], 4, 2, 1, 2, 16]


def test_two_screeners_work_blind_and_both_must_read(new_review):
    project = new_review(review(8, 3), overlap=1)
    project.label(1, "relevant", annotator="Ann")
    project.screening.set_note(1, "Surely in", "Ann")
    project.screen(7, "Ann")
    assert "await a second screener: 8" in project.status()["advice"]
    assert not project.can_stop()
    assert {row["label"] for row in project.desk.search("study", annotator="Bo")} == {None}
    assert all(row["label"] for row in project.desk.search("study", annotator="Ann"))
    assert project.screening.details(1, "Bo")["notes"] == []

    for item in project.query(8, annotator="Bo"):
        assert item.suggestion is None
        label = "irrelevant" if item.id == 1 else project.truth(item.text)
        project.label(item.id, label, annotator="Bo")
    assert project.screening.details(1, "Bo")["notes"] == [
        {"annotator": "Ann", "note": "Surely in"}
    ]
    assert not project.can_stop()
    [row] = [row for row in project.records() if row["alkit_conflict"]]
    assert (row["alkit_id"], row["label"], row["alkit_note"]) == (1, None, "Ann: Surely in")
    project.desk.answer(1, "relevant", "Ann", settle=True)
    assert project.can_stop()
    assert project.screening.report()["counts"]["screened_twice"] == 8


def test_the_watcher_ranks_again_after_every_label(new_review):
    project = new_review()
    watcher = Watcher(project.workspace.store)
    assert [watcher.step(), watcher.step()] == [True, False]
    project.label(relevant_ids(project)[0], "relevant")
    assert [watcher.step(), watcher.step()] == [True, False]
    assert all("sleep" in item.text for item in project.desk.take(None, 20))


def test_keywords_for_and_against_and_notes_are_kept_apart(new_review):
    project = new_review(review(3, 1))
    project.desk.set_keywords(["sleep"])
    project.desk.set_keywords(["mice", "rats"], against=True)
    assert (project.desk.keywords(), project.desk.keywords(against=True)) == (
        ["sleep"],
        ["mice", "rats"],
    )
    project.screening.set_note(2, " Check the dose ", None)
    assert [project.screening.details(i, None)["note"] for i in (1, 2)] == ["", "Check the dose"]
    project.screening.set_note(2, "", None)
    assert project.screening.details(2, None)["note"] == ""
