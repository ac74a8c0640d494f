"""Suites for screening, on a model-written review."""

import csv
import json

import numpy as np
import pytest
from scipy import stats

import alkit
from alkit.bench._split import split
from alkit.bench._suite import load_suite

SIZE, RELEVANT = 120, 20


@pytest.fixture
def suite(tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "review.csv"
    with path.open("w", newline="") as file:
        rows = [
            [f"{'Statins' if at < RELEVANT - 1 else 'Other'} {at}", f"w{rng.integers(9)}", label]
            for at, label in enumerate([1] * RELEVANT + [0] * (SIZE - RELEVANT))
        ]
        csv.writer(file).writerows([["title", "abstract", "label_included"], *rows])
    return {
        "task": "screening",
        "datasets": [str(path)],
        "models": ["screener"],
        "strategies": ["random", "relevance"],
        "metrics": ["found", "loss", "wss", "recall_at(share=0.25)"],
        "stopping": ["recall(target=0.8)"],
        "initial": "stratified",
        "initial_size": 2,
        "batch_size": 20,
    }


def test_the_figures_are_those_of_the_order_that_was_read(suite, tmp_path):
    results = alkit.bench.run(suite, out=tmp_path / "out")
    assert not results.failures
    for strategy in suite["strategies"]:
        [cell] = (tmp_path / "out" / "cells").glob(f"*-{strategy}-*")
        lines = map(json.loads, cell.read_text().splitlines())
        found = np.cumsum([row < RELEVANT for line in lines for row in line.get("picks", [])])
        first, *_, last = (row for row in results.rows if row["strategy"] == strategy)
        best = RELEVANT * (SIZE - (RELEVANT - 1) / 2)
        assert (first["found"], first["loss"], last["labels"]) == (1 / RELEVANT, None, SIZE)
        assert last["loss"] == pytest.approx((best - found.sum()) / RELEVANT / (SIZE - RELEVANT))
        assert last["wss"] == pytest.approx(0.95 - (np.argmax(found >= 19) + 1) / SIZE)
        assert last["recall_at"] == found[29] / RELEVANT
    report = (tmp_path / "out" / "report.md").read_text()
    [stop] = [line for line in report.splitlines() if "0.8" in line and "| relevance" in line][-1:]
    assert "1 of 1" in stop
    assert int(stop.split("|")[4]) < SIZE


def test_a_metric_of_the_classifier_is_refused(suite, tmp_path):
    with pytest.raises(alkit.AlkitError, match=r'"f1" needs test texts.*"loss"'):
        alkit.bench.run(suite | {"metrics": ["f1"]}, out=tmp_path / "out")


def test_a_split_follows_the_suites_task(suite):
    data = alkit.make("dataset", "file", path=suite["datasets"][0], task="screening").load()
    part = split(data, load_suite(suite), 0)
    assert (part.task.name, len(part.pool), part.test) == ("screening", SIZE, [])


def test_a_whole_runs_score_decides_if_it_is_first_and_only_once_every_cell_has_it(
    suite, tmp_path, no_figures
):
    suite |= {"metrics": ["loss", "found", "wss"], "seeds": [0, 1], "batch_size": 59}
    out = tmp_path / "out"
    short = alkit.bench.run(suite | {"rounds": 1}, out=out)
    lacking = sum(row["loss"] is None for row in short.rows if row["round"] == 1)
    why = f"loss is not known in {lacking} of 4 cells. Run the suite with rounds = 2 or more"
    assert short.summary.startswith(f"This run cannot tell which is best: {why}")
    page = (out / "report.md").read_text()
    assert (page.count(why), "| random | known in 0 of 2 |" in page) == (2, True)
    assert "Overview" not in page

    whole = alkit.bench.run(suite | {"rounds": 2}, out=out)
    page = (out / "report.md").read_text()
    for column in ("wss", "loss"):
        random, relevance = np.reshape(
            [row[column] for row in whole.rows if row["round"] == 2], (2, 2)
        ).T
        low, high = stats.ttest_rel(relevance, random).confidence_interval()
        pair = f"| {np.mean(relevance - random):+.3f} | {low:+.3f} to {high:+.3f} |"
        assert pair in page.partition(f"### Paired tests on {column}")[2].partition("###")[0]
        assert f"Learning curves: {column}" not in page
    assert f"relevance leads random by {np.mean(random - relevance):.3f} in loss" in whole.summary


def test_batch_sizes_are_compared_by_a_whole_runs_score(suite, tmp_path, no_figures):
    suite |= {"metrics": ["loss"], "strategies": ["relevance"], "batch_size": [60, 118]}
    rows = alkit.bench.run(suite, out=tmp_path / "out").rows
    small, large = (row["loss"] for row in rows if row["labels"] == SIZE)
    page = (tmp_path / "out" / "report.md").read_text()
    assert f"| exact | 118 | {large - small:+.3f} |" in page
    assert "Given up" not in page
