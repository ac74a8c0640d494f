import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import alkit
from alkit._frontends.cli.main import main

CLASSES = {"food": "pizza, or crêpes", "parcel": "a box", "keys": None}
DESCRIBED = {"food": "pizza, or crêpes", "parcel": "a box"}
TEXTS = [f"{thing} for flat {n}" for n in range(10) for thing in ("pizza", "box", "keys")]


def run(line, *, stdin=None, fails=False):
    result = CliRunner().invoke(main, line, input=stdin, catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts.txt").write_text("\n".join(TEXTS))

    @alkit.register("model", "by_name")
    class ByName:
        """Gives a text the class whose name or description holds its first word."""

        reads_class_names = True

        def fit(self, data):
            said = zip(data.classes, data.descriptions, strict=True)
            self.wordings = [f"{name} {description}" for name, description in said]

        def probabilities(self, texts):
            odds = 0.1 + np.array([[t.split()[0] in w for w in self.wordings] for t in texts])
            return odds / odds.sum(axis=1, keepdims=True)

        marginals = probabilities


def test_descriptions_survive_renames_merges_and_the_same_list_again():
    with alkit.Project("p.alkit", classes=CLASSES, model="tfidf") as project:
        project.rename_class("parcel", "post")
        assert project.descriptions == {"food": "pizza, or crêpes", "post": "a box"}
        project.merge_classes("post", "food")
        project.describe_class("keys", " lost keys ")
        with pytest.raises(alkit.AlkitError, match="Shorten"):
            project.describe_class("keys", "x" * 2001)
    with alkit.Project("p.alkit", classes=CLASSES) as project:
        assert project.descriptions == {"food": "pizza, or crêpes\na box", "keys": "lost keys"}
    with alkit.Project("p.alkit", classes=CLASSES | {"food": "a meal"}) as project:
        project.describe_class("keys", None)
        assert project.descriptions == {"food": "a meal"}


ROWS = [{"name": name, "description": said} for name, said in CLASSES.items()]
FILES = {
    "plain.csv": 'name,description\nfood,"pizza, or crêpes"\nparcel,a box\nkeys,\n'.encode(),
    "excel.csv": "Description;Class\r\npizza, or crêpes;food\r\na box;parcel\r\n;keys\r\n".encode(
        "utf-8-sig"
    ),
    "lines.txt": "food: pizza, or crêpes\r\n\r\nparcel\ta box\r\nkeys".encode("utf-16"),
    "object.json": json.dumps(CLASSES).encode(),
    "rows.json": json.dumps(ROWS).encode(),
    "rows.jsonl": "\n".join(map(json.dumps, ROWS)).encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_init_reads_the_classes_from_a_file(name):
    Path(name).write_bytes(FILES[name])
    run(f"init p.alkit texts.txt --model tfidf --classes {name}")
    with alkit.Project("p.alkit") as project:
        assert (project.classes, project.descriptions) == (list(CLASSES), DESCRIBED)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("missing.csv", None, "missing.csv"),
        ("twice.json", '{"a": "one", "a": "two"}', "twice"),
        ("torn.json", '{"a": ', "not valid JSON"),
        ("other.csv", "id,text,size\n1,hello,3\n", '"name" and "description"'),
        ("blank.txt", "\n", "no classes"),
    ],
)
def test_a_bad_file_of_classes_makes_no_project(name, content, cause):
    if content:
        Path(name).write_text(content)
    assert cause in run(f"init p.alkit texts.txt --model tfidf --classes {name}", fails=True)
    assert not Path("p.alkit").exists()


def test_set_describes_the_classes_and_the_terminal_shows_them(monkeypatch):
    monkeypatch.setattr("alkit._project.Background", lambda path: path.open("rb"))
    Path("classes.json").write_text(json.dumps(CLASSES))
    run("init p.alkit texts.txt --model tfidf --classes food,parcel")
    assert "parcel: a box" in run("set p.alkit --classes classes.json")
    assert "2 parcel: a box\n3 keys\n" in run("label p.alkit", stdin="/q\n")


def test_names_alone_suggest_and_predict_but_give_no_figure_and_no_advice_to_stop():
    rules = ["target(accuracy=0.1)", "stable"]
    with alkit.Project("p.alkit", classes=CLASSES, model="by_name", stopping=rules) as project:
        project.add(TEXTS)
        truth = {"pizza": "food", "box": "parcel", "keys": "keys"}
        items = [item for item in project.query(10) if item.suggestion]
        assert len(items) == 8  # The other two are the audit's.
        assert all(item.suggestion == truth[item.text.split()[0]] for item in items)
        project.label(items[0].id, items[0].suggestion)
        status = project.status()
        assert status["accuracy"] is None
        assert "no audit figure yet" in status["accuracy_in_words"]
        assert status["advice"].startswith("Keep labelling")
        project.describe_class("food", "a sushi roll")
        assert list(project.classifier.predict(["sushi please"])) == ["food"]
    assert "no audit figure yet" in run("predict p.alkit --out predicted.csv")


def test_a_model_that_reads_no_names_still_needs_labels():
    run("init p.alkit texts.txt --model tfidf --classes food,parcel")
    assert "two classes" in run("predict p.alkit --out predicted.csv", fails=True)


def test_the_terminal_says_that_suggestions_are_not_ready_until_they_are(monkeypatch):
    monkeypatch.setattr("alkit._project.Background", lambda path: path.open("rb"))
    run("init p.alkit texts.txt --model by_name --classes pizza,box")
    assert "still preparing" in run("label p.alkit", stdin="/q\n")
    run("next p.alkit -n 1 --out batch.csv --annotator ann")
    assert "still preparing" not in run("label p.alkit", stdin="/q\n")


def test_two_classes_on_one_text_are_not_called_fewer_than_two():
    choices = {"classes": CLASSES, "model": "by_name", "strategy": "random", "audit": 0}
    with alkit.Project("p.alkit", task="multi_label", **choices) as project:
        project.add(TEXTS)
        project.label(1, ["food", "parcel"])
    assert "No two labels differ" in run("predict p.alkit --out predicted.csv")
