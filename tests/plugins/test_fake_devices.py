"""What alkit asks of a second card, of MPS and of faiss-gpu, with stand-ins for each."""

from contextlib import contextmanager, nullcontext
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist

from alkit_plugins._torch import checkpoints, hardware, operations
from alkit_plugins._vectors import neighbors


@pytest.fixture
def cards(monkeypatch):
    """Two cards, of which only the second has bf16."""
    state = SimpleNamespace(current=0, seeded=[])

    @contextmanager
    def use(device):
        before, state.current = state.current, device.index or 0
        yield
        state.current = before

    fakes = {
        "is_available": lambda: True,
        "device_count": lambda: 2,
        "device": use,
        "current_device": lambda: state.current,
        "get_device_properties": lambda card: SimpleNamespace(major=(7, 9)[card]),
        "manual_seed": lambda seed: state.seeded.append(state.current),
    }
    for name, fake in fakes.items():
        monkeypatch.setattr(torch.cuda, name, fake)
    monkeypatch.setenv("ALKIT_DEVICE", "cuda:1")
    monkeypatch.delenv("ALKIT_PRECISION")
    return state


@pytest.mark.parametrize(("card", "expected"), [(0, "fp32"), (1, "bf16")])
def test_precision_and_seeds_belong_to_the_card_in_use(cards, monkeypatch, card, expected):
    monkeypatch.setenv("ALKIT_DEVICE", f"cuda:{card}")
    monkeypatch.setattr(torch.random, "fork_rng", lambda *_, **__: nullcontext())
    assert hardware.precision() == expected
    hardware.autocast()  # Torch checks the current card too.
    with hardware.seeded(0):
        assert (cards.seeded, cards.current) == ([card], 0)


@pytest.mark.usefixtures("cards")
@pytest.mark.parametrize("failing", ["knn_gpu", "resources"])
def test_a_full_card_sends_the_search_to_the_cpu(monkeypatch, failing):
    failures = []

    def full(*_, **__):
        failures.append(failing)
        raise RuntimeError("cudaMalloc error out of memory")

    faiss = SimpleNamespace(get_num_gpus=lambda: 2, knn_gpu=full)
    monkeypatch.setattr(neighbors, "installed_faiss", lambda: faiss)
    monkeypatch.setattr(neighbors, "_gpu_resources", full if failing == "resources" else object)
    monkeypatch.setattr(neighbors, "_FAISS_LEAST_PAIRS", 0)
    queries, points = np.random.default_rng(0).standard_normal((2, 20, 4), np.float32)
    _, indices = neighbors.nearest(queries, points, 3)
    assert failures
    np.testing.assert_array_equal(indices, cdist(queries, points).argsort()[:, :3])


class OnMps(torch.Tensor):
    device = torch.device("mps")


@torch.no_grad()
def test_attention_dropout_on_mps_avoids_the_fused_kernel(monkeypatch):
    plain = torch.randn(3, 1, 2, 5, 4, generator=torch.Generator().manual_seed(0))
    expected = torch.nn.functional.scaled_dot_product_attention(*plain)
    monkeypatch.delattr(torch.nn.functional, "scaled_dot_product_attention")
    many = plain.expand(-1, 4000, -1, -1, -1).as_subclass(OnMps)
    with hardware.seeded(0):
        samples = operations.attention(*many, None, 0.2).as_subclass(torch.Tensor)
    assert samples.std(0).min() > 0
    torch.testing.assert_close(samples.mean(0), expected[0], atol=0.05, rtol=0)


@torch.no_grad()
def test_the_librarys_own_pass_avoids_it_too(make_checkpoint, monkeypatch):
    folder = make_checkpoint("electra")
    monkeypatch.setattr(hardware, "device", lambda: torch.device("mps"))
    monkeypatch.delattr(torch.nn.functional, "scaled_dot_product_attention")
    for model in (checkpoints.load_model(folder), checkpoints.blank_model(folder)):
        assert model.train()(torch.tensor([[5, 6, 7]]))[0].shape == (1, 3, 16)
