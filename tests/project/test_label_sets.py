"""Projects whose texts have any number of classes."""

import csv
import json
import random

import numpy as np
import pytest
from click.testing import CliRunner

import alkit
from alkit._contracts.class_sets import ClassSet
from alkit._frontends.cli.main import main
from alkit._io import Record
from alkit._project.labels.classes import Classes
from alkit._project.store import machine_labels, texts

TEXTS = ["pizza. keys.", "pizza only", "keys only", "hello", "cash. pizza.", "good day"]


class Mentions:
    """A text has the classes that it names. Notes what it was taught."""

    taught = []  # noqa: RUF012 - Shared, since the core copies a model before training it.

    def fit(self, data):
        self.classes = data.classes
        self.taught.append(dict(zip(data.texts, data.targets.tolist(), strict=True)))

    def marginals(self, texts):
        return np.array([[0.9 if c in text else 0.2 for c in self.classes] for text in texts])


@pytest.fixture
def new(new_project):
    alkit.register("model", "test_mentions")(Mentions)
    usual = {"task": "multi_label", "model": "test_mentions", "strategy": "random", "audit": 0}
    return lambda texts=TEXTS, **own: new_project(
        texts, **usual | {"classes": ["pizza", "keys"]} | own
    )


def said(project, item_id):
    """Present and unknown."""
    row = project.records()[item_id - 1]
    return row["label"], row.get("alkit_unknown") or []


def run(*line, ok=True):
    result = CliRunner().invoke(main, [str(part) for part in line])
    assert result.exit_code == (0 if ok else 1), result.output
    return result.output


def test_the_empty_set_is_an_answer_that_trains_and_a_skip_is_not(new):
    project = new()
    project.label(1, ["keys", "pizza"])
    project.label(2, "pizza")
    project.label(4, [])
    project.skip(6)
    assert project.labels() == {1: ["pizza", "keys"], 2: ["pizza"], 4: []}
    shown = {item.text: (item.suggestion, item.confidence) for item in project.query(9)}
    assert shown == {
        "keys only": (["keys"], pytest.approx(0.72)),
        "cash. pizza.": (["pizza"], pytest.approx(0.72)),
    }
    assert Mentions.taught[-1] == {"pizza. keys.": [1, 1], "pizza only": [1, 0], "hello": [0, 0]}
    assert project.undo() == 6
    assert project.undo() == 4
    assert 4 not in project.labels()


@pytest.mark.parametrize(
    ("task", "label", "message"),
    [
        ("multi_label", ["pizza", "kyes"], 'Did you mean "keys"'),
        ("multi_label", "pizza,keys", "Give a list"),
        ("multi_label", [["pizza"]], "cannot name a class"),
        ("multi_label", None, "cannot name a class"),
        ("single_label", ["pizza", "keys"], "--task multi_label"),
        ("single_label", [], "--task multi_label"),
    ],
)
def test_a_label_that_does_not_fit_adds_nothing(new, task, label, message):
    project = new(task=task, model="tfidf")
    with pytest.raises(alkit.AlkitError, match=message):
        project.label(1, label)
    if label:
        with pytest.raises(alkit.AlkitError, match=f"row 2.*{message}"):
            project.add([Record("soup", "pizza"), Record("box", label)])
    assert (project.labels(), len(project.records())) == ({}, len(TEXTS))


def test_the_task_is_stored_and_cannot_change(new):
    path = new().path
    with alkit.Project(path) as again:
        assert again.status()["task"] == "multi_label"
    with pytest.raises(alkit.AlkitError, match="cannot change"):
        alkit.Project(path, task="single_label")


def test_a_task_with_fixed_classes_keeps_them_and_has_no_audit(tmp_path, truth):
    choices = {"task": "screening", "model": "tfidf", "strategy": "random", "stopping": []}
    with alkit.Project(tmp_path / "a.alkit", **choices) as project:
        project.add(list(truth))
        assert project.classes == ["relevant", "irrelevant"]
        for item in project.query(10):
            project.label(item.id, "irrelevant")
        assert "alkit_audit" not in project.records()[0]
        with pytest.raises(alkit.AlkitError, match="cannot change"):
            project.add_class("maybe")
    with pytest.raises(alkit.AlkitError, match="has no audit"):
        alkit.Project(tmp_path / "a.alkit", audit=0.2)


def test_a_later_class_is_unknown_until_a_second_look(new):
    project = new()
    for item_id, label in [(1, ["pizza", "keys"]), (4, []), (5, ["pizza"])]:
        project.label(item_id, label, annotator="ann")
    project.add_class("cash")
    assert not {1, 4, 5} & {item.id for item in project.query(9, annotator="bob")}
    assert np.array_equal(Mentions.taught[-1]["hello"], [0, 0, np.nan], equal_nan=True)
    again = project.query(9, annotator="bob", second_look=True)
    assert {item.id: (item.suggestion, item.unknown) for item in again}[5] == (["pizza"], ("cash",))
    project.label(5, ["pizza", "cash"], annotator="bob")
    project.label(4, [], annotator="bob")
    project.skip(1, annotator="bob")
    assert [said(project, n) for n in (1, 4, 5)] == [
        (["pizza", "keys"], ["cash"]),
        ([], []),
        (["pizza", "cash"], []),
    ]
    assert (project.desk.overview()["second_looks"], project.desk.conflicts()) == (1, [])
    assert project.query(9, annotator="bob", second_look=True) == []
    assert [item.id for item in project.query(9, annotator="ann", second_look=True)] == [1]
    project.label(1, ["pizza"], annotator="ann")  # She corrects herself on the way.
    assert (said(project, 1), project.desk.conflicts()) == ((["pizza"], []), [])
    project.label(5, ["keys"], annotator="ann")  # Bob only left "pizza" as it stood.
    assert "pizza" not in project.labels()[5]


def test_an_answer_says_nothing_of_a_class_that_came_after_the_text_was_shown(new):
    project = new()
    first, second, third = (item.id for item in project.query(3))
    project.add_class("cash")
    project.label(first, ["pizza"])
    project.label(second, ["cash"])
    assert [said(project, n) for n in (first, second)] == [(["pizza"], ["cash"]), (["cash"], [])]
    assert project.desk.take(None)[0].id == third  # As the page does, with the new list.
    project.label(third, [])
    assert said(project, third) == ([], [])
    [item] = project.query(9, second_look=True)
    project.add_class("later")
    project.label(item.id, item.suggestion)
    assert said(project, first) == (["pizza"], ["later"])


def test_a_second_look_is_no_agreement_with_the_answer_before_it(new):
    project = new()
    for item_id in (1, 2, 3):
        project.label(item_id, ["pizza"], annotator="ann")
    project.label(1, ["keys"], annotator="bob")
    project.add_class("cash")
    for name in ("cy", "bob", "bob"):
        [item] = project.query(1, annotator=name, second_look=True)
        project.label(item.id, item.suggestion, annotator=name)
    [pair] = project.desk.status()["agreement"]
    assert (pair["annotators"], pair["agreed"], pair["texts"]) == (["ann", "bob"], 0, 1)


def test_a_second_look_breaks_ties_only_on_the_classes_that_it_speaks_of(new):
    project = new()
    for item_id in (1, 2):
        project.label(item_id, ["pizza", "keys"], annotator="ann")
        project.label(item_id, ["pizza"], annotator="bob")
    project.add_class("cash")
    assert len(project.query(2, annotator="ann", second_look=True)) == 2
    project.label(1, ["pizza", "cash"], annotator="ann")
    project.label(2, ["pizza", "keys"], annotator="ann")  # She ticks "keys" again.
    assert project.labels() == {1: ["pizza", "cash"], 2: ["pizza", "keys"]}


def test_a_batch_gives_skipped_second_looks_and_says_when_all_are_held(new, tmp_path):
    project, out = new(), tmp_path / "out.csv"
    project.label(1, ["pizza"])
    project.add_class("cash")
    project.query(1, annotator="ann", second_look=True)
    assert "open in a page" in run("next", project.path, "--second-look", "--out", out, ok=False)
    project.skip(1, annotator="ann")
    assert "Wrote 1" in run(
        "next", project.path, "--second-look", "--annotator", "ann", "--out", out
    )


def test_a_files_rows_all_know_its_classes_but_not_a_later_files(new):
    project = new([], classes=None)
    project.add([{"text": "one", "label": ["a"]}, {"text": "two", "label": ["b"]}])
    assert project.desk.overview()["second_looks"] == 0
    project.add([{"text": "three", "label": ["c"]}])
    assert [said(project, n) for n in (1, 3)] == [(["a"], ["c"]), (["c"], [])]
    copy = new([], classes=None)
    copy.add(project.records())
    assert [said(copy, n) for n in (1, 3)] == [(["a"], ["c"]), (["c"], [])]


def test_columns_for_some_classes_say_nothing_of_the_others(new):
    project = new([], classes=None)
    first = [{"text": "one", "label": ["refund"]}, {"text": "two", "label": ["card"]}]
    project.add(first := [*first, {"text": "three", "label": []}])
    ticks = {"one": (0, 1), "two": (1, 0), "three": (0, 0), "new": (0, 1)}
    project.add([{"text": text, "fraud": a, "fees": b} for text, (a, b) in ticks.items()])
    expected = [
        (["refund", "fees"], []),
        (["card", "fraud"], []),
        ([], []),
        (["fees"], ["refund", "card"]),
    ]
    assert [said(project, n) for n in (1, 2, 3, 4)] == expected
    project.add([*first, {"text": "five", "label": ["card"]}])
    assert [said(project, n) for n in (1, 2, 3, 4)] == expected
    for name in ("refund", "card"):
        project.add([{"text": "new", name: 0}])
    assert (said(project, 4), project.desk.conflicts()) == ((["fees"], []), [])


def test_a_blank_column_is_unknown_and_one_that_is_no_class_is_kept_aside(new):
    project = new([])
    project.add([{"text": "one", "pizza": 1, "keys": np.nan, "is_vip": 1}])
    assert (said(project, 1), project.records()[0]["is_vip"]) == ((["pizza"], ["keys"]), 1)


def test_a_machines_columns_say_nothing_of_the_other_classes(new):
    project = new(["one", "two"])
    project.add([{"text": "one", "pizza": 1}, {"text": "two", "pizza": 0}], machine="m")
    project.add([{"text": "one", "keys": 1}], machine="m")
    with project.store.read() as db:
        answers = [Classes(db).name(code) for _, code in machine_labels.said(db, 1)]
    assert answers == [ClassSet(["pizza", "keys"]), ClassSet([], unknown=["keys"])]


@pytest.mark.parametrize("cell", ["none", "-"])
def test_a_cell_that_means_none_is_told_what_to_write(new, cell):
    with pytest.raises(alkit.AlkitError, match='write "no class fits"'):
        new().add([{"text": "hello", "label": cell}])


def test_a_second_look_batch_drops_a_class_only_from_a_whole_label(new, tmp_path):
    project, out = new(), tmp_path / "out.csv"
    for item_id in (1, 2, 3, 4):
        project.label(item_id, ["pizza", "keys"])
    project.add_class("cash")
    run("next", project.path, "--second-look", "--out", out)
    fill_in(out, dict(zip(TEXTS, ["cash", "no class fits", "keys; cash"], strict=False)))
    run("add", project.path, out)
    assert [said(project, n) for n in (1, 2, 3, 4)] == [
        (["pizza", "keys", "cash"], []),
        (["pizza", "keys"], []),
        (["keys", "cash"], []),
        (["pizza", "keys"], ["cash"]),
    ]


def test_merging_a_later_class_leaves_earlier_answers_complete(new):
    project = new()
    project.label(2, ["pizza"])
    project.label(4, [])
    project.add_class("piza")
    project.label(5, ["piza"])
    project.label(1, ["piza", "pizza", "keys"])
    project.merge_classes("piza", "pizza")
    project.rename_class("pizza", "food")
    assert project.labels() == {1: ["food", "keys"], 2: ["food"], 4: [], 5: ["food"]}
    assert project.desk.overview()["second_looks"] == 0
    project.label(6, ["piza"])
    with project.store.read() as db:
        assert Classes(db).tally(texts.count_by_class(db)) == {"food": 4, "keys": 1}
        assert len(texts.count_by_class(db)) == 3


@pytest.mark.parametrize("seed", range(25))
def test_each_class_stands_by_the_votes_of_those_who_were_asked(new, seed):
    rng, project = random.Random(seed), new(["a text"])
    votes = {}  # Each person's word on each class, the latest person last.
    for step in range(12):
        classes, roll = project.classes, rng.random()
        if roll < 0.2:
            project.add_class(f"class {step}")
        elif roll < 0.35 and len(classes) > 2:
            gone, kept = rng.sample(classes, 2)
            project.merge_classes(gone, kept)
            for word in votes.values():
                if known := [word.pop(name) for name in (gone, kept) if name in word]:
                    word[kept] = any(known)
        else:
            name, word = rng.choice("abc"), {name: rng.random() < 0.4 for name in classes}
            project.label(1, [name for name in word if word[name]], annotator=name)
            votes.pop(name, None)
            votes[name] = word
        if votes:
            cast = {c: [w[c] for w in votes.values() if c in w] for c in project.classes}
            present = [c for c, v in cast.items() if v and (2 * sum(v), v[-1]) > (len(v), False)]
            assert said(project, 1) == (present, [c for c, v in cast.items() if not v])
            assert bool(project.desk.conflicts()) == any(len(set(v)) > 1 for v in cast.values())


def test_suggestions_come_with_each_classs_own_sentences(new):
    said = {"food": "Two hot pizzas with cheese.", "keys": "Fetch my door keys."}
    rows = [Record(f"{text} Flat {n}.", [name]) for name, text in said.items() for n in range(6)]
    rows += [Record(f"Good morning. Flat {n}.", []) for n in range(6)]
    rows += [Record(f"{' '.join(said.values())} Flat {n}.", list(said)) for n in range(6)]
    text = f"{said['keys']} Thank you. {said['food']}"
    [item] = new([*rows, text], classes=list(said), model="tfidf").query(1)
    found = {
        c: [text[s.start : s.end].strip() for s in v] for c, v in item.class_highlights.items()
    }
    assert (item.suggestion, found) == (list(said), {c: [words] for c, words in said.items()})
    assert [text[s.start : s.end].strip() for s in item.highlights] == list(said.values())[::-1]


@pytest.mark.parametrize("ending", ["csv", "xlsx", "jsonl", "parquet"])
def test_an_export_comes_back_unchanged_and_starts_an_equal_project(new, tmp_path, ending):
    project, out = new(classes=["a,b", "C#", 7]), tmp_path / f"out.{ending}"
    given = {1: ["a,b", "C#"], 2: [7], 3: [], 4: ["a,b"]}
    for item_id, label in given.items():
        project.label(item_id, label)
    project.add_class("late")
    run("export", project.path, "--out", out)
    project.label(1, ["late"])
    assert "added 0 texts and 0 labels" in run("add", project.path, out)
    run("export", project.path, "--out", out)
    assert not list(tmp_path.glob("*.original.*"))
    run("init", tmp_path / "b.alkit", out, "--task", "multi_label", "--model", "test_mentions",
        "--strategy", "random")  # fmt: skip
    with alkit.Project(tmp_path / "b.alkit") as copy:
        assert said(copy, 3) == ([], ["late"])
        assert {i: list(map(str, label)) for i, label in copy.labels().items()} == {
            1: ["late"], 2: ["7"], 3: [], 4: ["a,b"]
        }  # fmt: skip


def fill_in(path, labels):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"label": labels.get(row["text"], row["label"])} for row in rows)
    return rows


@pytest.mark.parametrize("command", ["next", "export"])
def test_a_file_says_nothing_of_a_class_that_came_while_it_was_out(new, tmp_path, command):
    project, out = new(), tmp_path / "out.csv"
    run(command, project.path, "--out", out)
    project.add_class("cash")
    fill_in(out, {TEXTS[0]: "pizza; keys", "hello": "no class fits", TEXTS[4]: "cash,pizza"})
    assert "may have it: 2." in run("add", project.path, out)
    assert [said(project, n) for n in (1, 2, 4, 5)] == [
        (["pizza", "keys"], ["cash"]),
        (None, []),
        ([], ["cash"]),
        (["pizza", "cash"], []),
    ]
    out = tmp_path / "again.csv"
    assert "apply: cash." in run("next", project.path, "--second-look", "--out", out)
    rows = fill_in(out, {TEXTS[0]: "pizza,keys", "hello": "cash"})
    assert sorted(json.loads(row["suggestion"]) for row in rows) == [[], ["pizza", "keys"]]
    run("add", project.path, out)
    assert [said(project, n) for n in (1, 4)] == [(["pizza", "keys"], []), (["cash"], [])]
    assert "no text awaits" in run("next", project.path, "--second-look", "--out", out, ok=False)


def test_a_changed_text_keeps_its_set(new):
    project = new([])
    project.add([{"id": 1, "text": "pizza", "label": ["pizza", "keys"]}], id="id")
    project.add([{"id": 1, "text": "a pizza", "label": ["keys", "pizza"]}])
    assert [row["label"] for row in project.desk.changed()] == [["pizza", "keys"]]


def test_the_audit_is_blind_and_waits_for_second_looks(new):
    rng = random.Random(0)
    words = [f"{' '.join(rng.sample(['pizza', 'keys', 'cash', 'hi'], 2))} {n}" for n in range(200)]
    project = new(words, audit=0.5)

    def answer(items):
        for item in items:
            project.label(item.id, [name for name in project.classes if name in item.text])
        return items

    answer(project.query(20))
    assert [item.suggestion is None for item in answer(project.query(20))] == [False, True] * 10
    assert project.status()["accuracy"]["estimate"] == 1
    project.add_class("cash")
    assert project.status()["accuracy"]["unanswered"] == 20
    answer(project.query(20, second_look=True))  # Audit texts come first.
    status = json.loads(json.dumps(project.status()))
    assert (status["accuracy"]["unanswered"], status["second_looks"]) == (0, 20)


def test_a_class_that_ones_own_answer_brings_is_asked_of_ones_other_texts(new):
    project = new(classes=None)
    first, second, third = (item.id for item in project.query(3))
    [other] = project.query(1, annotator="bob")
    project.label(first, ["pizza"])
    project.label(second, ["keys"])
    project.label(third, [])
    project.label(other.id, ["keys"], annotator="bob")
    assert [said(project, n) for n in (first, second, third, other.id)] == [
        (["pizza"], ["keys"]),
        (["keys"], []),
        ([], []),
        (["keys"], ["pizza"]),
    ]
