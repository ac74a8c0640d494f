import pytest
import torch

from alkit_plugins._torch import hardware
from alkit_plugins._torch.operations import attention, dropout


@pytest.mark.parametrize("rate", [0.01, 0.1, 0.5, 0.9])
def test_dropout_hides_its_share_independently_and_keeps_the_mean(rate):
    with hardware.seeded(0):
        first, second = (dropout(torch.ones(999, 333), rate) for _ in range(2))
    assert first.unique().tolist() == pytest.approx([0, 1 / (1 - rate)])
    assert (first == 0).float().mean() == pytest.approx(rate, abs=0.003)
    for one, other in [(first, second), (first[:, 1:], first[:, :-1])]:
        assert ((one == 0) & (other == 0)).float().mean() == pytest.approx(rate**2, abs=0.003)


def test_dropout_follows_the_seed_and_passes_gradients_through_what_it_keeps():
    values, outputs = torch.ones(7, 9, requires_grad=True), []
    for seed in (0, 1, 0):
        with hardware.seeded(seed):
            outputs.append(dropout(values, 0.5))
    assert outputs[0].equal(outputs[2])
    assert not outputs[0].equal(outputs[1])
    outputs[0].sum().backward()
    assert values.grad.equal(outputs[0])


@pytest.mark.parametrize(
    ("dtype", "rate", "tolerance"),
    [(torch.float32, 0, 1e-5), (torch.float32, 1e-9, 1e-5), (torch.bfloat16, 0, 0.05)],
)
def test_every_route_of_attention_matches_the_formula(dtype, rate, tolerance):
    parts = torch.randn(3, 2, 4, 6, 16, generator=torch.Generator().manual_seed(0))
    bias = torch.tensor([0, 0.5, -1, 0, -torch.inf, -torch.inf])
    queries, keys, values = parts.to(dtype).double()
    weights = (torch.einsum("bhsd,bhtd->bhst", queries, keys) / 4 + bias).exp()
    expected = weights / weights.sum(-1, keepdim=True) @ values
    found = attention(*parts.to(dtype), bias[None, None, None], rate)
    torch.testing.assert_close(found.double(), expected, atol=tolerance, rtol=0)
