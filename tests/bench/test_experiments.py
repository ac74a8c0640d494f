import csv
import json
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import alkit
from alkit._contracts.task import ONE_OF
from alkit._frontends.cli.bench import main
from alkit.bench._oracle import answers
from alkit.bench._split import Split, initial_rows
from alkit.bench._suite import load_suite

pytestmark = pytest.mark.usefixtures("no_figures")
RELEASED = Path(__file__).parents[1] / "released"


def untimed(results):
    return [{k: v for k, v in row.items() if "seconds" not in k} for row in results.rows]


def forbid_picking(monkeypatch):
    for name in ("random", "entropy"):
        strategy = type(alkit.make("strategy", name))
        monkeypatch.setattr(strategy, "query", lambda *_: pytest.fail("a strategy was called"))


def split_of(labels):
    pool = {row: (f"text {row}", label) for row, label in enumerate(labels)}
    return Split(pool, [], sorted(set(labels)), ONE_OF)


def test_a_file_of_batch_sizes_oracles_and_a_grid_gives_a_papers_table(suite, tmp_path):
    (tmp_path / "suite.toml").write_text(f"""
        datasets = {json.dumps(suite["datasets"])}
        models = ["tfidf"]
        strategies = ["dbal"]
        grid.dbal.passes = [2, 3]
        oracles = ["exact", "noisy(rate=0.5)"]
        metrics = ["f1"]
        initial_size = 10
        batch_size = [5, 10]
        rounds = 2
        baseline = "dbal(passes=3)"
        names = {{{json.dumps(suite["datasets"][0])} = "Orders", "dbal(passes=2)" = "A&B_2"}}
    """)
    result = CliRunner().invoke(main, ["run", str(tmp_path / "suite.toml"), "--out", str(tmp_path)])
    assert result.exit_code == 0, result.output
    rows = list(csv.DictReader((tmp_path / "rounds.csv").read_text().splitlines()))
    assert len({(r["strategy"], r["oracle"], r["batch_size"], r["round"]) for r in rows}) == 24

    def area(oracle):  # Batches of 5 and 10 meet at 10 and 20 labels.
        cell = ("dbal(passes=2)", oracle, "5")
        ours = [r for r in rows if (r["strategy"], r["oracle"], r["batch_size"]) == cell]
        return np.mean([float(r["f1"]) for r in ours if r["labels"] in ("10", "20")])

    [table] = [file.read_text() for file in tmp_path.glob("tables/*-side-by-side-f1.tex")]
    assert rf"A\&B\_2 & 5 & {area('exact'):.3f} & {area('noisy(rate=0.5)'):.3f} \\" in table
    assert area("exact") != area("noisy(rate=0.5)")
    overview = (tmp_path / "tables" / "overview-f1.tex").read_text().splitlines()
    assert [line[:14] for line in overview if "& baseline" in line] == ["dbal(passes=3)"]


def test_noise_has_its_rate_and_depends_on_the_text_and_the_seed_alone():
    part, rows = split_of("abc" * 500), list(range(1500))
    given = np.array(answers("noisy(rate=0.3)", rows, part, 0))
    shifts = Counter((given - np.arange(1500)) % 3)
    assert [shifts[1] / 1500, shifts[2] / 1500] == pytest.approx([0.15, 0.15], abs=0.03)
    moved = Split({row + 7: each for row, each in part.pool.items()}, [], part.classes, ONE_OF)
    assert answers("noisy(rate=0.3)", list(range(106, 6, -1)), moved, 0) == list(given[99::-1])
    assert answers("noisy(rate=0.3)", rows[:100], part, 1) != list(given[:100])


def test_a_noisy_run_resumes_with_the_answers_that_it_was_given(suite, tmp_path):
    suite |= {"strategies": ["entropy"], "oracles": ["noisy(rate=0.5)"]}
    whole = untimed(alkit.bench.run(suite, out=tmp_path / "a"))
    alkit.bench.run(suite | {"rounds": 1}, out=tmp_path / "b")
    assert untimed(alkit.bench.run(suite, out=tmp_path / "b")) == whole


def test_a_stratified_start_has_every_class_and_the_pools_shares():
    part = split_of("a" * 600 + "b" * 398 + "c" * 2)
    for seed in range(5):
        rows = initial_rows(part, 21, seed, stratified=True)
        assert Counter(part.pool[row][1] for row in set(rows)) == {"a": 12, "b": 8, "c": 1}


@pytest.mark.parametrize("stored", ["resumable", "resumable2"])
def test_a_metric_is_added_to_a_released_folder_without_picking(stored, tmp_path, monkeypatch):
    folder = Path(shutil.copytree(RELEASED / stored, tmp_path / "old"))
    suite = json.loads((folder / "run.json").read_text())["suite"]
    with monkeypatch.context() as patch:
        patch.setattr("alkit.bench._runner.run_step", lambda *_: pytest.fail("a round ran"))
        before = alkit.bench.run(suite, out=folder).rows
    suite["metrics"] += ["accuracy", "representativeness"]
    with monkeypatch.context() as patch:
        forbid_picking(patch)
        after = alkit.bench.run(suite, out=folder)
    assert [row["query_seconds"] for row in after.rows] == [row["query_seconds"] for row in before]
    assert untimed(after) == untimed(alkit.bench.run(suite, out=tmp_path / "new"))


def test_a_rule_is_judged_on_stored_picks_and_more_rounds_pick_again(suite, tmp_path, monkeypatch):
    suite["strategies"] = ["entropy"]
    f1 = [row["f1"] for row in alkit.bench.run(suite, out=tmp_path).rows]
    with monkeypatch.context() as patch:
        forbid_picking(patch)
        alkit.bench.run(suite | {"stopping": ["budget(labels=12)", "target"]}, out=tmp_path)
    page = (tmp_path / "report.md").read_text()
    assert f"| 1 of 1 | 15 | {f1[1]:.3f} | {f1[2] - f1[1]:.3f} |" in page
    assert "target never fired" in page
    suite |= {"rounds": 3, "metrics": ["f1", "diversity"]}
    fresh = alkit.bench.run(suite, out=tmp_path / "fresh")
    assert untimed(alkit.bench.run(suite, out=tmp_path)) == untimed(fresh)


def test_incompatible_pairs_can_be_left_out(suite, tmp_path):
    @alkit.register("model", "bare")
    class Bare:
        def fit(self, data):
            self.size = len(data.classes)

        def probabilities(self, texts):
            return np.full((len(texts), self.size), 1 / self.size)

    suite |= {"models": ["bare"], "strategies": ["random", "dbal"], "skip_incompatible": True}
    results = alkit.bench.run(suite, out=tmp_path)
    assert ({row["strategy"] for row in results.rows}, results.failures) == ({"random"}, {})
    assert 'Left out: strategy "dbal"' in results.summary
    assert "bare + random" in results.summary
    with pytest.raises(alkit.AlkitError, match="no pair is left"):
        alkit.bench.run(suite | {"strategies": ["dbal"]}, out=tmp_path)


def test_a_data_set_that_cannot_be_split_is_told_of_before_any_round(suite, tmp_path, monkeypatch):
    monkeypatch.setattr("alkit.bench._runner._execute", lambda *_: pytest.fail("stop here"))
    suite |= {"datasets": [*suite["datasets"], "demo(train=5)"], "seeds": [0, 1]}
    with (
        pytest.warns(alkit.AlkitWarning, match="too few") as said,
        pytest.raises(pytest.fail.Exception),
    ):
        alkit.bench.run(suite, out=tmp_path)
    assert len(said) == 1


def test_batch_sizes_that_never_meet_are_not_compared(suite, tmp_path):
    suite |= {"batch_size": [3, 4], "rounds": 1, "strategies": ["random"]}
    page = alkit.bench.run(suite, out=tmp_path).report.read_text()
    assert "Raise rounds to 4, or use batch sizes that divide one another." in page


def test_a_killed_run_is_told_to_finish_and_not_to_change_its_batch_sizes(suite, tmp_path):
    alkit.bench.run(suite | {"batch_size": [5, 10], "strategies": ["random"]}, out=tmp_path)
    for cell in (tmp_path / "cells").iterdir():
        cell.write_text("".join(cell.read_text().splitlines(keepends=True)[:3]))
    page = alkit.bench.report(tmp_path).report.read_text()
    assert "cannot be compared. Run the suite again" in page
    assert "divide" not in page


def test_a_grid_gives_each_combination_and_an_entry_keeps_its_own_options(suite):
    suite |= {"strategies": ["egl", "egl(scope='head')"]}
    suite["grid"] = {"egl": {"scope": ["all"], "squared": [True, False]}}
    assert load_suite(suite).strategies == [
        f"egl(scope={scope!r}, squared={squared})"
        for scope in ("all", "head")
        for squared in (True, False)
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"batch_size": [5, 0]}, "greater than or equal to 1"),
        ({"batch_size": [5, 5]}, "twice"),
        ({"grid": {"entropi": {"a": [1]}}}, 'Did you mean "entropy"'),
        ({"grid": {"cost": [1]}}, r"grid\.dbal\.passes"),
        ({"oracles": ["noisy(rate=2)"]}, "cannot take rate"),
        ({"baseline": "margin"}, "not in the suite"),
        ({"names": {"entropy": "random"}}, "both be shown"),
        ({"stopping": ["stabel"]}, 'Did you mean "stable"'),
    ],
)
def test_a_bad_experiment_is_refused(suite, tmp_path, change, message):
    with pytest.raises(alkit.AlkitError, match=message):
        alkit.bench.run(suite | change, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
