import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import alkit


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as db:
        db.execute(sql)


def foreign(path):
    path.unlink()
    run_sql(path, "CREATE TABLE other (a)")


def scrambled(path):
    data = path.read_bytes()
    path.write_bytes(data[:-8192] + b"\xff" * 8192)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text("text,label\n" * 50), "not an alkit project"),
        (lambda path: path.write_text(""), "not an alkit project"),
        (foreign, "not an alkit project"),
        (lambda path: run_sql(path, "PRAGMA user_version = 999"), "newer alkit"),
        (lambda path: path.write_bytes(path.read_bytes()[:10_000]), "damaged"),
        (scrambled, "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_left_untouched(project, spoil, message):
    project.close()
    spoil(path := project.path)
    before = path.read_bytes()
    with pytest.raises(alkit.AlkitError, match=message):
        alkit.Project(path, classes=["a", "b"])
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    "choices", [{"model": "tfdif"}, {"classes": ["a"]}, {"audit": 20}, {"stopping": "never"}]
)
def test_a_bad_choice_creates_nothing(tmp_path, choices):
    with pytest.raises(alkit.AlkitError):
        alkit.Project(tmp_path / "p.alkit", **{"model": "tfidf"} | choices)
    assert list(tmp_path.iterdir()) == []


def test_specs_are_stored_complete_and_the_seed_is_fixed(new_project):
    project = new_project(model="tfidf")
    assert project.status()["model"].startswith("tfidf(cost=")
    with pytest.raises(alkit.AlkitError, match="seed is 0"):
        alkit.Project(project.path, seed=1)


def test_a_full_disk_changes_nothing(project):
    project.label(1, "food")
    with project.store.read() as db:
        db.execute("PRAGMA max_page_count = 1")  # SQLite raises it to the present size.
    with pytest.raises(alkit.AlkitError, match="Free some disk space"):
        project.add([f"text {number} " * 50 for number in range(200)])
    assert (project.labels(), project.desk.status()["items"]) == ({1: "food"}, 300)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_label_survives_a_kill_and_labelling_loads_no_model_library(project):
    project.close()
    script = (
        "import alkit, os, sys\n"
        "project = alkit.Project(sys.argv[1])\n"
        "project.add(['a crate'])\n"
        "project.label(7, 'food')\n"
        "print(sorted({'torch', 'sklearn'} & set(sys.modules)), flush=True)\n"
        "os.kill(os.getpid(), 9)"
    )
    child = subprocess.run([sys.executable, "-c", script, project.path], capture_output=True)
    assert (child.returncode, child.stdout.strip()) == (-9, b"[]")
    with alkit.Project(project.path) as reopened:
        assert reopened.labels() == {7: "food"}


def test_a_version_1_file_still_opens(tmp_path):
    # Never make this file again: it stands for those that users already have.
    path = shutil.copy(Path(__file__).with_name("version1.alkit"), tmp_path)
    with alkit.Project(path) as project:
        assert project.classes == ["food", "post"]
        assert project.labels() == {1: "food", 2: "post", 3: "food", 4: "post"}
        assert project.status()["conflicts"] == 1
        assert {item.text for item in project.query(5, annotator="ann")} == {"a bowl of soup"}
