"""`alkit label` for the tasks other than one class a text. Every answer here is scripted."""

import re

import pytest

import alkit
from alkit._frontends.cli.asking.label_sets import LabelSets
from alkit._learning.explanation import Span
from alkit._project import NoLabel, Workspace
from alkit._project.labels.classes import Classes
from alkit._project.store import queue
from tests.cli.test_project_commands import labels, run
from tests.samples import review


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def tagged_project(classes):
    with alkit.Project("p.alkit", task="multi_label", classes=classes, model="tfidf") as project:
        project.add(["Two pizzas. And a box. Thanks.", "two", "three", "four", "five"])
    with Workspace("p.alkit") as workspace, workspace.store.write() as db:
        known = Classes(db)
        suggestion = known.codes.stored(known.code_for(classes[:1]))
        first = queue.Pick(1, suggestion, {1: [Span(0, 11, 1, True)]})
        queue.replace(db, [first, *map(queue.Pick, range(2, 6))])
    run("set p.alkit --audit 0")


def test_lines_tick_classes_and_an_empty_one_confirms():
    tagged_project(["food", "big parcel", "keys, spare"])
    typed = ["1 2", "keys, spare", "", "", "foo, xyz", "-", "/s", "big par,foo", "", "/q"]
    result = run("label p.alkit", stdin="\n".join(typed))
    assert labels() == {1: ["big parcel", "keys, spare"], 2: [], 4: ["food", "big parcel"]}
    assert "Two pizzas. [food] And a box. Thanks.\n[food] > [big parcel] > " in result.stdout
    assert "Nothing is ticked" in result.stderr
    assert "No class matches" in result.stderr


def test_none_in_a_second_look_keeps_the_label():
    tagged_project(["food", "parcel"])
    assert "--second-look" in run("label p.alkit", stdin="\n+fraud\n\n/q\n").stdout
    output = run("label p.alkit --second-look", stdin="-\n").stdout
    assert "Does it also belong to 3 fraud? Tick it for yes, or type - for no.\n[food] > " in output
    assert "--second-look" not in output
    assert "none of the classes" not in output
    assert labels() == {1: ["food"], 2: ["fraud"]}


def with_a_late_class():
    """Returns the two items that await a second look, in their turn."""
    tagged_project(["food", "parcel"])
    with Workspace("p.alkit") as workspace:
        for item_id in (1, 2):
            workspace.desk.answer(item_id, ["food"], None)
        workspace.desk.add_class("fraud")
        return [item.id for item in workspace.desk.take(None, 2, second_look=True)]


def test_undo_brings_a_second_look_back_and_enter_alone_is_no_answer():
    first, second = with_a_late_class()
    result = run("label p.alkit --second-look", stdin="\n-\n/u\nfraud\n\n-\n")
    assert "For yes, tick fraud first" in result.stderr
    assert labels() == {first: ["food", "fraud"], second: ["food"]}
    run("label p.alkit", stdin="/u\nfraud\n\n/q\n")
    assert labels() == {first: ["food", "fraud"], second: ["food", "fraud"]}


def test_a_skipped_second_look_comes_again_next_time():
    first, second = with_a_late_class()
    assert "--second-look" in run("label p.alkit --second-look", stdin="/s\n-\n").stdout
    assert "No text is left" in run("label p.alkit --second-look", stdin="/s\n").stdout
    run("label p.alkit --second-look", stdin="fraud\n\n")
    assert labels() == {first: ["food", "fraud"], second: ["food"]}


def test_a_class_that_someone_else_adds_counts_once_it_is_listed(monkeypatch):
    tagged_project(["food", "parcel"])
    prompt = LabelSets.prompt

    def interrupted(self, item):
        if "fraud" not in self.desk.classes():
            self.desk.add_class("fraud")
        return prompt(self, item)

    monkeypatch.setattr(LabelSets, "prompt", interrupted)
    output = run("label p.alkit", stdin="\nfood; parcel\n\n/q\n").stdout
    assert "The classes are now:\n1 food   2 parcel   3 fraud" in output
    with alkit.Project("p.alkit") as project:
        rows = [(row["label"], row["alkit_unknown"]) for row in project.records() if row["label"]]
    assert rows == [(["food"], ["fraud"]), (["food", "parcel"], None)]


def test_a_screener_sees_the_record_and_the_verdict_but_not_the_others_decision():
    [record] = review(1, 1)
    with alkit.Project("p.alkit", task="screening", overlap=1) as project:
        project.add([record])
    first = run("label p.alkit --annotator a", stdin="/note r is a \x1b[2Jnote\nmaybe\nR\n")
    byline = f"{record['authors']} | 2000 | doi:{record['doi']}"
    assert f"{record['title']}\n{byline}\n{record['abstract']}\n" in first.stdout
    assert "No relevant record has been found yet" in first.stdout
    assert "Type r for relevant" in first.stderr
    before, after = run("label p.alkit --annotator b", stdin="r\n").stdout.split("r or i > ")
    assert "1 relevant" not in before
    assert "Note by" not in before
    assert "You can stop. Every record has been read." in after
    with Workspace("p.alkit") as workspace:
        assert workspace.desk.screening.details(1, "a")["note"] == "r is a \x1b[2Jnote"
        assert workspace.desk.labels() == {1: "relevant"}


def test_with_no_text_left_it_says_where_the_unlabelled_ones_are():
    tagged_project(["food", "parcel"])
    with Workspace("p.alkit") as workspace:
        desk = workspace.desk
        desk.answer(1, ["food"], "Ann")
        [skipped, _] = desk.take("Cy", 2)
        desk.answer(skipped.id, NoLabel.SKIP, "Ann")
        workspace.query(2, "Bo", batch=True)
        said = run("label p.alkit --annotator Ann").stdout
        assert re.findall(r"(\w+): (\d)\. ", said) == [
            ("batch", "2"),
            ("terminal", "1"),
            ("you", "1"),
        ]
        for item_id in range(2, 6):
            desk.answer(item_id, [], "Bo")
        assert desk.why_none_left("Ann").startswith("Every text has an answer.")
