"""A small network that learns another model's logits (Hinton, Vinyals and Dean, 2015)."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from alkit import progress
from alkit_plugins._numeric.arrays import Array
from alkit_plugins._text.tokens import Tokens
from alkit_plugins._torch import checkpoints, hardware, stock
from alkit_plugins._torch.batching import TokenBudget, by_length
from alkit_plugins._torch.encoder import Encoder

Ids = list[int]
_MAX_TOKENS = 256
_TEMPERATURE = 2
_LEARNING_RATE, _WARM_UP, _BATCH = 2e-4, 0.1, 32
# It reads every text this often, unless that is more than both of the limits below.
_PASSES, _ENOUGH_TOKENS, _ENOUGH_TEXTS = 4, 500_000, 5_000
_TEXTS_FOR_RIDGE, _PENALTY = 2_000, 200
_BATCHES_SORTED_TOGETHER = 8
_ROW_STEP = 64
_LIFT = 8  # In deviations. The stock head has a ReLU, which must let everything through.


class Student(nn.Module):
    """A pretrained encoder with a linear head on [CLS]. Its word table stays as it was."""

    center: Tensor

    def __init__(self, checkpoint: str, layers: int | None = None) -> None:
        """With `layers`, only that many of a BERT checkpoint's are kept, from the lowest."""
        super().__init__()
        model = checkpoints.load_model(checkpoint)
        if layers:
            model.encoder.layer, model.config.num_hidden_layers = (
                model.encoder.layer[:layers],
                layers,
            )
        self.encoder = Encoder(model)
        stock.require_stock(self.encoder)
        self.encoder.model.get_input_embeddings().requires_grad_(False)
        self.tokenizer = checkpoints.load_tokenizer(checkpoint)
        self.limit = min(_MAX_TOKENS, self.encoder.max_tokens)
        self.to(hardware.device()).eval()  # No dropout: it is meant to fit its teacher closely.

    def learn(
        self, texts: Sequence[str], teacher: Callable[[list[str]], Array], seed: int, *, sets: bool
    ) -> None:
        """`teacher` gives logits: for a sigmoid each with `sets`, and otherwise for a softmax."""
        rng = np.random.default_rng(seed)
        texts = [texts[at] for at in rng.permutation(len(texts))]
        items = self._ids(texts)
        enough = max(_ENOUGH_TEXTS, int(_ENOUGH_TOKENS / np.mean(list(map(len, items)))))
        reads, items = min(_PASSES * len(items), enough), items[:enough]
        wanted = torch.tensor(teacher(texts[:enough])).float().to(hardware.device())
        wanted = wanted if sets else wanted - wanted.mean(1, keepdim=True)
        self._start_head(items[:_TEXTS_FOR_RIDGE], wanted[:_TEXTS_FOR_RIDGE])
        softened = wanted / _TEMPERATURE
        targets = softened.sigmoid() if sets else softened.softmax(1)
        self._train(items, targets, list(_batches(items, reads, rng)), sets=sets)

    @torch.no_grad()
    def logits(self, texts: Sequence[str]) -> Array:
        return self._read(self._summaries(self._ids(texts))).cpu().numpy()

    @torch.no_grad()
    def save_pretrained(self, folder: Path) -> None:
        neck, head = (nn.utils.skip_init(nn.Linear, self.encoder.width, 1) for _ in range(2))
        neck.weight.data = torch.eye(self.encoder.width) / self.spread
        neck.bias.data = _LIFT - self.center / self.spread
        head.weight.data, head.out_features = self.scale * self.head.weight, self.head.out_features
        head.bias.data = self.scale * self.head.bias - _LIFT * head.weight.sum(1)
        stock.write_network(folder, self.encoder, neck, head)
        stock.write_tokenizer(folder, self.tokenizer, self.limit)

    def _ids(self, texts: Sequence[str]) -> list[Ids]:
        return [ids for ids, _ in Tokens(self.tokenizer, self.limit).of(texts)]

    def _read(self, summaries: Tensor) -> Tensor:
        standard = ((summaries.float() - self.center) / self.spread).clamp(min=-_LIFT)
        logits: Tensor = self.scale * self.head(standard)
        return logits

    @torch.no_grad()
    def _summaries(self, items: list[Ids]) -> Tensor:
        quick = self.encoder.prepacked()
        found = torch.empty(len(items), quick.width, device=hardware.device())

        def summary(batch: Array) -> Tensor:
            return quick.summary(*quick.pack([items[at] for at in batch])).float()

        with hardware.autocast():
            for batch, rows in TokenBudget().map(list(map(len, items)), summary):
                found[batch] = rows
        return found

    def _start_head(self, items: list[Ids], wanted: Tensor) -> None:
        """By ridge regression. From a random head, the first steps would damage the encoder."""
        summaries = self._summaries(items)
        self.center = summaries.mean(0)
        self.spread = max(1e-3, (summaries - self.center).square().mean().sqrt().item())
        usual = wanted.mean(0)
        self.scale = max(1e-3, (wanted - usual).square().mean().sqrt().item())
        x, y = ((summaries - self.center) / self.spread).cpu(), (wanted - usual).cpu() / self.scale
        weight = torch.linalg.solve(x.T @ x + _PENALTY * torch.eye(x.shape[1]), x.T @ y).T
        self.head = nn.utils.skip_init(nn.Linear, x.shape[1], y.shape[1])
        self.head.weight.data = weight.contiguous().to(usual.device)
        self.head.bias.data = usual / self.scale

    @torch.enable_grad()
    def _train(
        self, items: list[Ids], targets: Tensor, batches: list[Array], *, sets: bool
    ) -> None:
        loss = functional.binary_cross_entropy_with_logits if sets else functional.cross_entropy
        optimizer = torch.optim.Adam([p for p in self.parameters() if p.requires_grad], fused=True)

        def backward(batch: Array, tokens: int) -> None:
            optimizer.zero_grad()
            for part in by_length([len(items[at]) for at in batch], tokens):
                chosen = [items[at] for at in batch[part]]
                with hardware.autocast():
                    summaries = self.encoder.summary(*self.encoder.pack(_rounded_up(chosen)))
                logits = self._read(summaries[: len(chosen)]) / _TEMPERATURE
                (loss(logits, targets[batch[part]], reduction="sum") / _BATCH).backward()

        budget = TokenBudget(2)
        with progress("Distilling", len(batches), "step") as bar:
            for step, batch in enumerate(batches):
                budget.run(partial(backward, batch))
                rising, falling = (step + 1) / _WARM_UP, (len(batches) - step) / (1 - _WARM_UP)
                share = min(1, min(rising, falling) / len(batches))
                optimizer.param_groups[0]["lr"] = _LEARNING_RATE * share
                optimizer.step()
                bar.update()
        optimizer.zero_grad()


def _batches(items: list[Ids], reads: int, rng: np.random.Generator) -> Iterator[Array]:
    """Positions of texts of like length, `reads` in all, going through the texts in turn."""
    passes = [rng.permutation(len(items)) for _ in range(math.ceil(reads / len(items)))]
    order, lengths = np.concatenate(passes)[:reads], np.array(list(map(len, items)))
    for start in range(0, reads, size := _BATCH * _BATCHES_SORTED_TOGETHER):
        group = order[start : start + size]
        group = group[np.argsort(lengths[group], kind="stable")]
        for first in rng.permutation(range(0, len(group), _BATCH)):
            yield group[first : first + _BATCH]


def _rounded_up(items: list[Ids]) -> list[Ids]:
    """With parts of one text, since oneDNN compiles anew for every number of tokens."""
    missing, longest = -sum(map(len, items)) % _ROW_STEP, max(items, key=len)
    return items + [longest[: missing - done] for done in range(0, missing, len(longest))]
