import json

import pytest
from click.testing import CliRunner

from alkit._frontends.cli.bench import main
from alkit.bench._plan import plan
from alkit.bench._suite import built_in_suites, load_suite
from tests.samples import corpus, tagged

PLUGIN = """
import alkit

@alkit.register("strategy", "longest")
class Longest:
    def query(self, pool, n):
        return pool.top([{sign}len(text) for text in pool.texts], n)
"""


@pytest.fixture
def bench(tmp_path, monkeypatch):
    """Runs the command from another folder than the suite's, which names its data relatively."""
    (tmp_path / "suites").mkdir()
    rows = [f"{text},{label}\n" for text, label in zip(*corpus(40), strict=True)]
    (tmp_path / "suites" / "mine.csv").write_text("text,label\n" + "".join(rows))
    monkeypatch.chdir(tmp_path)

    def invoke(*words, **settings):
        suite = {"datasets": ["mine.csv"], "models": ["tfidf"], "strategies": ["random"]}
        suite |= {"metrics": ["f1"], "initial_size": 6, "batch_size": 3, "rounds": 1} | settings
        lines = [f"{key} = {json.dumps(value)}\n" for key, value in suite.items()]
        (tmp_path / "suites" / "suite.toml").write_text("".join(lines))
        return CliRunner().invoke(main, words, catch_exceptions=False)

    return invoke


RUN = ("run", "suites/suite.toml", "--out", "out")


def test_dry_run_lists_cells_and_every_incompatible_pair(bench, tmp_path):
    models, strategies = ["tfidf", "roberta_svm"], ["random", "dbal", "egl"]
    result = bench(*RUN, "--dry-run", models=models, strategies=strategies)
    assert result.exit_code == 1
    assert result.stdout.count(" / seed 0") == 6
    assert result.stdout.count("Incompatible: ") == 2
    assert not (tmp_path / "out").exists()
    assert bench(*RUN, "--dry-run").exit_code == 0


def test_dry_run_splits_a_file_as_its_task_does(bench, tmp_path):
    lines = [json.dumps({"text": a, "labels": b}) for a, b in zip(*tagged(40), strict=True)]
    (tmp_path / "suites" / "tagged.jsonl").write_text("\n".join(lines))
    result = bench(*RUN, "--dry-run", datasets=["tagged.jsonl"], task="multi_label")
    assert (result.exit_code, result.stderr) == (0, "")

    # Screening holds out no test texts, so the pool may be the whole file.
    rows = [f"{text},{at % 2}\n" for at, text in enumerate(corpus(40)[0])]
    (tmp_path / "suites" / "papers.csv").write_text("text,label\n" + "".join(rows))
    screening = {"task": "screening", "metrics": ["found"], "pool_size": 40}
    result = bench(*RUN, "--dry-run", datasets=["papers.csv"], rounds=50, **screening)
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout.endswith("1 cell, each of up to 12 rounds and 40 labels.\n")


@pytest.mark.parametrize(
    ("header", "cells", "fix"),
    [
        ("text,label", ["a", "b", "a;b"], 'set task = "multi_label" in the suite'),
        ("text,label_a,label_b", ["a,x", "b,y", "a,y"], "file(path=..., label=...) in the suite"),
    ],
)
def test_the_readers_advice_is_a_suites_and_comes_once(bench, tmp_path, header, cells, fix):
    rows = [f"{text},{cells[at % 3]}" for at, text in enumerate(corpus(40)[0])]
    (tmp_path / "suites" / "mine.csv").write_text("\n".join([header, *rows]))
    said = bench(*RUN).stderr
    assert (said.count(fix), "--" in said, "1 cell failed" in said) == (1, False, True)


def test_a_plugin_file_runs_and_an_edit_to_it_reruns_its_cells(bench, tmp_path):
    for sign in "+-":
        (tmp_path / "mine.py").write_text(PLUGIN.format(sign=sign))
        result = bench(*RUN, "--plugin", "mine.py", strategies=["longest"])
        assert result.exit_code == 0
        assert "longest" in result.stdout
    assert len(list((tmp_path / "out" / "cells").iterdir())) == 2
    (tmp_path / "out" / "report.html").unlink()
    assert bench("report", "out").stdout == result.stdout
    assert (tmp_path / "out" / "report.html").exists()


@pytest.mark.parametrize(
    ("words", "settings", "message"),
    [
        (("run", "al_papr", "--out", "out"), {}, 'Did you mean "al_paper"'),
        (("run", "suites/mine.csv", "--out", "out"), {}, "not valid TOML"),
        (("report", "suites"), {}, "no readable run.json"),
        ((*RUN, "--plugin", "none.py"), {}, "cannot read the plugin file"),
        ((*RUN, "--plugin", "suites/suite.toml", "--plugin", "suites/mine.csv"), {}, "failed"),
        (RUN, {"initial_size": 500}, "too few for this suite"),
        ((*RUN, "--dry-run"), {"initial_size": 500}, "too few for this suite"),
        (RUN, {"strategies": ["mine"]}, "--plugin FILE.py"),
        (RUN, {"models": ["han"]}, "needs word vectors"),
    ],
)
def test_bad_input_gets_a_message_and_a_non_zero_exit(bench, words, settings, message):
    result = bench(*words, **settings)
    assert result.exit_code == 1
    assert message in result.stderr


@pytest.mark.parametrize("name", built_in_suites())
def test_every_built_in_suite_is_listed_and_can_run(bench, name):
    assert name in bench("list").stdout
    cells = plan(load_suite(name)).cells
    assert cells
    assert not any(cell.obstacle for cell in cells)
