import json

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, f1_score

import alkit
from alkit._io import Record
from alkit._project.training import cross_validation
from tests.cli.test_project_commands import lines, run
from tests.samples import TOPICS, tagged

TEXTS, LABELS = tagged(260)
TRUTH = dict(zip(TEXTS, LABELS, strict=True))


def matrix(answers):
    return np.array([[name in answer for name in TOPICS] for answer in answers])


@pytest.fixture
def tagging(new_project):
    def new(rows=TEXTS, **choices):
        fixed = {"task": "multi_label", "classes": list(TOPICS), "model": "tfidf"}
        return new_project(rows, strategy="random", **fixed, **choices)

    return new


def test_the_audit_scores_sets_and_a_new_class_reopens_them(tagging, answer):
    # Every ninth text has a class that its words do not show.
    labels = {
        t: sorted({*c, "mail"} if at % 9 == 0 else c) for at, (t, c) in enumerate(TRUTH.items())
    }
    project = tagging(audit=0.4, stopping="target_f1(micro=0.6)")
    answer(project, 200, labels=labels)
    status, audit = project.status(), [r for r in project.records() if r["alkit_audit"]]
    truth = matrix(row["label"] for row in audit)
    said = matrix(project.classifier.predict([row["text"] for row in audit]))
    accuracy = status["accuracy"]
    for average in ("micro", "macro"):
        expected = f1_score(truth, said, average=average)
        assert accuracy[f"{average}_f1"]["estimate"] == pytest.approx(expected)
    assert accuracy["estimate"] == (truth == said).all(axis=1).mean() < 1
    assert [row["count"] for row in status["classes"]] == matrix(project.labels().values()).sum(
        0
    ).tolist()
    assert status["advice"].startswith("You can stop. The audit shows that the micro-F1")
    printed = run(f"status {project.path}").stdout
    assert "Micro-F1: " in printed
    assert "mail missed, as in" in printed
    for row, true in zip(project.shares()["classes"], matrix(labels.values()).mean(0), strict=True):
        assert row["low"] <= true <= row["high"] < row["low"] + 0.15

    project.add_class("pets")
    status = json.loads(run(f"status {project.path} --json").stdout)
    assert (status["accuracy"]["incomplete"], status["accuracy"]["size"]) == (80, 0)
    assert status["accuracy"]["micro_f1"]["low"] < accuracy["micro_f1"]["low"] - 0.1
    assert status["advice"].startswith("Keep labelling.")
    assert "second look" in status["accuracy_in_words"]
    food, *_, pets = project.shares()["classes"]
    assert food["estimate"] is not None
    assert (pets["estimate"], pets["low"], pets["high"]) == (None, 0, 1)


def test_a_met_rule_is_named_beside_the_classes_that_cannot_be_judged(tagging, answer):
    project = tagging(audit=0.4, stopping="target_f1(micro=0.6)")
    project.add_class("pets")
    answer(project, 200, labels=TRUTH)
    status = project.status()
    said = status["advice"]
    assert said.startswith("The stopping rule is met, but some classes are in doubt. The audit")
    assert (said.count('"pets" has 0'), "merge" in said) == (1, False)
    assert not status["stopping"][0]["stop"]
    none = project.shares()["no_class"]
    assert none["low"] <= LABELS.count([]) / len(LABELS) <= none["high"] < none["low"] + 0.15


def test_none_is_counted_and_second_looks_are_work_to_do(tagging):
    project = tagging(map(Record, TEXTS, LABELS))
    empty = LABELS.count([])
    assert f"Labelled with none of the classes: {empty}.\n" in run(f"status {project.path}").stdout
    assert project.shares()["no_class"]["estimate"] == pytest.approx(empty / len(LABELS))
    project.add_class("pets")
    assert "Give them a second look" in project.status()["advice"]


def test_stable_stops_once_the_sets_settle(tagging, answer):
    project = tagging(audit=0, stopping="stable(kappa=0.9)")
    for _ in range(4):
        assert not project.status()["advice"].startswith("You can stop")
        answer(project, 45, labels=TRUTH)
    assert project.status()["advice"].startswith("You can stop. New labels hardly change")


def test_agreement_and_conflicts_name_the_classes(tagging):
    project = tagging()
    other = [sorted({*c} ^ {"keys"}) if at % 4 == 0 else c for at, c in enumerate(LABELS[:20])]
    for at in range(20):
        project.label(at + 1, LABELS[at], annotator="ann")
        project.label(at + 1, other[at], annotator="bob")
    [pair] = project.desk.status()["agreement"]
    kappa = cohen_kappa_score(matrix(LABELS[:20])[:, 1], matrix(other)[:, 1])
    assert (pair["texts"], pair["agreed"]) == (20, 15)
    assert pair["classes"][0] == {
        "name": "keys",
        "texts": 20,
        "differ": 5,
        "kappa": pytest.approx(kappa),
    }
    assert kappa < pair["kappa"] < pair["classes"][1]["kappa"] == 1
    assert [row["classes"] for row in project.desk.conflicts()] == [["keys"]] * 5
    assert "They differ most on: keys (5)" in run(f"status {project.path}").stdout


def test_a_forgotten_class_is_a_likely_error(tagging):
    project = tagging([Record("Pizza rice curry naan soup.", []), *map(Record, TEXTS, LABELS)])
    list(cross_validation.run(project.store))
    [row] = project.desk.likely_errors()
    assert (row["id"], row["label"], row["suggestion"]) == (1, [], ["food"])


def test_predict_writes_lists_that_can_be_read_again(tagging, tmp_path):
    project = tagging(map(Record, TEXTS, LABELS))
    run(f"predict {project.path} --out {tmp_path}/o.jsonl --probabilities")
    rows = lines(tmp_path / "o.jsonl")
    assert [row["prediction"] for row in rows] == project.classifier.predict(TEXTS) == LABELS
    chances = np.array([[row[f"probability_{name}"] for name in TOPICS] for row in rows])
    assert chances == pytest.approx(project.classifier.predict_proba(TEXTS), abs=1e-6)
    run(f"predict {project.path} --out {tmp_path}/o.csv")
    again = alkit.read(tmp_path / "o.csv", label="prediction", task="multi_label")
    assert [row.label for row in again] == LABELS


class Always:
    def check(self, history):
        return alkit.Verdict(True, "It is accurate.")


def test_a_met_rule_does_not_lead_the_advice_while_half_the_classes_are_scarce(new_project):
    texts = [Record(f"soup {n}", "food") for n in range(30)]
    texts += [Record(f"box {n}", "parcel") for n in range(3)] + [Record("soon"), Record("later")]
    alkit.register("stopping", "test_always")(Always)
    project = new_project(texts, audit=0, stopping="test_always")
    assert project.status()["advice"].startswith("Keep labelling. A class needs 15 labels")
