"""A real scheduler and two workers on loopback. Each has its own folder and cache."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import pytest

import alkit
from alkit._plugins import files as plugin_files
from alkit._workers import cluster as cluster_module
from alkit._workers import open_workers
from alkit_plugins._vectors.frozen import FrozenEncoder

distributed = pytest.importorskip("distributed")

FUSION = "fusion(encoder='encoder')"
NO_ALKIT = "raise ModuleNotFoundError('No module named alkit')"
PLUGIN = """
import os, pathlib, alkit
from alkit_plugins.models.linear.tfidf import Tfidf

def die_once():
    if "IS_WORKER" in os.environ:
        try:
            os.remove({fuse!r})
        except FileNotFoundError:
            return
        os.kill(os.getpid(), 9)

@alkit.register("strategy", "longest")
class Longest:
    def query(self, pool, n):
        if len(pool.labeled.texts) > 6:
            die_once()
        return pool.top([{sign}len(text) for text in pool.texts], n)

@alkit.register("model", "mine")
class Mine(Tfidf):
    def load(self, folder):
        with open("loads", "a") as log:
            log.write("x")
        super().load(folder)

    def probabilities(self, texts):
        if any(text.endswith(" 600x.") for text in texts):
            die_once()
        return super().probabilities(texts)
"""


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Cluster:
    def __init__(self, root, checkpoint, stack):
        self.root, self.checkpoint, self.stack = root, checkpoint, stack
        self.workers, self.started = {}, 0
        # The scheduler has no need of alkit.
        self.scheduler, folder = self._start(
            "scheduler --port 0 --scheduler-file address.json", NO_ALKIT
        )
        file = folder / "address.json"
        eventually(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.flag = f"--scheduler {self.address}"
        self.client = stack.enter_context(distributed.Client(self.address, set_as_default=False))

    def _start(self, words, alkit_source=None):
        self.started += 1
        folder = self.root / str(self.started)
        shutil.copytree(self.checkpoint, folder / "encoder", copy_function=shutil.copy)
        env = {name: value for name, value in os.environ.items() if "ALKIT" not in name}
        env |= {"ALKIT_CACHE": str(folder / "cache"), "ALKIT_PRECISION": "bf16"}
        env |= {"ALKIT_DEVICE": "cpu", "OMP_NUM_THREADS": "1", "IS_WORKER": "1"}
        env["DASK_TEMPORARY_DIRECTORY"] = str(folder)
        if alkit_source:
            (folder / "alkit.py").write_text(alkit_source)  # It hides the installed package.
        words += " --host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
        with (folder / "log").open("w") as log:
            command = [sys.executable, "-m", "dask", *words.split()]
            process = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        return process, folder

    def scale(self, count, alkit_source=None):
        self.workers = {p: folder for p, folder in self.workers.items() if p.poll() is None}
        while len(self.workers) > count:
            self.workers.popitem()[0].kill()
        while len(self.workers) < count:
            words = f"worker {self.address} --nthreads 1 --no-nanny"
            self.workers.update([self._start(words, alkit_source)])
        pids = {process.pid for process in self.workers}
        eventually(lambda: set(self.client.run(os.getpid, on_error="ignore").values()) == pids)

    @contextmanager
    def odd_worker(self, alkit_source):
        self.scale(3, alkit_source)
        try:
            yield
        finally:
            self.scale(2)


@pytest.fixture(scope="module")
def whole_cluster(tmp_path_factory, checkpoint):
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), checkpoint, stack)


@pytest.fixture
def cluster(whole_cluster):
    whole_cluster.scale(2)
    return whole_cluster


def write_plugin(name="mine.py", sign="+"):
    """Once the file that it returns exists, one worker will be killed in the middle of a call."""
    fuse = Path("fuse").resolve()
    Path(name).write_text(PLUGIN.format(fuse=str(fuse), sign=sign))
    return fuse


def test_predictions_equal_the_serial_runs_in_order(cluster, driver):
    driver.project(FUSION)
    for name, flag in [("serial", ""), ("spread", cluster.flag)]:
        driver.run(f"alkit predict p.alkit new.jsonl --out {name}.jsonl {flag}")
    serial, spread = driver.lines("serial.jsonl"), driver.lines("spread.jsonl")
    assert [row["row"] for row in spread] == list(range(901))
    assert spread == [pytest.approx(row, abs=2e-3) for row in serial]


def test_vectors_come_back_in_the_drivers_precision(cluster, driver, monkeypatch):
    # The driver comes to fp32 by itself, and the workers to bf16.
    monkeypatch.delenv("ALKIT_PRECISION")
    monkeypatch.setattr("alkit_plugins._torch.hardware.precision", lambda: "fp32")
    monkeypatch.setattr("alkit._workers.encoding._TEXTS_AT_ONCE", 20)
    driver.project(FUSION)
    texts, model = driver.texts[:120], alkit.make("model", FUSION)
    with monkeypatch.context() as patch:
        patch.setenv("ALKIT_CACHE", "another")
        expected = model.features(texts)
    monkeypatch.delattr(FrozenEncoder, "compute")  # From here on, the driver cannot encode.
    assert "Encoded 120 " in driver.run(f"alkit encode p.alkit {cluster.flag}").stdout
    np.testing.assert_allclose(model.features(texts), expected, atol=5e-4)
    assert "Encoded 0 " in driver.run(f"alkit encode p.alkit {cluster.flag}").stdout


def test_vectors_from_other_weights_are_refused(cluster, driver, make_checkpoint):
    shutil.copytree(make_checkpoint("roberta"), "encoder", dirs_exist_ok=True)
    driver.project(FUSION)
    said = driver.run(f"alkit encode p.alkit {cluster.flag}", fails=True).stderr
    assert 'its copy of the encoder "encoder" differs' in said
    assert "Encoded 120 " in driver.run("alkit encode p.alkit").stdout


def test_cells_equal_the_serial_runs(cluster, driver):
    driver.suite(models=["tfidf", FUSION])
    alkit.bench.run("suite.toml", out="serial")
    assert not alkit.bench.run("suite.toml", out="spread", scheduler=cluster.address).failures
    assert len(driver.rounds("spread")) == 4
    assert driver.rounds("spread") == driver.rounds("serial")


def test_each_run_gets_its_own_plugins_and_not_an_earlier_runs(cluster, driver):
    driver.suite(strategies=["longest"])
    for name, sign in [("first", "+"), ("second", "-")]:
        write_plugin(f"{name}.py", sign)
        plugin_files.load_only({})  # As in a new process.
        for out, flag in [("serial", ""), ("spread", cluster.flag)]:
            driver.run(f"alkit-bench run suite.toml --out {out} --plugin {name}.py {flag}")
    assert len(driver.rounds("spread")) == 4
    assert driver.rounds("spread") == driver.rounds("serial")


def test_a_killed_worker_loses_no_round(cluster, driver):
    fuse = write_plugin()
    fuse.touch()
    driver.suite(strategies=["longest"])
    for out, flag in [("serial", ""), ("spread", cluster.flag)]:
        driver.run(f"alkit-bench run suite.toml --out {out} --plugin mine.py {flag}")
    assert sum(process.poll() is None for process in cluster.workers) == 1
    assert driver.rounds("spread") == driver.rounds("serial")


def test_a_killed_worker_loses_no_prediction_and_a_model_loads_once(cluster, driver, monkeypatch):
    monkeypatch.setattr("alkit._frontends.cli.predict._ROWS_AT_ONCE", 800)
    write_plugin().touch()
    plugin_files.load_file("mine.py")
    driver.save("mine")
    for name, flag in [("serial", ""), ("spread", cluster.flag)]:
        driver.run(f"alkit predict saved new.jsonl --out {name}.jsonl --plugin mine.py {flag}")
    assert sum(process.poll() is None for process in cluster.workers) == 1
    assert driver.lines("spread.jsonl") == driver.lines("serial.jsonl")
    assert [(folder / "loads").read_text() for folder in cluster.workers.values()] == ["x", "x"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [(NO_ALKIT, "cannot import alkit"), ("__version__ = '0.0.1'", "has alkit 0.0.1")],
)
def test_a_worker_needs_this_alkit_even_if_it_joins_late(cluster, driver, source, cause):
    driver.suite()
    with open_workers(None, cluster.address) as early, cluster.odd_worker(source):
        said = driver.run(f"alkit-bench run suite.toml --out out {cluster.flag}", fails=True).stderr
        with pytest.raises(alkit.AlkitError, match=cause):
            list(early.in_order(time.sleep, [(None, 0.2)] * 100))
    assert cause in said
    assert 'pip install ".[dask]"' in said
    assert not Path("out").exists()


@pytest.mark.parametrize("listens", [False, True])
def test_an_unreachable_scheduler_is_explained(driver, monkeypatch, listens):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.3)
    driver.save("tfidf")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        if listens:
            unused.listen()  # It never answers.
        port = unused.getsockname()[1]
        for address in (f"127.0.0.1:{port}", f"pigeon://127.0.0.1:{port}"):
            line = f"alkit predict saved new.jsonl --out out.csv --scheduler {address}"
            assert "cannot reach a Dask scheduler" in driver.run(line, fails=True).stderr
    assert not Path("out.csv").exists()


def test_a_malformed_address_leaves_no_traceback_at_exit(driver):
    command = [sys.executable, "-c", "from alkit._frontends.cli.bench import main; main()"]
    words = ["run", "demo", "--out", "out", "--scheduler", "127.0.0.1:port"]
    ended = subprocess.run([*command, *words], capture_output=True, text=True)
    [line] = ended.stderr.splitlines()
    assert "cannot reach a Dask scheduler" in line
    assert ended.returncode == 1


# This ends the cluster, and so comes last.
def test_losing_every_worker_and_then_the_scheduler_is_explained(cluster, driver, monkeypatch):
    monkeypatch.setattr(cluster_module, "START_SECONDS", 0)
    monkeypatch.setattr(cluster_module, "RETURN_SECONDS", 0)
    driver.project(FUSION)
    with open_workers(None, cluster.address) as workers:
        cluster.scale(0)
        said = driver.run(f"alkit encode p.alkit {cluster.flag}", fails=True).stderr
        assert f"`dask worker {cluster.address}`" in said
        workers.send(abs)
        waiting = workers.submit(-1)
        with pytest.raises(alkit.AlkitError, match="no workers"):
            workers.finished([waiting])
        cluster.client.close()
        cluster.scheduler.kill()
        with pytest.raises(alkit.AlkitError, match="lost the scheduler"):
            workers.result(*workers.finished([waiting]))
        with pytest.raises(alkit.AlkitError, match="lost the scheduler"):
            workers.submit(-1)
