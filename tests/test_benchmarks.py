"""The manual's tables follow from the stored results, and the scripts that write them work."""

import json
import re
import runpy
from importlib import import_module
from pathlib import Path

import pytest

import alkit
from alkit.bench._plan import plan
from alkit.bench._suite import load_suite
from alkit_plugins._torch import checkpoints
from benchmarks.shared import fine_tuning, rounds
from benchmarks.shared.claim import Claim

ROOT = Path(__file__).parents[1]
BENCHMARKS = ROOT / "benchmarks"
SCRIPTS = sorted(path.parent.name for path in BENCHMARKS.glob("*/run.py"))
# The table of rare_class is its only result.
WITH_TABLES = [
    n for n in SCRIPTS if n != "rare_class" and any(BENCHMARKS.glob(f"{n}/results/*.md"))
]


@pytest.mark.parametrize("claim", WITH_TABLES)
def test_the_committed_tables_are_those_that_the_stored_results_give(claim):
    committed = {p.stem: p.read_text("utf-8") for p in BENCHMARKS.glob(f"{claim}/results/*.md")}
    assert import_module(f"benchmarks.{claim}.run").tables() == committed


@pytest.mark.parametrize("claim", SCRIPTS)
def test_a_script_starts(claim, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["run", "--help"])
    with pytest.raises(SystemExit) as stop:
        runpy.run_path(str(BENCHMARKS / claim / "run.py"), run_name="__main__")
    assert stop.value.code == 0
    assert capsys.readouterr().out.startswith("usage:")


def test_every_suite_can_be_planned():
    plans = [plan(load_suite(path)) for path in BENCHMARKS.glob("*/*.toml")]
    assert plans
    assert [problem for each in plans for problem in each.problems] == []


def test_the_manual_includes_every_table_once_and_links_to_it():
    included = []
    for page in (ROOT / "docs").rglob("*.md"):
        for block in re.findall(r"^--8<--\n(.*?)^--8<--$", page.read_text("utf-8"), re.M | re.S):
            link, path = re.fullmatch(r"; \[.*\]\((.*)\)\n(.*)\n", block).groups()
            assert (page.parent / link).resolve() == (ROOT / path).resolve()
            included.append(ROOT / path)
    assert sorted(included) == sorted(BENCHMARKS.glob("*/results/*.md"))


def test_the_readme_lists_every_claim():
    listed = re.findall(r"\[(\w+)\]\(\1\)", (BENCHMARKS / "README.md").read_text("utf-8"))
    assert sorted(listed) == sorted(path.parent.name for path in BENCHMARKS.glob("*/results"))


def test_kept_rounds_hold_a_runs_scores_and_each_cells_setup(tmp_path):
    claim = Claim(str(tmp_path / "run.py"))
    suite = {"datasets": ["demo(train=100)"], "models": ["tfidf"], "strategies": ["random"]}
    suite |= {"seeds": [0, 1], "initial_size": 20, "batch_size": 10, "rounds": 1}
    rounds.keep(claim, rounds.run_suite(suite, claim.raw, workers=1))
    kept = rounds.kept(claim)
    assert list(kept.f1) == pytest.approx([row["f1"] for row in alkit.bench.report(claim.raw).rows])
    assert [json.loads(setup)["seed"] for setup in kept.setup.dropna()] == [0, 1]


@pytest.mark.filterwarnings("ignore:cut .* texts")
def test_a_fine_tuned_score_is_reused_only_when_nothing_has_changed(
    make_checkpoint, tmp_path, monkeypatch
):
    dataset = "demo(train=140)"
    model = f"distilbert(checkpoint={make_checkpoint('distilbert')!r}, epochs=1)"
    monkeypatch.setenv("ALKIT_PRECISION", "fp32")

    def runs_after(seed=0, rows=None):
        fine_tuning.fine_tuned(tmp_path / "scores", dataset, model, seed, rows)
        return len(list((tmp_path / "scores").iterdir()))

    assert [runs_after(), runs_after(), runs_after(seed=1)] == [1, 1, 2]
    assert runs_after(rows=list(fine_tuning.split_of(dataset, 0).pool)[:20]) == 3
    monkeypatch.setattr(type(alkit.make("model", model)), "version", 1000)
    assert runs_after() == 4
    other = fine_tuning.split_of("demo(train=130)", 0)
    monkeypatch.setattr(fine_tuning, "split_of", lambda *_: other)
    assert runs_after() == 5

    setups = [fine_tuning.setup_of(other, model, 0, [])]
    monkeypatch.setenv("ALKIT_PRECISION", "bf16")
    setups.append(fine_tuning.setup_of(other, model, 0, []))
    monkeypatch.setattr(checkpoints, "fingerprint", lambda _: "other weights")
    setups.append(fine_tuning.setup_of(other, model, 0, []))
    assert setups[0] != setups[1] != setups[2]
