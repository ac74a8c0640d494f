"""Products, dropout and attention, by the quickest route on each device."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

_LEVELS = 2**16
_SHORT_ROW = 16


def prepacked(weight: Tensor, bias: Tensor | None) -> Callable[[Tensor], Tensor]:
    """A linear layer without gradients, in the weight's type, laid out once for oneDNN."""
    reorder = torch.ops.mkldnn._reorder_linear_weight  # noqa: SLF001 (no public name)
    multiply = torch.ops.mkldnn._linear_pointwise  # noqa: SLF001 (no public name)
    packed, dtype = reorder(weight, 1024), weight.dtype
    return lambda rows: multiply(rows.to(dtype), packed, bias, "none", [], "")


def dropout(values: Tensor, rate: float) -> Tensor:
    """Like the library's, and seeded by the same global generator."""
    if rate in (0, 1) or values.device.type != "cpu":
        return functional.dropout(values, rate)
    # On a CPU the library draws one number at a time, which takes seven times as long.
    generator = np.random.SFC64(int(torch.randint(2**62, ())))
    draws = generator.random_raw(values.numel() // 4 + 1).view(np.uint16)[: values.numel()]
    kept = torch.from_numpy((draws >= int(rate * _LEVELS)).view(np.uint8))
    return (values * kept.view(values.shape).to(values.dtype)).div_(1 - rate)


def attention(
    queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None, rate: float
) -> Tensor:
    """Scaled dot-product attention, with `bias` added to the scores and dropout at `rate`."""
    bias = None if bias is None else bias.to(queries.dtype)
    if _fused_serves(queries.device.type, queries.dtype, rate):
        return functional.scaled_dot_product_attention(queries, keys, values, bias, rate)
    scores = (queries @ keys.contiguous().mT).mul_(queries.shape[-1] ** -0.5)
    if bias is not None:
        scores = scores + bias
    return dropout(_softmax(scores), rate) @ values


def _fused_serves(device: str, dtype: torch.dtype, rate: float) -> bool:
    if device == "cpu":  # Its kernel has no dropout, and goes backward ten times slower in bf16.
        return rate == 0 and dtype != torch.bfloat16
    return rate == 0 or device != "mps"  # Without gradients, that kernel refuses dropout.


def _softmax(scores: Tensor) -> Tensor:
    """Rows too short to fill a vector register go four times as fast as columns."""
    if scores.shape[-1] >= _SHORT_ROW:
        return scores.softmax(-1)
    return scores.flatten(0, -2).T.contiguous().softmax(0).T.contiguous().view(scores.shape)
