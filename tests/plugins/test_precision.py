"""A precision reaches workers and jobs as a value, and the environment stays as it is."""

import os
import pickle

import numpy as np
import pytest

import alkit
from alkit._workers import calls
from alkit_plugins._vectors.frozen import FrozenEncoder


@pytest.mark.parametrize(("drivers", "expected"), [("bf16", "bf16"), ("", "fp32")])
def test_a_worker_takes_the_drivers_precision_and_else_its_own(monkeypatch, drivers, expected):
    monkeypatch.setenv("ALKIT_PRECISION", drivers)
    packed = calls.pack(alkit.chosen_hardware), calls.pack(os.getenv)
    monkeypatch.setenv("ALKIT_PRECISION", "fp32")  # From here on, this process plays the worker.
    assert calls.unpack(calls.run(packed[0], pickle.dumps(()))) == ("cpu", expected)
    assert calls.unpack(calls.run(packed[1], pickle.dumps(["ALKIT_PRECISION"]))) == "fp32"
    assert alkit.chosen_hardware().precision == "fp32"


def test_a_job_computes_at_the_precision_that_it_was_made_in(checkpoint, monkeypatch, tmp_path):
    monkeypatch.setenv("ALKIT_CACHE", str(tmp_path))
    encoder, texts = FrozenEncoder(checkpoint, (2,)), ["rice soup", "door key box"]
    monkeypatch.setenv("ALKIT_PRECISION", "bf16")
    [job], rough = encoder.jobs(texts), encoder.encode(texts)
    monkeypatch.setenv("ALKIT_PRECISION", "fp32")
    np.testing.assert_array_equal(job.run(), rough)
    assert not np.array_equal(encoder.encode(texts), rough)
