import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import alkit
from alkit._frontends.cli import bench, main
from alkit._io import write
from tests.samples import corpus

TEXTS, LABELS = corpus(900)


class Driver:
    """Runs commands in a folder of its own, which holds texts, a suite and a tiny encoder."""

    texts = TEXTS

    def run(self, line, *, fails=False):
        program, _, words = line.partition(" ")
        command = {"alkit": main.main, "alkit-bench": bench.main}[program]
        result = CliRunner().invoke(command, words, catch_exceptions=False)
        assert result.exit_code == int(fails), result.output
        return result

    def project(self, model):
        with alkit.Project("p.alkit", model=model, strategy="random", audit=0) as project:
            project.add(TEXTS[:120])
            for item_id, label in enumerate(LABELS[:12], 1):
                project.label(item_id, label)

    def save(self, model):
        alkit.Classifier(model=model).fit(TEXTS[:30], LABELS[:30]).save("saved")

    def suite(self, **settings):
        suite = {"datasets": ["labeled.csv"], "models": ["tfidf"], "strategies": ["entropy"]}
        suite |= {"seeds": [0, 1], "initial_size": 6, "batch_size": 3, "rounds": 2} | settings
        Path("suite.toml").write_text("".join(f"{k} = {json.dumps(v)}\n" for k, v in suite.items()))

    def lines(self, path):
        return [json.loads(line) for line in Path(path).read_text().splitlines()]

    def rounds(self, folder):
        """Each cell's picks and scores."""
        return {
            path.name: [(line["picks"], line["scores"]) for line in self.lines(path)[1:]]
            for path in Path(folder, "cells").iterdir()
        }


@pytest.fixture
def driver(tmp_path, monkeypatch, checkpoint):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ALKIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("alkit._reports.plots.figure", lambda description, draw: description)
    shutil.copytree(checkpoint, "encoder")
    pairs = zip(TEXTS[:60], LABELS, strict=False)
    write("labeled.csv", [{"text": text, "label": label} for text, label in pairs])
    write("new.jsonl", [{"text": text, "row": row} for row, text in enumerate(["", *TEXTS])])
    return Driver()
