"""The manual's example package installs, passes its own tests and runs in a benchmark."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "docs" / "example-plugin"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy, since a build litters its folder."""
    return shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("example") / "project")


@pytest.fixture(scope="module")
def run(project):
    """Runs a command that sees the package, which is installed outside the environment."""
    site = project.with_name("site")

    def run(*command):
        environment = os.environ | {"PYTHONPATH": str(site)}
        done = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    # The build uses this environment's setuptools, and so needs no network.
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    run(sys.executable, "-m", "pip", "install", *offline, "--target", site, ".")
    return run


def test_its_own_tests_pass(run):
    report = run(sys.executable, "-m", "pytest", "-v")
    assert "test_strategy[soft_margin-ties] PASSED" in report
    assert "test_model[naive_bayes-unseen_classes] PASSED" in report


def test_alkit_bench_finds_it_by_entry_point(run, project):
    run(Path(sys.executable).with_name("alkit-bench"), "run", "suite.toml", "--out", "results")
    with (project / "results" / "rounds.csv").open(newline="") as file:
        ours = [
            row
            for row in csv.DictReader(file)
            if (row["model"], row["strategy"]) == ("naive_bayes", "soft_margin")
        ]
    assert [int(row["labels"]) for row in ours] == [20, 40, 60, 80] * 2
    assert float(ours[3]["f1"]) > float(ours[0]["f1"])
