"""Discriminative active learning (Gissin and Shalev-Shwartz, 2019)."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from alkit import Embeddings, Pool, progress
from alkit_plugins._numeric.arrays import Array
from alkit_plugins._torch import hardware
from alkit_plugins._torch.batching import TokenBudget
from alkit_plugins.options import Count

_WIDTH = 256
_UNLABELED_PER_LABELED = 10
_ENOUGH_ACCURACY = 0.98
_BATCH_SIZE = 256


@dataclass
class DAL:
    """Pick the texts that a network most easily tells apart from the labelled ones.

    Attributes:
        sub_batches: How many times within one batch the network trains on, with the picks so far
            counted as labelled.
        epochs: The most that one training may take, if it stays below 98% accuracy.
        contrast: How many unlabelled texts an epoch draws for each labelled one, out of up to ten.
    """

    sub_batches: Count = 5
    epochs: Count = 30
    contrast: Count = 2

    version = 2
    former_options: ClassVar = {"contrast": _UNLABELED_PER_LABELED}
    needs = (Embeddings,)

    def query(self, pool: Pool, n: int) -> list[int]:
        points = torch.from_numpy(np.vstack([pool.embeddings(), pool.labeled.embeddings()])).float()
        points -= points.mean(0)
        points /= points.square().mean(0).sqrt() + 1e-6
        if hardware.precision() == "bf16":
            points = points.bfloat16()
        known = np.arange(len(points)) >= len(pool)
        picks: list[int] = []
        with hardware.seeded(int(pool.rng.integers(2**31))), progress("DAL", n) as bar:
            discriminator = _Discriminator(points.shape[1])
            for part in np.array_split(range(n), min(n, self.sub_batches)):
                labeled = np.flatnonzero(known)
                sample = pool.rng.permutation(np.flatnonzero(~known))
                rows = np.r_[labeled, sample[: _UNLABELED_PER_LABELED * len(labeled)]]
                discriminator.fit(points[rows], len(labeled), self.epochs, self.contrast)
                unlabeled_odds = TokenBudget().run(partial(discriminator.odds, points[: len(pool)]))
                unlabeled_odds[picks] = -np.inf
                picks += pool.top(unlabeled_odds, len(part))
                known[picks] = True
                bar.update(len(part))
        return picks


class _Discriminator:
    def __init__(self, width: int) -> None:
        self.device = hardware.device()
        self.hidden = nn.Sequential(
            *(nn.Linear(width, _WIDTH), nn.ReLU()),
            *(nn.Linear(_WIDTH, _WIDTH), nn.ReLU()),
            *(nn.Linear(_WIDTH, _WIDTH), nn.ReLU()),
        ).to(self.device)
        self.head = nn.Linear(_WIDTH, 1).to(self.device)
        parameters = [*self.hidden.parameters(), *self.head.parameters()]
        self.optimizer = torch.optim.Adam(parameters, fused=True)

    @torch.enable_grad()
    def fit(self, points: Tensor, labeled: int, epochs: int, contrast: int) -> None:
        """The first `labeled` rows have labels. The two sides weigh the same.

        The few labelled rows are what takes long to learn, so an epoch may skip many of the others.
        """
        others = len(points) - labeled
        drawn = min(others, contrast * labeled)
        target = (torch.arange(len(points), device=self.device) >= labeled).float()
        weight = torch.where(target > 0, 0.5 / drawn, 0.5 / labeled)
        for _ in range(epochs):
            order, seen = torch.randperm(labeled + drawn), []
            if drawn < others:
                order[order >= labeled] = labeled + torch.randperm(others)[:drawn]
            targets, weights = target[order], weight[order]
            parts = (each.split(_BATCH_SIZE) for each in (order, targets, weights * len(order)))
            for rows, wanted, scale in zip(*parts, strict=True):
                odds = self._log_odds(points.index_select(0, rows))
                self.optimizer.zero_grad()
                nn.functional.binary_cross_entropy_with_logits(odds, wanted, scale).backward()
                self.optimizer.step()
                seen.append(odds.detach())
            accuracy = weights @ ((torch.cat(seen) > 0) == targets).float()
            if accuracy >= _ENOUGH_ACCURACY:
                break

    @torch.no_grad()
    def odds(self, points: Tensor, batch_size: int) -> Array:
        return torch.cat(list(map(self._log_odds, points.split(batch_size)))).cpu().numpy()

    def _log_odds(self, points: Tensor) -> Tensor:
        with hardware.autocast():
            hidden = self.hidden(points.to(self.device))
        odds: Tensor = self.head(hidden.float())[:, 0]  # In bf16, many scores would tie.
        return odds
