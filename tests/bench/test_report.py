import csv
import re
import shutil
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import alkit
from alkit._reports.document import Table
from alkit.bench import _quality_tables, _statistics
from alkit.bench._results import Arm, Comparison


def test_the_report_is_self_contained_whole_and_keeps_names_as_text(suite, tmp_path):
    name = tmp_path / "<img src=x> $a_$ |.jsonl"
    shutil.copy(suite["datasets"][0], name)
    suite |= {"datasets": [name], "seeds": [0, 1], "full_data": True, "title": "<script>"}
    suite["metrics"] = ["f1", "diversity", "representativeness", "label_entropy"]
    page = alkit.bench.run(suite, out=tmp_path / "out").report.read_text()
    markdown = (tmp_path / "out" / "report.md").read_text()
    for part in (
        "Learning curves",
        "Holm",
        "Table 2",
        "∩Q",
        "Wilcoxon",
        "Table 4",
        "Labels needed",
    ):
        assert part in page
        assert part in markdown
    assert re.findall(r'(?:src|href)="(.{5})', page) == ["data:"] * 2
    figures = [tmp_path / "out" / link for link in re.findall(r"\]\((figures/.*)\)", markdown)]
    assert [b"<svg" in file.read_bytes() for file in figures] == [True, True]
    assert [file.with_suffix(".pdf").read_bytes()[:4] for file in figures] == [b"%PDF"] * 2
    assert not re.search("<script|<img src=x", page + markdown)

    with (tmp_path / "out" / "rounds.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    fixed = ["dataset", "model", "strategy", "seed", "round", "labels", "f1", "diversity"]
    assert list(rows[0])[:8] == fixed
    finals = [float(r["f1"]) for r in rows if (r["strategy"], r["round"]) == ("entropy", "2")]
    assert f"{np.mean(finals):.3f} ± {np.std(finals, ddof=1):.3f}" in page


def comparison_of(**curves):
    def arm(name, runs):
        lines = [
            [{"labels": 10 * (i + 1), "scores": {"f1": f1}} for i, f1 in enumerate(run)]
            for run in runs
        ]
        return Arm("model", name, name, dict(enumerate(lines)))

    full = {"model": arm("all", curves.pop("full"))}
    return Comparison("data", {"pool": 200}, [arm(*pair) for pair in curves.items()], full)


def test_tables_hold_values_worked_out_by_hand(no_figures):
    comparison = comparison_of(
        slow=[[0.4, 0.5, 0.6], [0.4, 0.5, 0.8]],
        quick=[[0.2, 0.9, 0.9], [0.4, 0.9, 0.9]],
        full=[[0.8], [0.9]],
    )
    blocks = _quality_tables.sections(comparison)
    scores, paired, needed = [block.rows for block in blocks if isinstance(block, Table)]
    assert scores[0] == [
        "slow",
        *("0.400 ± 0.000 (1)", "0.500 ± 0.000 (2)", "0.700 ± 0.141 (2)"),
        *("1.67", "0.525"),
    ]
    assert paired == [["quick", "slow", "2", "+0.225", "+0.225 to +0.225", "0.5000", "0.5000"]]
    assert needed == [["slow", "0.850", "not within 30", ""], ["quick", "0.850", "20", "90%"]]


@given(st.lists(st.integers(1, 999), min_size=2, max_size=7, unique=True), st.integers(0, 99))
def test_the_signed_rank_p_matches_counting_every_sign_pattern(sizes, seed):
    signs, ranks = np.random.default_rng(seed).choice([-1, 1], len(sizes)), stats.rankdata(sizes)
    sums = np.abs(np.array(list(product([-1, 1], repeat=len(sizes)))) @ ranks)
    expected = np.mean(sums >= abs(signs @ ranks))
    assert _statistics.signed_rank_p(signs * sizes / 1000) == pytest.approx(expected)


def test_equal_runs_are_not_significant():
    assert _statistics.signed_rank_p(np.zeros(5)) == 1


def test_holm_steps_down_and_keeps_the_order():
    assert _statistics.holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_the_interval_matches_students_test():
    values = np.array([0.7, 0.74, 0.81, 0.69])
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    assert _statistics.half_interval(values) == pytest.approx((high - low) / 2)


def test_a_lower_is_better_metric_ranks_and_matches_as_its_mirror_does(suite, tmp_path, no_figures):
    @alkit.register("metric", "error")
    class Error:
        lower_is_better = True

        def measure(self, round):
            return np.mean(round.test.probabilities().argmax(axis=1) != round.test.y)

    def conclusions(metric):
        settings = suite | {"metrics": [metric], "full_data": True, "initial_size": 3, "rounds": 4}
        results = alkit.bench.run(settings, out=tmp_path)
        page = (tmp_path / "report.md").read_text()
        average_ranks = re.findall(r"\) +(\d\.\d\d) ", results.summary)
        assert average_ranks == re.findall(r"\) \| (\d\.\d\d) ", page) != []
        return average_ranks, re.findall(r"not within|\d+%(?= \|)", page)

    assert conclusions("error") == conclusions("accuracy")
