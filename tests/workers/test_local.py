import operator
import os
import sys
import warnings
from concurrent.futures import Future
from functools import partial
from pathlib import Path

import pytest

import alkit
from alkit._workers import Inline, WorkerDiedError, open_workers
from alkit_plugins._vectors.frozen import FrozenEncoder

FUSION = "fusion(encoder='encoder')"


@pytest.fixture
def encoded(monkeypatch):
    """The texts that this process encodes, a list for each job."""
    seen, compute = [], FrozenEncoder.compute
    monkeypatch.setattr(FrozenEncoder, "compute", lambda *a: seen.append(a[1]) or compute(*a))
    monkeypatch.setattr("alkit._workers.encoding._TEXTS_AT_ONCE", 12)
    return seen


def test_processes_predict_what_one_does(driver):
    driver.save("tfidf")
    driver.run("alkit predict saved new.jsonl --out serial.csv")
    driver.run("alkit predict saved new.jsonl --out spread.csv --workers 2")
    assert Path("spread.csv").read_bytes() == Path("serial.csv").read_bytes()


def test_encoding_takes_labelled_texts_and_then_the_first_candidates(driver, encoded):
    driver.project(FUSION)
    driver.run("alkit encode p.alkit")
    scored = []

    class Watch:
        def query(self, pool, n):
            scored.extend(pool.texts)
            return range(n)

    learner = alkit.Learner(driver.texts[:120], model="tfidf", strategy=Watch())
    learner.teach(range(12), ["a", "b"] * 6)
    learner.query(1)
    needed = driver.texts[:12] + scored
    assert list(map(set, encoded)) == [set(needed[at : at + 12]) for at in range(0, 120, 12)]


def test_an_interrupted_encoding_resumes_and_leaves_a_round_nothing(driver, encoded, monkeypatch):
    driver.project(FUSION)
    long_text = " ".join(driver.texts[200:300])  # It is encoded by sentence.
    with alkit.Project("p.alkit") as project:
        project.add([long_text])
    compute = FrozenEncoder.compute

    def interrupted(encoder, texts, precision):
        if len(encoded) == 3:
            raise KeyboardInterrupt
        return compute(encoder, texts, precision)

    with monkeypatch.context() as patch:
        patch.setattr(FrozenEncoder, "compute", interrupted)
        assert "same command" in driver.run("alkit encode p.alkit", fails=True).stderr
    driver.run("alkit encode p.alkit")
    every = [text for job in encoded for text in job]
    assert len(every) == len(set(every)) > 121
    encoded.clear()
    driver.run("alkit predict p.alkit --out out.csv")
    assert encoded == [["food", "keys", "mail"]]  # The class names, and no text.


def test_encoding_stops_if_vectors_cannot_be_kept(driver):
    driver.project(FUSION)
    Path("cache").write_text("a file")
    assert "cannot keep vectors" in driver.run("alkit encode p.alkit", fails=True).stderr


def test_a_model_without_an_encoder_has_nothing_to_encode(driver):
    driver.project("tfidf")
    assert "Nothing to encode" in driver.run("alkit encode p.alkit").stdout


def test_a_stream_is_read_only_a_few_shards_ahead():
    class Slow(Inline):
        """A call ends only when it is waited for."""

        slots = 2

        def submit(self, shard):
            future = Future()
            future.finish = partial(future.set_result, self._function(shard))
            return future

        def finished(self, futures):
            futures[0].finish()

    source = iter(range(100))
    results = Slow().in_order(str, ((number, number) for number in source))
    assert [next(results) for _ in range(3)] == [(0, "0"), (1, "1"), (2, "2")]
    assert next(source) == 8


def test_processes_share_the_cores_and_keep_a_lower_limit(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 9)
    monkeypatch.setenv("OMP_NUM_THREADS", "9")
    monkeypatch.setenv("MKL_NUM_THREADS", "1")
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    work = [(name, f"{name}_NUM_THREADS") for name in ("OMP", "MKL", "OPENBLAS")]
    with open_workers(2, None) as workers:
        assert dict(workers.in_order(os.getenv, work)) == {"OMP": "4", "MKL": "1", "OPENBLAS": "4"}


def test_a_workers_warning_error_and_death_reach_the_driver():
    with open_workers(2, None) as workers:
        workers.send(operator.call)
        with pytest.raises(WorkerDiedError, match="fewer workers"):
            workers.result(workers.submit(os._exit, 1))
        with pytest.warns(alkit.AlkitWarning, match="take care"):
            workers.result(workers.submit(warnings.warn, "take care", alkit.AlkitWarning))
        with pytest.raises(alkit.AlkitError, match="failed: ZeroDivisionError"):
            workers.result(workers.submit(divmod, 1, 0))


@pytest.mark.parametrize(
    "command",
    ["alkit encode p.alkit", "alkit predict p.alkit --out o.csv", "alkit-bench run demo --out o"],
)
@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--workers 1 --scheduler 127.0.0.1:1", "not both"),
        ("--scheduler ''", "looks like"),
        ("--scheduler 127.0.0.1:1", 'pip install ".[dask]"'),
    ],
)
def test_bad_flags_and_a_missing_dask_are_explained(driver, monkeypatch, command, flags, message):
    monkeypatch.setitem(sys.modules, "distributed", None)
    driver.project("tfidf")
    assert message in driver.run(f"{command} {flags}", fails=True).stderr
