"""The three ways to run the checks: a call, pytest and the command."""

import random
import subprocess
import sys
import threading

import numpy as np
import pytest
import torch
from click.testing import CliRunner
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import alkit
from alkit._frontends.cli.main import main
from alkit.testing import check, parametrize_with_checks
from tests.testing import broken

PLUGIN_FILE = """
import sys

import alkit

@alkit.register("strategy", "first")
class First:
    def __init__(self, fault: str = ""):
        self.fault = fault

    def query(self, pool, n):
        if self.fault == "exit":
            sys.exit(0)
        if self.fault == "small" and len(pool) == 1:
            raise KeyError("too small")
        return range(n)
"""


@pytest.fixture
def command(tmp_path):
    (path := tmp_path / "mine.py").write_text(PLUGIN_FILE)
    return lambda *words: CliRunner().invoke(
        main, ["check", *words, "--plugin", str(path)], catch_exceptions=False
    )


def test_a_pass_is_silent_and_a_pipeline_counts_as_a_model(capsys, recwarn):
    check("model", make_pipeline(TfidfVectorizer(), LogisticRegression()))
    assert (capsys.readouterr().out, list(recwarn)) == ("", [])


def test_a_strategy_that_cannot_be_copied_is_sound():
    strategy = broken.Strategy()
    strategy.lock = threading.Lock()
    assert check("strategy", strategy) is None


def test_the_instance_and_the_global_generators_are_left_as_they_were():
    def states():
        numpy_state = np.random.get_state()[1].tolist()  # noqa: NPY002
        return random.getstate(), numpy_state, torch.get_rng_state().tolist()

    model, before = broken.SeedsTorch(), states()
    with pytest.raises(alkit.AlkitError, match="failed 1 of"):
        check("model", model)
    assert states() == before
    assert vars(model) == {}


def test_one_cause_of_several_failures_is_told_once():
    with pytest.raises(alkit.AlkitError) as caught:
        check("strategy", broken.PicksTwice())
    assert "- valid_picks, ties, unseen_classes, truthful_needs, same_seed, no_state" in str(
        caught.value
    )


@pytest.mark.parametrize(
    ("kind", "plugin", "message"),
    [
        ("stratgy", "random", 'Did you mean "strategy"'),
        ("dataset", "demo", "Choose from: strategy, model, explainer, stopping, metric"),
        ("strategy", "entropi", 'Did you mean "entropy"'),
        ("strategy", broken.Strategy, r"write Strategy\(\)"),
        ("model", broken.Strategy(), "has no fit method"),
    ],
)
def test_what_cannot_be_checked_is_explained(kind, plugin, message):
    with pytest.raises(alkit.AlkitError, match=message):
        check(kind, plugin)


def test_the_pytest_form_names_its_cases_and_passes_fails_or_skips_each():
    mark = parametrize_with_checks("strategy", ["margin", broken.KeepsScores()])
    cases = {case.id: case.values for case in mark.args[1]}

    def run(name):
        plugin, check = cases[name]
        return check(plugin)

    assert run("margin-no_state") is None
    with pytest.raises(alkit.AlkitError, match="Keep no state"):
        run("KeepsScores-no_state")
    with pytest.raises(pytest.skip.Exception, match="random picks"):
        run("margin-cold_start")


@pytest.mark.parametrize("plugins", ["margin", broken.Strategy()])
def test_the_pytest_form_asks_for_a_list(plugins):
    with pytest.raises(alkit.AlkitError, match="must be a list"):
        parametrize_with_checks("strategy", plugins)


def test_the_command_gives_a_line_for_each_check(command):
    result = command("strategy", "first")
    assert result.exit_code == 0
    assert [line.split()[0] for line in result.stdout.splitlines()] == ["passed"] * 9
    assert "skipped  cold_start (" in command("strategy", "margin").stdout


def test_the_command_fails_with_the_authors_line_and_no_traceback(command):
    result = command("strategy", "first(fault='small')")
    assert result.exit_code == 1
    assert result.stdout.count("FAILED") == 1
    assert "FAILED   edge_sizes" in result.stdout
    assert "KeyError: 'too small' (mine.py, line 15)" in result.stderr
    assert "Traceback" not in result.output


def test_a_plugin_that_exits_does_not_pass(command):
    assert command("strategy", "first(fault='exit')").exit_code == 1


def test_checking_a_strategy_needs_neither_pytest_nor_torch():
    code = """
import sys, alkit
alkit.testing.check("strategy", "margin")
sys.exit(" ".join({"pytest", "torch"} & set(sys.modules)) or 0)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
