"""Stored projects open whole. Never write these files again: add a new one.

A script made each by a hundred random steps: labels by four names and by none, skips, undoing,
settling and imports. The JSON beside it has the labels and the status that its version gave.
"""

import json
import shutil
from pathlib import Path

import pytest

import alkit
from alkit._project import Workspace
from alkit._project.labels import answers
from alkit._project.labels.classes import Classes

STORED = sorted(Path(__file__).with_name("projects").glob("*.alkit"))


@pytest.fixture(params=STORED, ids=lambda path: path.stem)
def stored(request, tmp_path):
    then = json.loads(request.param.with_suffix(".json").read_text())
    labels = {int(item_id): label for item_id, label in then["labels"].items()}
    return shutil.copy(request.param, tmp_path), labels, then["status"]


def keys(value, prefix=""):
    if isinstance(value, list):
        return {key for each in value for key in keys(each, prefix)}
    if isinstance(value, dict):
        return {key for name in value for key in {prefix + name} | keys(value[name], f"{name}.")}
    return set()


def test_every_label_stands_as_it_did_even_when_counted_again(stored):
    path, labels, status = stored
    with Workspace(path) as workspace:
        assert workspace.desk.labels() == labels
        with workspace.store.write() as db:
            for text_id in range(1, status["texts"] + 1):
                answers.recount(db, Classes(db), text_id)
        assert workspace.desk.labels() == labels
        assert workspace.desk.status()["conflicts"] == status["conflicts"] > 0


def test_the_status_keeps_its_keys_and_its_history_and_labelling_goes_on(stored):
    path, labels, then = stored
    with alkit.Project(path) as project:
        now = project.status()
        assert keys(then) - keys(now) <= keys(then["accuracy"]["classes"], "classes.")
        assert now["history"][: len(then["history"]) - 1] == then["history"][:-1] != []
        assert sorted(each["name"].lower() for each in now["annotators"]) == [
            "",
            "bob",
            "cy",
            "mira",
        ]
        assert now["training_labels"] + now["audit_labels"] == then["labeled"]
        assert len(project.query(10, annotator="dee")) == 10
        assert project.labels() == labels
