import json
import warnings

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score

import alkit
from tests.samples import TOPICS, tagged


@pytest.fixture
def suite(tmp_path):
    lines = [json.dumps({"text": a, "labels": b}) for a, b in zip(*tagged(100), strict=True)]
    (path := tmp_path / "tagged.jsonl").write_text("\n".join(lines))
    return {
        "datasets": [str(path)],
        "models": ["tfidf"],
        "strategies": ["auto"],
        "task": "multi_label",
        "initial_size": 6,
        "batch_size": 6,
        "rounds": 1,
        "test_size": 50,
    }


def run(suite, folder, **changes):
    with warnings.catch_warnings(action="ignore", category=alkit.AlkitWarning):
        return alkit.bench.run(suite | changes, out=folder / "out")


def test_the_metrics_are_scikit_learns(suite, tmp_path):
    @alkit.register("metric", "reference")
    class Reference:
        needs = (alkit.Marginals,)

        def measure(self, round):
            truth = [[name in row["label"] for name in TOPICS] for row in round.test_rows]
            given = round.test.marginals() > round.test.thresholds()
            return {
                "f1": f1_score(truth, given, average="macro"),
                "f1_micro": f1_score(truth, given, average="micro"),
                "accuracy": accuracy_score(truth, given),
                "auc": roc_auc_score(truth, round.test.marginals()),
            }

    metrics = ["f1", "accuracy", "auc", "reference", "label_entropy", "diversity"]
    results = run(suite, tmp_path, metrics=metrics, initial="stratified")
    assert len(results.rows) == 2
    for row in results.rows:
        for column in ("f1", "f1_micro", "accuracy", "auc"):
            assert row[column] == pytest.approx(row[f"reference_{column}"])
    assert "micro-F1" in results.report.read_text()


def test_a_resumed_run_with_a_noisy_oracle_and_a_rule_equals_a_whole_one(suite, tmp_path):
    suite |= {"oracles": ["noisy(rate=0.5)"], "stopping": ["stable"], "rounds": 2}
    run(suite, tmp_path / "cut", rounds=1)
    resumed, whole = run(suite, tmp_path / "cut"), run(suite, tmp_path / "whole")
    assert not resumed.failures
    assert [row["f1"] for row in resumed.rows] == [row["f1"] for row in whole.rows]


def test_a_noisy_list_is_wrong_in_one_class():
    oracle, rng = alkit.make("oracle", "noisy(rate=1)"), np.random.default_rng(0)
    for truth in ([], ["a"], ["a", "b", "c"]):
        given = [oracle.answer({"label": truth}, "abc", rng) for _ in range(20)]
        assert {len(set(truth) ^ set(answer)) for answer in given} == {1}


def test_a_metric_or_an_oracle_for_one_label_is_refused_by_name(suite, tmp_path):
    @alkit.register("metric", "old")
    @alkit.register("oracle", "old")
    class Old:
        def measure(self, round):
            return np.mean(round.labeled_y)

        def answer(self, row, classes, rng):
            return classes[0]

    [cause] = run(suite, tmp_path, metrics=["old"]).failures.values()
    assert 'metric "old" is written for one label' in cause
    [cause] = run(suite, tmp_path, oracles=["old"]).failures.values()
    assert "oracle \"old\" answered 'food'. Return a list" in cause


def test_lists_without_the_task_name_it(suite, tmp_path):
    [cause] = run(suite, tmp_path, task=None).failures.values()
    assert "multi_label" in cause


@pytest.mark.usefixtures("real_data")
@pytest.mark.parametrize(
    ("name", "size", "classes"),
    [("nlupp_banking", 2071, 48), ("goemotions", 43410, 28), ("reuters_topics", 7770, 90)],
)
def test_a_named_set_has_its_published_size(name, size, classes):
    rows = alkit.make("dataset", name).load().train
    assert (len(rows), len({each for row in rows for each in row["label"]})) == (size, classes)


def test_blank_labels_are_refused_until_the_file_shows_how_it_says_none(
    suite, tmp_path, no_figures
):
    rows = [f"{text},{';'.join(labels)}" for text, labels in zip(*tagged(100), strict=True)]
    blanks, path = sum(row.endswith(",") for row in rows), tmp_path / "tagged.csv"
    path.write_text("\n".join(["text,label", *rows]))
    [cause] = run(suite, tmp_path, datasets=[str(path)]).failures.values()
    assert cause.startswith(f"{blanks} of the 100 texts in tagged.csv have a blank label")
    assert "Write []" in cause

    path.write_text("\n".join(["text,label", *rows, "hello,[]", "hello,[]"]))
    with pytest.warns(alkit.AlkitWarning, match=r"write \[\]"):
        alkit.bench.run(suite | {"datasets": [str(path)], "test_size": 20}, out=tmp_path / "out")
    page = alkit.bench.report(tmp_path / "out").report.read_text()
    assert f"left out {blanks} rows of tagged.csv that lack a text or a label" in page
    assert f"left out 1 of {102 - blanks} rows that are copies" in page
