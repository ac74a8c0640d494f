"""Discriminative active learning (Gissin and Shalev-Shwartz, 2019)."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from alkit import Embeddings, Pool, progress
from alkit_plugins.nn import hardware
from alkit_plugins.options import Count

_WIDTH = 256
_UNLABELED_PER_LABELED = 10
_ENOUGH_ACCURACY = 0.98
_BATCH_SIZE = 256


@dataclass
class DAL:
    """Pick the texts that a network most easily tells apart from the labelled ones.

    Attributes:
        sub_batches: How many times the network is trained anew within one batch.
        epochs: The most that one training may take, if it stays below 98% accuracy.
    """

    sub_batches: Count = 5
    epochs: Count = 30

    version = 1
    needs = (Embeddings,)

    def query(self, pool: Pool, n: int) -> list[int]:
        points = torch.tensor(np.vstack([pool.embeddings(), pool.labeled.embeddings()])).float()
        points = ((points - points.mean(0)) / (points.std(0) + 1e-6)).to(hardware.device())
        known = np.arange(len(points)) >= len(pool)
        picks: list[int] = []
        parts = np.array_split(range(n), min(n, self.sub_batches))
        with hardware.seeded(int(pool.rng.integers(2**31))), progress("DAL", n) as bar:
            for part in parts:
                sample = pool.rng.permutation(np.flatnonzero(~known))
                sample = sample[: _UNLABELED_PER_LABELED * known.sum()]
                network = self._discriminator(points[np.flatnonzero(known)], points[sample])
                with torch.no_grad():
                    unlabeled_odds = network(points[: len(pool)])[:, 0].cpu().numpy()
                unlabeled_odds[picks] = -np.inf
                picks += pool.top(unlabeled_odds, len(part))
                known[picks] = True
                bar.update(len(part))
        return picks

    @torch.enable_grad()
    def _discriminator(self, labeled: Tensor, unlabeled: Tensor) -> nn.Module:
        points = torch.cat([labeled, unlabeled])
        target = (torch.arange(len(points), device=points.device) >= len(labeled)).float()
        weight = torch.where(target > 0, 0.5 / len(unlabeled), 0.5 / len(labeled))
        network = nn.Sequential(
            *(nn.Linear(points.shape[1], _WIDTH), nn.ReLU()),
            *(nn.Linear(_WIDTH, _WIDTH), nn.ReLU()),
            *(nn.Linear(_WIDTH, _WIDTH), nn.ReLU()),
            nn.Linear(_WIDTH, 1),
        ).to(points.device)
        optimizer = torch.optim.Adam(network.parameters(), fused=True)
        for _ in range(self.epochs):
            accuracy = points.new_zeros(())
            for rows in torch.randperm(len(points)).split(_BATCH_SIZE):
                odds = network(points[rows])[:, 0]
                loss = nn.functional.binary_cross_entropy_with_logits(
                    odds, target[rows], weight[rows] * len(points)
                )
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
                accuracy += weight[rows] @ ((odds > 0) == target[rows]).float()
            if accuracy >= _ENOUGH_ACCURACY:
                break
        return network
