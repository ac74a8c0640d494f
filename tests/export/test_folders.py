"""What every export promises, tried with an exporter that is quick to check."""

import json
import pickle
from dataclasses import replace
from pathlib import Path
from typing import Protocol

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.stats import binomtest

import alkit
from alkit._frontends.cli.main import main

TEXTS = ["x" * length for length in range(1, 41)]
LABELS = ["short"] * 20 + ["long"] * 20
SCRIPT = """
CLASSES = {classes!r}
def probabilities(texts):
    return [[0.9, 0.1] if len(text) > {limit} else [0.1, 0.9] for text in texts]
def predict(texts):
    return [CLASSES[row[1] > 0.5] for row in probabilities(texts)]
"""


class Limit(Protocol):
    def limit(self): ...


class ByLength:
    def fit(self, data):
        pass

    def limit(self):
        return 20

    def probabilities(self, texts):
        return np.array([[0.9, 0.1] if len(text) > 20 else [0.1, 0.9] for text in texts])

    def save(self, folder):
        pass

    load = save


class Script:
    needs = (Limit,)

    def __init__(self, more: str = ""):
        self.more = more

    def export(self, model, folder, classes, thresholds):
        script = SCRIPT.format(classes=classes, limit=model.limit())
        (folder / "predict.py").write_text(script + self.more)


@pytest.fixture
def classifier(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    alkit.register("model", "by_length")(ByLength)
    alkit.register("exporter", "script")(Script)
    return alkit.Classifier(model="by_length").fit(TEXTS, LABELS)


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def test_the_card_has_the_classes_the_label_count_and_the_audits_figure(classifier):
    audit = {"audit_texts": ["a", "b", "c", "d" * 30, "x"], "audit_labels": ["short"] * 5}
    with pytest.warns(alkit.AlkitWarning, match="1 of the 5 audit texts were trained on"):
        card = classifier.export("out", "script", **audit)
    low, high = binomtest(3, 4).proportion_ci(method="wilson")
    assert card["accuracy"] == pytest.approx(
        {"measure": "accuracy", "estimate": 0.75, "low": low, "high": high, "size": 4}
    )
    assert card.items() <= json.loads(Path("out/card.json").read_bytes()).items()
    readme = Path("out/README.md").read_text()
    assert all(words in readme for words in ('"long"', '"short"', "40 labels", "75.0%"))


def test_the_card_counts_machine_labels_apart(classifier):
    assert classifier.export("out", "script")["machine_labeled"] == 0
    classifier.origin_ = replace(classifier.origin_, label_count=10, machine_count=30)
    classifier.save("saved")
    alkit.Classifier.load("saved").export("out", "script")
    assert "10 labels. It also learnt from 30 texts" in Path("out/README.md").read_text()


def test_a_loaded_or_pickled_classifier_keeps_its_label_count_and_no_pool(classifier):
    classifier.fit(TEXTS, LABELS, unlabeled=["a secret"]).save("saved")
    assert b"a secret" not in pickle.dumps(classifier.origin_)
    for again in (alkit.Classifier.load("saved"), pickle.loads(pickle.dumps(classifier))):
        card = again.export("out", "script")
        assert (card["labels"], card["accuracy"]) == (40, None)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("import alkit", "fails without alkit"),
        ("raise SystemExit", "fails without alkit"),
        ("CLASSES.reverse()", "names other classes"),
        ("probabilities = lambda texts: [[0.5, 0.5] for _ in texts]", "up to 0.400 from"),
        ("probabilities = lambda texts: [[float('nan')] * 2 for _ in texts]", "up to nan from"),
        ("probabilities = lambda texts: [[0.5, 0.5]]", "a probability for each text"),
    ],
)
def test_a_failed_export_leaves_things_as_they_were(classifier, more, message):
    classifier.export("earlier", "script")
    before = contents()
    for folder in ("earlier", "new"):
        with pytest.raises(alkit.AlkitError, match=message):
            classifier.export(folder, Script(more))
    assert contents() == before


def test_only_an_untouched_export_is_replaced(classifier):
    classifier.export("out", "script")
    classifier.export("out", Script("# Second."))
    assert Path("out/predict.py").read_text().endswith("# Second.")
    Path("out/notes.txt").write_text("mine")
    classifier.save("saved")
    before = contents()
    for folder in ("out", "saved", "out/notes.txt"):
        with pytest.raises(alkit.AlkitError, match="already holds something else"):
            classifier.export(folder, "script")
    assert contents() == before


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("tfidf", {}, '"tfidf" cannot be exported.*"distilbert"'),
        ("tfidf", {"format": "script"}, "needs limit"),
        ("by_length", {"format": "onxx"}, 'Did you mean "onnx"'),
        ("by_length", {"format": "script", "student": "a/b"}, "Leave the student out"),
        ("by_length", {"format": "script", "audit_texts": ["a"]}, "one label for each"),
        ("by_length", {"format": "script", "audit_texts": ["a"], "audit_labels": [0]}, "classes"),
    ],
)
def test_what_cannot_be_exported_is_refused(classifier, model, options, message):
    with pytest.raises(alkit.AlkitError, match=message):
        classifier.set_params(model=model).fit(TEXTS, LABELS).export("out", **options)
    assert not contents()


def test_a_missing_extra_is_named(classifier, monkeypatch):
    monkeypatch.setattr("alkit_plugins.exporters.onnx.find_spec", lambda name: None)
    with pytest.raises(alkit.AlkitError, match=r"\[onnx\]"):
        classifier.export("out", "onnx")


def test_the_command_exports_only_with_a_format(classifier):
    with alkit.Project("p.alkit", model="tfidf", strategy="random") as project:
        project.add(TEXTS)
        for item in project.query(30):
            project.label(item.id, LABELS[len(item.text) - 1])

    def run(line):
        return CliRunner().invoke(main, ["export", "p.alkit", *line.split()])

    assert run("--model saved").exit_code == 0
    assert alkit.Classifier.load("saved").classes_.size == 2
    assert "Exported to out" in run("--model out --train by_length --format script").output
    assert json.loads(Path("out/card.json").read_bytes())["accuracy"]["estimate"] == 1
    for line, message in [
        ("--model other --format onnx", "cannot be exported"),
        ("--out a.csv --format csv", "the extension sets the format"),
        ("--model other --student a/b", "needs a format"),
    ]:
        assert (result := run(line)).exit_code
        assert message in result.output


def test_the_checks_try_an_exporter_on_a_given_model():
    with pytest.raises(alkit.AlkitError, match=r"runs_without_alkit.*needs limit"):
        alkit.testing.check("exporter", Script(), model="tfidf")
