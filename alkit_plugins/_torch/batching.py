"""Batches of sequences without padding."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from alkit import AlkitError
from alkit_plugins._numeric.arrays import Array
from alkit_plugins._torch import hardware

_T = TypeVar("_T")
_CPU_TOKENS = 2048  # Enough for full speed, and few enough to stay in the cache.
_GPU_TOKENS = 16384


class TokenBudget:
    """The padded tokens in one batch. It halves whenever the device runs out of memory."""

    def __init__(self, scale: float = 1.0) -> None:
        self.tokens = int(scale * (_CPU_TOKENS if hardware.device().type == "cpu" else _GPU_TOKENS))

    def run(self, attempt: Callable[[int], _T]) -> _T:
        """Call `attempt` with the budget until it fits. It must start afresh each time."""
        while True:
            try:
                return attempt(self.tokens)
            except RuntimeError as error:  # MPS has no class of its own for this.
                if "out of memory" not in str(error):
                    raise
            if self.tokens == 1:
                raise AlkitError(
                    f"{hardware.device()} has too little free memory for even one text. "
                    "Close other programs that use it, or set ALKIT_DEVICE=cpu."
                )
            self.tokens //= 2

    def map(
        self, lengths: Sequence[int], compute: Callable[[Array], _T]
    ) -> Iterator[tuple[Array, _T]]:
        """Batches of positions as `by_length` makes them, each with what `compute` gives for it."""
        waiting = _longest_first(lengths)

        def attempt(tokens: int) -> tuple[Array, _T]:
            batch = waiting[: _batch_size(tokens, lengths[waiting[0]])]
            return batch, compute(batch)

        while len(waiting):
            batch, result = self.run(attempt)
            waiting = waiting[len(batch) :]
            yield batch, result


def by_length(lengths: Sequence[int], budget: int) -> Iterator[Array]:
    """Positions in batches of like length, longest first, of at most `budget` padded tokens."""
    waiting = _longest_first(lengths)
    while len(waiting):
        batch, waiting = np.split(waiting, [_batch_size(budget, lengths[waiting[0]])])
        yield batch


def _longest_first(lengths: Sequence[int]) -> Array:
    return np.argsort(-np.asarray(lengths, dtype=np.int64), kind="stable")


def _batch_size(budget: int, longest: int) -> int:
    return max(1, budget // max(1, longest))


class Layout:
    """Where each sequence lies in a packed tensor, which has one row per token and no padding.

    Linear layers, which do nearly all of the work, run on packed rows. Only attention and pooling
    need the padded form.
    """

    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        self.count, self.longest, self.rows = len(lengths), max(lengths), sum(lengths)
        self.ragged = self.rows < self.count * self.longest
        self.lengths = torch.tensor(lengths, device=device)
        self.mask = torch.arange(self.longest, device=device) < self.lengths[:, None]
        used = self.mask.flatten()
        self._slots, self._gaps = used.nonzero().squeeze(1), (~used).nonzero().squeeze(1)
        self._sources = (used.cumsum(0) - 1).clamp_(min=0)
        self.positions = self._slots % self.longest
        self.firsts = self.lengths.cumsum(0) - self.lengths

    def pad(self, packed: Tensor) -> Tensor:
        """(rows, ...) to (sequences, longest, ...), filled with zeros."""
        if self.ragged:
            packed = packed.index_select(0, self._sources).index_fill_(0, self._gaps, 0)
        return packed.reshape(self.count, self.longest, *packed.shape[1:])

    def pack(self, padded: Tensor) -> Tensor:
        rows = padded.flatten(0, 1)
        return rows.index_select(0, self._slots) if self.ragged else rows

    def mean(self, packed: Tensor) -> Tensor:
        return self.pad(packed).sum(1) / self.lengths[:, None]
