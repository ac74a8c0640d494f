"""Linear layers that multiply 8-bit integers, for a frozen encoder on a CPU without bf16.

Rounding to 8 bits is coarse where a few numbers in a row dwarf the rest, as they do in a
transformer. Two changes of basis, which the weights undo, even the rows out first: each column
is scaled (SmoothQuant, Xiao et al., 2023), and columns are mixed by a Hadamard matrix (QuaRot,
Ashkboos et al., 2024). Each token has its own step, so no text affects another's.
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn

from alkit_plugins._torch.operations import prepacked

_MOST_MIXED = 64  # Mixing more columns at once costs more time than it gains accuracy.
_LEVELS, _ZERO = 127, 128
_TINY = 1e-20
_WHOLE = 2.0**23  # From here to twice this, float32 holds just the whole numbers.


class Rounded(NamedTuple):
    """Rows as `steps * (codes - 128)`."""

    codes: Tensor
    steps: Tensor


class Rounding:
    """Rounds rows to suit `reader`, though other layers can share them. `norm` made the rows."""

    def __init__(self, reader: nn.Linear, norm: nn.LayerNorm | None = None) -> None:
        self._size = math.gcd(reader.in_features, _MOST_MIXED)
        self._mixer = prepacked(_hadamard(self._size), None)
        self._scales: Tensor | None = None
        if norm is not None:
            of_inputs = norm.weight.detach().square() + norm.bias.detach().square()
            of_weights = reader.weight.detach().square().mean(0)
            self._scales = (_off_zero(of_weights) / _off_zero(of_inputs)) ** 0.25

    def __call__(self, rows: Tensor) -> Rounded:
        mixed = self._mixed(rows if self._scales is None else rows * self._scales)
        steps = _largest(mixed).div_(_LEVELS)
        # Quicker than a cast from floats: the sum's lowest byte is the rounded code.
        mixed.mul_(1 / steps).add_(_WHOLE + _ZERO)
        return Rounded(mixed.view(torch.int32).to(torch.uint8), steps)

    def weights(self, linear: nn.Linear) -> tuple[Tensor, Tensor]:
        """The layer's weights for rounded rows: integers, and a step for each output."""
        weight = linear.weight.detach()
        mixed = self._mixed(weight if self._scales is None else weight / self._scales)
        # AVX2 adds each two neighbouring products in 16 bits, which holds 255 * 128 and no more.
        pairs = mixed[:, :-1:2] + mixed[:, 1::2]
        steps = torch.maximum(_largest(mixed), _largest(pairs)).div_(_LEVELS)
        return mixed.div_(steps).round_().to(torch.int8), steps[:, 0]

    def _mixed(self, rows: Tensor) -> Tensor:
        return self._mixer(rows.reshape(-1, self._size)).view(rows.shape)


class Linear:
    """A linear layer for the rows that `rounding` gives."""

    def __init__(self, linear: nn.Linear, rounding: Rounding) -> None:
        weights, self._steps = rounding.weights(linear)
        self._packed = torch.ops.onednn.qlinear_prepack(weights, None)
        self._zeros = torch.zeros(len(weights), dtype=torch.int64)
        self._bias = linear.bias.detach().clone()

    def __call__(self, rows: Rounded) -> Tensor:
        weights = self._packed, self._steps, self._zeros
        sums = torch.ops.onednn.qlinear_pointwise(
            rows.codes, 1.0, _ZERO, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self._bias, sums, rows.steps, out=sums)


def _largest(rows: Tensor) -> Tensor:
    return torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=_TINY)


def _off_zero(squares: Tensor) -> Tensor:
    return squares + 0.1 * squares.mean() + _TINY


def _hadamard(size: int) -> Tensor:
    """With fixed signs that follow no pattern, or rows of one sign would pile into one column."""
    matrix = torch.ones(1, 1)
    while len(matrix) < size:
        matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), matrix)
    signs = [1.0 if pow(row + 1, 33, 67) == 1 else -1.0 for row in range(size)]  # Squares mod 67.
    return matrix * torch.tensor(signs) / math.sqrt(size)
