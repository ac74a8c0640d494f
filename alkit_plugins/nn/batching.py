"""Batches of sequences without padding."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from alkit_plugins.nn.arrays import Array


def by_length(lengths: Sequence[int], budget: int) -> Iterator[Array]:
    """Positions in batches of like length, longest first, of at most `budget` padded tokens."""
    order = np.argsort(-np.asarray(lengths, dtype=np.int64), kind="stable")
    start = 0
    while start < len(order):
        size = max(1, budget // max(1, lengths[order[start]]))
        yield order[start : start + size]
        start += size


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
        self._slots = self.mask.flatten().nonzero().squeeze(1)
        self.positions = self._slots % self.longest
        self.firsts = self.lengths.cumsum(0) - self.lengths

    def pad(self, packed: Tensor) -> Tensor:
        """(rows, ...) to (sequences, longest, ...), filled with zeros."""
        if self.ragged:
            zeros = packed.new_zeros(self.count * self.longest, *packed.shape[1:])
            packed = zeros.index_copy_(0, self._slots, packed)
        return packed.reshape(self.count, self.longest, *packed.shape[1:])

    def pack(self, padded: Tensor) -> Tensor:
        rows = padded.flatten(0, 1)
        return rows.index_select(0, self._slots) if self.ragged else rows

    def mean(self, packed: Tensor) -> Tensor:
        return self.pad(packed).sum(1) / self.lengths[:, None]
