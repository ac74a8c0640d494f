import json
import re
from pathlib import Path

import pytest

import alkit
from alkit._io import write
from tests.cli.test_project_commands import TFIDF, TRUTH, label_a_batch, lines, run

TICKETS = [{"ticket": "A-1", "subject": "soup", "body": "for flat 99"}]
TICKETS += [{"ticket": "A-2", "subject": "", "body": ""}]
TICKETS += [{"ticket": "A-3", "subject": "Zzyzx", "body": "qwj"}]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("orders.csv", [{"text": text} for text in TRUTH])
    write("new.csv", TICKETS)
    run(f"init p.alkit orders.csv --classes food,parcel {TFIDF}")
    label_a_batch(50)


@pytest.mark.parametrize("source", ["p.alkit", "saved"])
def test_predict_joins_columns_and_gives_the_classifiers_probabilities_and_flags(source):
    run("export p.alkit --model saved")
    options = "--text subject --text body --id ticket --probabilities --unfamiliar"
    run(f"predict {source} new.csv --out o.jsonl {options}")
    soup, blank, strange = rows = lines("o.jsonl")
    assert [row["ticket"] for row in rows] == ["A-1", "A-2", "A-3"]
    assert soup["text"].split() == ["soup", "for", "flat", "99"]
    [expected] = alkit.Classifier.load("saved").predict_proba([soup["text"]])
    assert [soup["probability_food"], soup["probability_parcel"]] == pytest.approx(
        expected, abs=1e-6
    )
    assert (soup["prediction"], soup["confidence"]) == ("food", round(expected[0], 4))
    assert (strange["unfamiliar"], blank["unfamiliar"], blank["probability_food"]) == (
        True,
        None,
        None,
    )


def test_predict_refuses_what_it_cannot_do_and_writes_nothing():
    alkit.Classifier(model="tfidf").fit(["soup", "box"], ["food", "parcel"]).save("small")
    assert (
        "20 distinct" in run("predict small orders.csv --out o.csv --unfamiliar", fails=True).output
    )
    assert "Give a FILE" in run("predict p.alkit --out o.csv --id ticket", fails=True).output
    assert "nope" in run("predict p.alkit new.csv --out o.csv --id nope", fails=True).output
    assert not Path("o.csv").exists()


def test_shares_prints_what_python_gives():
    with alkit.Project("p.alkit") as opened:
        expected = opened.shares()
    assert json.loads(run("shares p.alkit --json").stdout) == expected
    food = expected["classes"][0]
    assert food["low"] < 0.5 < food["high"]
    assert f"{food['low']:.1%} to {food['high']:.1%}" in run("shares p.alkit").stdout
    assert "audit is too small" in run("status p.alkit").stdout


@pytest.mark.parametrize(("command", "mark"), [("shares", r"[\d.]+%"), ("status", "recall")])
def test_a_long_class_name_keeps_the_columns_in_line(command, mark):
    with alkit.Project("p.alkit", audit=0.8) as opened:
        for item in opened.query(len(TRUTH)):
            opened.label(item.id, TRUTH[item.text])
        opened.rename_class("food", "food_and_drink_from_a_restaurant")
    rows = re.findall(
        rf"^([ \d]*(?:food|parcel)\w* +){mark}", run(f"{command} p.alkit").stdout, re.M
    )
    assert len(rows) == 2
    assert len(rows[0]) == len(rows[1])
