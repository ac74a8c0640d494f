"""The code in the README and the guides runs."""

import csv
import re
import runpy
import shlex
import sys
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

import alkit
from alkit._frontends.cli.main import main
from alkit._plugins import registry as _registry
from alkit.bench._plan import plan
from alkit.bench._suite import load_suite
from alkit.testing._runner import checks_for
from release import commands
from tests.samples import corpus

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture
def tiny_encoders(make_checkpoint):
    for name, options in [("fusion", {}), ("hbm", {"encoder_layers": (1, 2), "epochs": 2})]:
        real = _registry.registry().factory("model", name)
        tiny = real(encoder=make_checkpoint("roberta"), **options)
        entry = _registry.Entry("tests", lambda tiny=tiny: tiny)
        _registry.registry().claims["model", name] = {"tests": entry}


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("README.md", 1),
        ("docs/guides/multi-label.md", 4),
        ("docs/start/python.md", 4),
        ("docs/guides/long-documents.md", 1),
        ("docs/guides/machine-labels.md", 0),
        ("docs/guides/plugins.md", 3),
    ],
)
def test_a_pages_python_runs(page, printed, tiny_encoders, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts, labels = corpus(110, sentences=3)
    with Path("reviews.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [("text", "label"), *zip(texts, labels[:100] + [""] * 10, strict=True)]
        )
    results = []
    exec("\n".join(blocks(page, "python")), {"__name__": "guide", "print": results.append})
    assert len(results) == printed
    assert all(len(result) for result in results)


def test_the_tutorial_prints_what_it_shows(real_data, tmp_path, monkeypatch, capsys):
    def run(program, *arguments):
        if program == "head":
            return Path(arguments[-1]).read_text("utf-8-sig")
        if program == "python":
            monkeypatch.setattr(sys, "argv", list(arguments))
            runpy.run_path(str(ROOT / arguments[0].removeprefix("../")))
            return capsys.readouterr().out
        quick = ["--model", "tfidf"] if arguments[0] == "init" else []
        result = CliRunner().invoke(main, [*arguments, *quick], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    monkeypatch.chdir(tmp_path)
    Path("new.txt").write_text(*blocks("docs/start/tutorial.md", "text"))
    for example in "".join(blocks("docs/start/tutorial.md", "console")).split("$ ")[1:]:
        command, *shown = example.splitlines()
        printed = run(*shlex.split(command)).splitlines()
        if command.startswith(("head", "alkit status")):  # Their other lines depend on the model.
            shown = shown[:1]
        shown = [line for line in shown if not re.search(r"^\.\.\.$|encoder|%", line)]
        assert [line for line in shown if line not in printed] == []

    assert alkit.read("predicted.csv", label="prediction")[1].label == "transaction_charged_twice"


def test_the_sample_suite_and_the_papers_spec_are_valid():
    suite, experiment = blocks("docs/guides/benchmarks.md", "toml")
    assert dict(load_suite(tomllib.loads(experiment))) == dict(load_suite("experiment"))
    assert len(plan(load_suite(tomllib.loads(suite))).cells) == 9
    [spec] = blocks("docs/guides/long-documents.md", "text")
    assert alkit.make("model", spec).layers == 4


def test_the_reference_lists_every_public_name():
    listed = re.findall(
        r"^::: alkit\.(\w+)", (ROOT / "docs/reference/api.md").read_text(), re.MULTILINE
    )
    assert set(listed) == set(alkit.__all__)


@pytest.mark.parametrize("package", ["bench", "testing"])
def test_the_reference_lists_every_public_name_of_a_subpackage(package):
    page = (ROOT / "docs/reference/api.md").read_text()
    listed = re.findall(rf"^::: alkit\.{package}\.(\w+)", page, re.MULTILINE)
    assert set(listed) == set(getattr(alkit, package).__all__)


def test_the_plugin_guides_plugins_pass_the_checks():
    guide = {"__name__": "guide", "print": list}
    exec("\n".join(blocks("docs/guides/plugins.md", "python")), guide)
    assert alkit.testing.check("model", guide["ByLength"]()) is None
    assert alkit.testing.check("explainer", guide["BestSentence"]()) is None
    for name in ("disagreement", "far_from_typical", "value_for_money"):
        assert alkit.testing.check("strategy", name) is None
    assert alkit.testing.check("metric", "error") is None
    assert alkit.testing.check("encoder", "letters") is None


@pytest.mark.parametrize(
    "kind", ["strategy", "model", "explainer", "stopping", "metric", "encoder", "exporter"]
)
def test_the_plugin_guide_lists_every_check(kind):
    page = (ROOT / "docs/guides/plugins.md").read_text("utf-8").partition("## Check it")[2]
    rows = re.findall(r"^\| `(\w+)` \| (.*?) \|", page, re.MULTILINE)
    listed = {name for name, kinds in rows if kinds.startswith("all") != (kind in kinds)}
    assert listed == {check.__name__ for check in checks_for(kind)}


def test_the_command_reference_is_what_the_commands_say():
    assert commands.PAGE.read_text("utf-8") == commands.page(), "Run python -m release.commands."
