"""What version 1 stored must keep opening. Never write these files again: add a new folder.

The stored project is in tests/project, and the stored study in tests/study.
"""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import alkit

STORED = Path(__file__).with_name("version1")


@pytest.mark.parametrize("model", sorted(folder.name for folder in (STORED / "models").iterdir()))
def test_a_saved_model_predicts_what_it_did(model, monkeypatch):
    monkeypatch.chdir(STORED)  # The specs name the encoder and the word vectors from here.
    expected = json.loads(Path("predictions.json").read_text())
    classifier = alkit.Classifier.load(Path("models", model))
    assert list(classifier.classes_) == ["food", "keys", "mail"]
    actual = classifier.predict_proba(expected["texts"])
    np.testing.assert_allclose(actual, expected[model], atol=5e-3)


def test_a_benchmark_folder_reports_every_figure_it_held(tmp_path):
    def rounds(folder):
        with (folder / "rounds.csv").open(newline="", encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    folder = Path(shutil.copytree(STORED / "benchmark", tmp_path / "benchmark"))
    assert not alkit.bench.report(folder).failures
    for now, then in zip(rounds(folder), rounds(STORED), strict=True):
        assert then.items() <= now.items()


def test_a_benchmark_folder_resumes_without_running_anything_again(tmp_path, monkeypatch):
    """Version 1 wrote this folder. The one above is from before its release, and an older tfidf."""

    def cells(folder):
        return {path.name: path.read_bytes() for path in (folder / "cells").iterdir()}

    monkeypatch.setattr("alkit.bench._runner.run_step", lambda *_: pytest.fail("a round ran"))
    stored = STORED.with_name("resumable")
    folder = Path(shutil.copytree(stored, tmp_path / "benchmark"))
    results = alkit.bench.run(json.loads((folder / "run.json").read_text())["suite"], out=folder)
    assert (len(results.rows), results.failures) == (7, {})
    assert cells(folder) == cells(stored)
