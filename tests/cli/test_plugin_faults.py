"""A plugin's own exception is told with its name, file and line."""

import time
from pathlib import Path

import pytest
from click.testing import CliRunner

import alkit
from alkit._frontends.cli import bench, main
from alkit._project.training.background import Background

SOURCE = """import alkit

@alkit.register("strategy", "bad")
class Strategy:
    def query(self, pool, n):
        return helper()

@alkit.register("model", "bad")
class Model:
    def fit(self, data):
        open("absent")
    def probabilities(self, texts): ...

@alkit.register("stopping", "bad")
class Rule:
    def check(self, history):
        return helper()

@alkit.register("dataset", "bad")
class Data:
    def load(self):
        return helper()

@alkit.register("strategy", "unbuildable")
class Unbuildable(Strategy):
    def __init__(self):
        helper()

def helper():
    return 1 / 0
"""
DIVIDED = '"bad" raised ZeroDivisionError: division by zero (mine.py, line 30)'


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(SOURCE)
    rows = [f"text {i},{'ab'[i % 2] if i < 20 else ''}" for i in range(40)]
    Path("rows.csv").write_text("\n".join(["text,label", *rows]))

    def invoke(line, program=main.main):
        words = [*line.split(), "--plugin", "mine.py"]
        return CliRunner().invoke(program, words, catch_exceptions=False)

    assert invoke("init p.alkit rows.csv --model tfidf --strategy bad").exit_code == 0
    return invoke


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("next p.alkit --out batch.csv", f"strategy {DIVIDED}"),
        ("status p.alkit --stopping bad", f"stopping {DIVIDED}"),
        ("export p.alkit --model saved --train bad", "'absent' (mine.py, line 11)"),
        ("check strategy unbuildable", "cannot be built: division by zero (mine.py, line 30)"),
    ],
)
def test_a_command_names_the_plugin_and_the_line(run, line, message):
    result = run(line)
    assert result.exit_code == 1
    assert message in result.stderr


@pytest.mark.parametrize(("data", "kind"), [("demo", "strategy"), ("bad", "dataset")])
def test_a_benchmark_does_too(run, data, kind):
    Path("suite.toml").write_text(f'datasets=["{data}"]\nmodels=["tfidf"]\nstrategies=["bad"]')
    assert f"{kind} {DIVIDED}" in run("run suite.toml --out out", bench.main).output


def test_the_pages_trainer_does_too_and_python_gets_the_exception_itself(run):
    with Background(Path("p.alkit")) as background:
        deadline = time.monotonic() + 120
        while background.error is None and time.monotonic() < deadline:
            time.sleep(0.05)
        assert background.error == f"strategy {DIVIDED}"
    with alkit.Project("p.alkit") as project, pytest.raises(ZeroDivisionError):
        project.query(1)
