"""Suites for screening, on a model-written review."""

import csv
import json

import numpy as np
import pytest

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
