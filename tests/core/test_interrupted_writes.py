"""Kills and full disks, in child processes."""

import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import alkit
from alkit._io import write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="forks, and limits file sizes")

TEXTS = ["hot soup", "big box", "lost key"]

# Each save is cut short before its nth operation on a file, for every n. The same is then done to
# a second save over what is left. Each save gives the texts other classes, in another order.
CUT_SHORT = """
import itertools, json, os, shutil, signal, sys
from pathlib import Path
import alkit, filelock

how, texts = sys.argv[1], sys.argv[2:]
labels = {"old": ["a", "b", "c"], "new": ["f", "d", "e"], "last": ["h", "i", "g"]}
models = {name: alkit.Classifier(model="tfidf").fit(texts, y) for name, y in labels.items()}
for model in models.values():
    model.model_.weighting = type(model.model_.weighting)(model.model_.weighting.idf.astype("u1"))
EVENTS = {"open", "os.mkdir", "os.rename", "os.remove", "os.rmdir"}

def save(name, folder, step):
    if pid := os.fork():
        return os.waitpid(pid, 0)[1] == 0
    seen = itertools.count()
    def cut(event, args):
        if event in EVENTS and next(seen) == step:
            if how == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise OSError(5, "Input/output error")
    sys.addaudithook(cut)
    try:
        models[name].save(folder)
    except alkit.AlkitError:
        pass
    os._exit(next(seen) > step)

def loaded(folder):
    predicted = list(alkit.Classifier.load(folder).predict(texts))
    return next(name for name, y in labels.items() if y == predicted)

def every_step(start, name):
    for step in itertools.count():
        place = Path(shutil.copytree(start, f"{start}-{step}"))
        whole = save(name, place / "m", step)
        yield place
        if whole:
            return

models["old"].save("start/m")
first, second, left = [], [], set()
for place in every_step("start", "new"):
    first.append(loaded(place / "m"))
    if (place / "m/model.incoming").exists() and not (place / "m/model").exists():
        second += [loaded(again / "m") for again in every_step(place, "last")]
    models["last"].save(place / "m")
    assert loaded(place / "m") == "last"
    left |= {str(path.relative_to(place)) for path in place.rglob("*")}
print(json.dumps([first, second, sorted(left)]))
"""

WRITER = """
import sys, alkit
from alkit._io import write
from alkit._project.store.file import created

def rows():
    yield {"text": "first"}
    print(flush=True)
    sys.stdin.readline()

if sys.argv[1].endswith(".alkit"):
    with created(sys.argv[1]) as store, store.write() as db:
        db.execute("CREATE TABLE unfinished (x)")
        list(rows())
else:
    write(sys.argv[1], rows())
"""

FULL_DISK = """
import gc, os, random, resource, sys
import alkit
from alkit._io import write, write_batch

name = sys.argv[1]
texts = [random.Random(n).randbytes(40).hex() for n in range(int(sys.argv[2]))]
def export():
    if name.startswith("batch"):
        write_batch(name, [(n, text, None) for n, text in enumerate(texts)], ["a", "b"])
    else:
        write(name, [{"text": text} for text in texts])

export()
size = os.path.getsize(name)
open(name, "w").close()
for limit in range(0, size - 20, size // 25):
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
    try:
        export()
    except alkit.AlkitError as error:
        print(error)
    gc.collect(1)
"""


def python(script, *arguments, cwd):
    command = [sys.executable, "-B", "-c", script, *arguments]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("how", ["kill", "fail"])
def test_a_save_cut_short_at_any_step_leaves_the_old_model_or_the_new(tmp_path, how):
    first, second, left = json.loads(python(CUT_SHORT, how, *TEXTS, cwd=tmp_path))
    assert set(first) == {"old", "new"}
    assert set(second) == {"new", "last"}
    assert left == ["m", "m/classifier.json", "m/labeled.npz", "m/model", "m/model/linear.npz"]
    shutil.rmtree(tmp_path)


def test_saves_to_one_folder_take_turns(tmp_path):
    every = [["a", "b", "c"], ["f", "d", "e"], ["h", "i", "g"]]
    models = [alkit.Classifier(model="tfidf").fit(TEXTS, labels) for labels in every]
    models[0].save(tmp_path / "m")
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda model: model.save(tmp_path / "m"), models * 3))
    assert list(alkit.Classifier.load(tmp_path / "m").predict(TEXTS)) in every
    assert names(tmp_path) == ["m"]


@pytest.mark.parametrize("name", ["out.csv", "new.alkit"])
def test_the_next_run_removes_a_killed_writers_draft_and_spares_a_running_one(tmp_path, name):
    def start(name):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        child = subprocess.Popen([sys.executable, "-c", WRITER, name], cwd=tmp_path, **pipes)
        child.stdout.readline()
        return child

    with start(name) as running:
        live = names(tmp_path)
        with start(f"killed-{name}") as killed:
            killed.send_signal(signal.SIGKILL)
        assert len(names(tmp_path)) == 2 * len(live) > 0
        write(tmp_path / "z.csv", [{"text": "a"}])
        assert names(tmp_path) == [*live, "z.csv"]
        running.communicate(b"\n")
    assert names(tmp_path) == [name, "z.csv"]


def test_a_draft_with_no_lock_goes_only_when_it_is_old(tmp_path):
    old, recent, other = (f".alkit-{part}.tmp" for part in ("0" * 16, "1" * 16, "mine"))
    for name in (old, recent, other):
        (tmp_path / name).touch()
    for name in (old, other):
        os.utime(tmp_path / name, (0, 0))
    write(tmp_path / "z.csv", [{"text": "a"}])
    assert names(tmp_path) == [recent, other, "z.csv"]


@pytest.mark.parametrize(
    ("name", "rows"),
    [("batch.xlsx", 3), ("batch.xlsx", 300)]
    + [(f"out.{end}", 300) for end in ("xlsx", "csv", "csv.gz", "json", "jsonl", "parquet")],
)
def test_a_full_disk_gives_a_message_alone(tmp_path, name, rows):
    messages = python(FULL_DISK, name, str(rows), cwd=tmp_path).splitlines()
    assert len(messages) >= 25
    assert all(line.startswith(f"Cannot write {name}: ") for line in messages)
    assert all("Free some disk space" in line for line in messages)
    assert [(path.name, path.stat().st_size) for path in tmp_path.iterdir()] == [(name, 0)]
