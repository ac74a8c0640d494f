"""A frozen encoder in int8: near the plain one, kept apart from it, and never used unwanted."""

import os
import subprocess
import sys

import numpy as np
import pytest
import torch
from torch import nn

from alkit import AlkitError
from alkit_plugins._torch import checkpoints, hardware, int8
from alkit_plugins._torch.encoder import Encoder
from alkit_plugins._vectors.frozen import FrozenEncoder
from benchmarks.shared.laptop import AVX2
from tests.samples import corpus

pytestmark = pytest.mark.skipif(not hardware.has_onednn(), reason="int8 needs an x86 CPU")
TEXTS, _ = corpus(12)


def layer_and_rows(seed, width):
    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        return nn.Linear(width, 40).requires_grad_(False), torch.randn(9, width)


def error(rough, plain):
    return float(np.linalg.norm(rough - plain) / np.linalg.norm(plain))


def assert_sums_are_exact():
    """With the largest codes, a 16-bit sum of two products would overflow if it ever could."""
    layer, rows = layer_and_rows(0, 768)
    rounding = int8.Rounding(layer)
    rounded = rounding(rows)
    rounded.codes[0] = 255
    weights, steps = rounding.weights(layer)
    sums = (rounded.codes.long() - 128) @ weights.long().T
    expected = sums * steps * rounded.steps + layer.bias
    torch.testing.assert_close(int8.Linear(layer, rounding)(rounded), expected, atol=1e-4, rtol=0)


def test_the_sums_are_those_of_whole_numbers():
    assert_sums_are_exact()


@pytest.mark.skipif(not torch.backends.cpu.get_cpu_capability().startswith("AVX"), reason="no AVX2")
def test_on_avx2_no_sum_overflows_and_int8_is_the_default():
    code = (
        "from tests.plugins.test_int8 import *; assert_sums_are_exact(); "
        "assert hardware.frozen_precision(suits_int8=True) == 'int8'"
    )
    settings = os.environ | AVX2 | {"ALKIT_PRECISION": ""}
    subprocess.run([sys.executable, "-c", code], env=settings, check=True)


@pytest.mark.parametrize(("seed", "width"), list(enumerate([7, 24, 100, 384, 768])))
def test_a_layer_is_near_the_plain_one_whatever_rows_share_its_batch(seed, width):
    layer, rows = layer_and_rows(seed, width)
    rows[0], rows[1] = 0, 1000 * rows[1]
    rounding = int8.Rounding(layer, nn.LayerNorm(width))
    multiply = int8.Linear(layer, rounding)
    together = multiply(rounding(rows))
    for row, found in zip(rows, together, strict=True):
        assert error(found, layer(row)) < 0.03
        assert error(multiply(rounding(row[None]))[0], found) < 0.002


def test_a_column_that_dwarfs_the_rest_does_not_drown_them():
    (layer, rows), norm = layer_and_rows(0, 128), nn.LayerNorm(128).requires_grad_(False)
    norm.weight[5], layer.weight[:, 5] = 100, layer.weight[:, 5] / 100
    rounding = int8.Rounding(layer, norm)
    assert error(int8.Linear(layer, rounding)(rounding(norm(rows))), layer(norm(rows))) < 0.03


@pytest.mark.parametrize("family", ["distilbert", "bert", "roberta", "xlm-roberta", "mpnet"])
def test_vectors_are_near_those_in_fp32_and_cached_apart(make_checkpoint, monkeypatch, family):
    encoder = FrozenEncoder(make_checkpoint(family), (1, 2))
    plain = encoder.encode(TEXTS)
    monkeypatch.setenv("ALKIT_PRECISION", "int8")
    [job], rough = encoder.jobs(TEXTS), encoder.encode(TEXTS)
    assert 0 < error(rough.astype(float), plain.astype(float)) < 0.05
    monkeypatch.setenv("ALKIT_PRECISION", "fp32")
    np.testing.assert_array_equal(encoder.encode(TEXTS), plain)
    assert job.precision == "int8"


@torch.no_grad()
def test_an_encoder_that_rounding_spoils_stays_in_fp32(checkpoint, monkeypatch):
    monkeypatch.setattr(int8, "_LEVELS", 1)
    encoder = Encoder(checkpoints.load_model(checkpoint))
    batch = encoder.pack([[0, 9, 8, 7, 30, 2], [0, 11, 2]])
    torch.testing.assert_close(encoder.prepacked("int8").summary(*batch), encoder.summary(*batch))


@pytest.mark.parametrize(
    ("asked", "has_bf16", "measured", "own_pooling", "expected"),
    [
        ("", False, True, True, "int8"),
        ("", True, True, True, "bf16"),
        ("", False, False, True, "fp32"),
        ("", False, True, False, "fp32"),  # As the first release's models and projects read it.
        ("fp32", False, True, True, "fp32"),
        ("bf16", False, True, True, "bf16"),
        ("INT8", True, False, False, "int8"),
    ],
)
def test_which_precision_an_encoder_gets(
    monkeypatch, asked, has_bf16, measured, own_pooling, expected
):
    monkeypatch.setenv("ALKIT_PRECISION", asked)
    monkeypatch.setattr(hardware, "_cpu_has_bf16", lambda: has_bf16)
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "AVX2")
    name = "sentence-transformers/all-mpnet-base-v2@abc" if measured else "some/other"
    assert FrozenEncoder(name, (1,), True, own_pooling).precision() == expected
    assert hardware.precision() == expected.replace("int8", "fp32")


def test_without_onednn_int8_means_fp32_and_an_unknown_name_is_refused(monkeypatch):
    monkeypatch.setenv("ALKIT_PRECISION", "int8")
    monkeypatch.setattr("platform.machine", lambda: "arm64")
    assert hardware.frozen_precision(suits_int8=True) == "fp32"
    monkeypatch.setenv("ALKIT_PRECISION", "int4")
    with pytest.raises(AlkitError, match="fp32, bf16 or int8"):
        hardware.precision()
