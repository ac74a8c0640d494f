"""Projects of version 3 and saved models of version 2 keep opening. Never write these again."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import alkit
from tests.released.writing import figures, outputs

STORED = Path(__file__).with_name("release2")
EXPECTED = json.loads((STORED / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", EXPECTED["projects"])
def test_a_project_holds_all_that_it_did_and_labelling_goes_on(name, tmp_path):
    then = EXPECTED["projects"][name]
    with alkit.Project(shutil.copy(STORED / name, tmp_path)) as project:
        now = figures(project)
        for record, stored in zip(now["records"], then["records"], strict=True):
            assert stored.items() <= record.items()
        assert now | {"records": None} == then | {"records": None}
        assert len(project.query(3, annotator="dee")) == 3


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_saved_model_predicts_what_it_did(name, monkeypatch):
    monkeypatch.chdir(STORED)  # The specs name the encoder from here.
    now, then = outputs(alkit.Classifier.load(name), EXPECTED["texts"]), EXPECTED["models"][name]
    assert (now["classes"], now["predictions"]) == (then["classes"], then["predictions"])
    np.testing.assert_allclose(now["probabilities"], then["probabilities"], atol=5e-3)
