import json

import pytest
from filelock import FileLock

import alkit
from alkit.bench import _runner

pytestmark = pytest.mark.usefixtures("no_figures")


def figures(results):
    rows = [{k: v for k, v in row.items() if "seconds" not in k} for row in results.rows]
    return sorted(rows, key=lambda row: (row["strategy"], row["seed"], row["round"]))


def picks(folder, strategy, seed=0):
    [file] = (folder / "cells").glob(f"*-{strategy}-{seed}-*")
    return [json.loads(line)["picks"] for line in file.read_text().splitlines()[1:]]


@pytest.fixture
def steps(monkeypatch):
    """The strategy and number of each round that is run."""
    seen, run_step = [], _runner.run_step

    def spy(step, split):
        seen.append((step.cell.strategy, step.number))
        return run_step(step, split)

    monkeypatch.setattr(_runner, "run_step", spy)
    return seen


def test_strategies_share_their_initial_labels_and_seeds_do_not(suite, tmp_path):
    results = alkit.bench.run(suite | {"seeds": [0, 1]}, out=tmp_path)
    assert [row["labels"] for row in results.rows] == [10, 15, 20] * 4
    random, entropy = picks(tmp_path, "random"), picks(tmp_path, "entropy")
    assert random[0] == entropy[0] != picks(tmp_path, "random", 1)[0]
    assert random[1] != entropy[1]
    assert len({row for batch in entropy for row in batch}) == 20


def test_the_order_of_a_suite_and_its_workers_change_nothing(suite, tmp_path):
    serial = alkit.bench.run(suite, out=tmp_path / "a")
    turned = suite | {"strategies": suite["strategies"][::-1]}
    assert figures(alkit.bench.run(turned, out=tmp_path / "b", workers=2)) == figures(serial)
    assert picks(tmp_path / "a", "entropy") == picks(tmp_path / "b", "entropy")


def test_a_run_cut_at_any_point_resumes_to_the_same_result(suite, tmp_path):
    suite |= {"strategies": ["dbal(passes=2)"], "metrics": ["f1", "diversity"]}
    whole, batches = figures(alkit.bench.run(suite, out=tmp_path)), picks(tmp_path, "dbal")
    [file] = (tmp_path / "cells").iterdir()
    content = file.read_bytes()
    ends = [at + 1 for at, byte in enumerate(content) if byte == ord("\n")]
    for cut in [0, 9, *ends[:-1], ends[1] + 20, ends[2] - 1]:
        file.write_bytes(content[:cut])
        assert figures(alkit.bench.run(suite, out=tmp_path)) == whole
        assert picks(tmp_path, "dbal") == batches


def test_more_rounds_extend_a_run_and_other_settings_start_anew(suite, tmp_path, steps):
    suite["strategies"] = ["entropy"]
    for change in ({}, {}, {"rounds": 3}, {"rounds": 0, "batch_size": 6}):
        alkit.bench.run(suite | change, out=tmp_path)
    assert [number for _, number in steps] == [0, 1, 2, 3, 0]
    assert len(alkit.bench.run(suite | {"rounds": 1}, out=tmp_path).rows) == 2


def test_a_new_plugin_version_reruns_its_cells_alone(suite, tmp_path, steps, monkeypatch):
    alkit.bench.run(suite, out=tmp_path)
    steps.clear()
    monkeypatch.setattr(type(alkit.make("strategy", "entropy")), "version", 99)
    alkit.bench.run(suite, out=tmp_path)
    assert {strategy for strategy, _ in steps} == {"entropy"}


def test_a_failed_cell_is_recorded_others_go_on_and_it_is_retried(suite, tmp_path):
    broken = True

    @alkit.register("strategy", "flaky")
    class Flaky:
        def query(self, pool, n):
            return [1 / 0] if broken else range(n)

    suite["strategies"] = ["flaky", "random"]
    with pytest.warns(alkit.AlkitWarning, match="ZeroDivisionError"):
        results = alkit.bench.run(suite, out=tmp_path)
    [(cell, cause)] = results.failures.items()
    assert "flaky" in cell
    assert "ZeroDivisionError" in cause
    assert [row["strategy"] for row in results.rows].count("random") == 3
    assert "ZeroDivisionError" in results.report.read_text()
    broken = False
    again = alkit.bench.run(suite, out=tmp_path)
    assert (again.failures, len(again.rows)) == ({}, 6)


def test_a_cause_of_failure_is_told_once_and_before_the_other_cells_run(suite, tmp_path, recwarn):
    warnings_so_far = []

    @alkit.register("strategy", "broken")
    class Broken:
        def query(self, pool, n):
            warnings_so_far.append(sum("ZeroDivisionError" in str(w.message) for w in recwarn))
            return [1 / 0]

    suite |= {"strategies": ["broken"], "seeds": [0, 1, 2]}
    assert len(alkit.bench.run(suite, out=tmp_path).failures) == 3
    assert warnings_so_far == [0, 1, 1]


def test_with_no_initial_set_the_first_batch_is_recorded_as_exploration(suite, tmp_path):
    suite |= {"initial_size": 0, "batch_size": 9, "strategies": ["entropy"]}
    suite["metrics"] = ["f1", "diversity"]
    rows = alkit.bench.run(suite, out=tmp_path).rows
    assert [(r["round"], r["labels"], r["exploration"]) for r in rows] == [
        (1, 9, True),
        (2, 18, False),
    ]
    assert [row["diversity"] is None for row in rows] == [True, False]


def test_one_labelled_class_scores_as_a_constant_classifier(suite, tmp_path):
    suite |= {"initial_size": 1, "rounds": 0, "metrics": ["auc"]}
    assert [row["auc"] for row in alkit.bench.run(suite, out=tmp_path).rows] == [0.5, 0.5]


def test_a_cell_ends_with_its_pool_and_then_equals_the_full_data_run(suite, tmp_path):
    suite |= {"batch_size": 50, "rounds": 9, "strategies": ["random"], "full_data": True}
    *active, full = alkit.bench.run(suite, out=tmp_path).rows
    assert [row["labels"] for row in active] == [10, 60, 80]
    assert (full["labels"], full["f1"]) == (80, active[-1]["f1"])


def test_pool_size_gives_nested_samples_and_tests_on_the_rest(suite, tmp_path):
    tested = []

    @alkit.register("metric", "watch")
    class Watch:
        def measure(self, round):
            tested.append(set(round.test.texts))

    suite |= {"pool_size": 20, "strategies": ["random"], "metrics": ["watch"]}
    alkit.bench.run(suite, out=tmp_path)
    texts = [record.text for record in alkit.read(suite["datasets"][0])]
    trained_on = {texts[row] for batch in picks(tmp_path, "random") for row in batch}
    assert len(trained_on) == 20
    assert tested == [set(texts) - trained_on] * 3


def test_a_metric_with_parts_has_a_column_for_each_and_no_other(suite, tmp_path):
    @alkit.register("metric", "size")
    class Size:
        def measure(self, round):
            return {"test": len(round.test), "labeled": len(round.labeled_y)}

    [row, _] = alkit.bench.run(suite | {"metrics": ["size"], "rounds": 0}, out=tmp_path).rows
    assert {k: v for k, v in row.items() if "size" in k} == {"size_test": 20, "size_labeled": 10}


def test_model_options_apply_to_one_data_set(suite, tmp_path):
    suite |= {"rounds": 0, "strategies": ["random"]}
    suite["model_options"] = {suite["datasets"][0]: {"cost": 2}}
    assert "tfidf(cost=2.0)" in alkit.bench.run(suite, out=tmp_path).report.read_text()


def test_a_folder_in_use_or_from_a_newer_version_is_left_alone(suite, tmp_path):
    with FileLock(tmp_path / ".lock"), pytest.raises(alkit.AlkitError, match="another run"):
        alkit.bench.run(suite, out=tmp_path)
    (tmp_path / "run.json").write_text(newer := '{"format": 99, "suite": {"a": 1}, "cells": [1]}')
    for attempt in (
        lambda: alkit.bench.run(suite, out=tmp_path),
        lambda: alkit.bench.report(tmp_path),
    ):
        with pytest.raises(alkit.AlkitError, match="newer alkit"):
            attempt()
    assert (tmp_path / "run.json").read_text() == newer


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"round": 3}, 'Did you mean "rounds"'),
        ({"rounds": "3"}, "valid integer"),
        ({"batch_size": 0}, "greater than or equal to 1"),
        ({"models": "tfidf"}, "valid list"),
        ({"seeds": [1, 1]}, "twice"),
        ({"datasets": ["trec"]}, 'Did you mean "trec6"'),
        ({"metrics": ["F1"]}, 'Did you mean "f1"'),
        ({"metrics": ["labels"]}, "already have a column"),
        ({"datasets": [f"{__file__}(train=9)"]}, r"write file\(path=.*, train=9\)"),
        ({"model_options": {"other": {}}}, "which the suite lacks"),
    ],
)
def test_a_bad_suite_is_refused_before_anything_is_written(suite, tmp_path, change, message):
    with pytest.raises(alkit.AlkitError, match=message):
        alkit.bench.run(suite | change, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
