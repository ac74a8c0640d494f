"""The sentence-level network of the Hierarchical BERT Model: the paper's equations 2 to 6."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from alkit_plugins._numeric.arrays import Array
from alkit_plugins._torch.batching import Layout
from alkit_plugins._torch.network import Network, Pass, initialize
from alkit_plugins.options import Count, Dropout


@dataclass(kw_only=True)
class Architecture:
    """
    Attributes:
        scale: Standardise each dimension over the training sentences, then each sentence.
        cues: Tell the network where in the document each sentence is, and how long it is.
        layers: Layers of the sentence-level encoder.
        widening: How many times wider their feed-forward part is.
        input_dropout: The share of each sentence vector that a training step hides.
        sentence_dropout: The share of each document's sentences that a training step hides.
    """

    scale: bool = True
    cues: bool = True
    layers: Count = 2
    heads: Count = 1
    widening: Count = 1
    dropout: Dropout = 0.01
    input_dropout: Dropout = 0.4
    sentence_dropout: Dropout = 0.5


@dataclass(frozen=True)
class Document:
    """
    Attributes:
        vectors: Shape (sentences, encoder layers, width).
        cues: Shape (sentences, 2).
        word_logits: Shape (sentences, classes). Their mean is added to the network's logits.
    """

    vectors: Array
    cues: Array
    word_logits: Array | None = None

    @classmethod
    def of(cls, sentences: list[str], vectors: Array) -> "Document":
        # Both cues have about zero mean and unit spread on ordinary prose.
        place = ((np.arange(len(sentences)) + 0.5) / len(sentences) - 0.5) / 0.3
        length = (np.log1p([len(sentence) for sentence in sentences]) - 4.5) / 0.7
        return cls(vectors, np.column_stack([place, length]).astype(np.float32))

    def __len__(self) -> int:
        return len(self.cues)

    def thinned(self, dropout: float) -> "Document":
        kept = (torch.rand(len(self)) >= dropout).numpy()
        if not kept.any():
            return self
        word_logits = None if self.word_logits is None else self.word_logits[kept]
        return Document(self.vectors[kept], self.cues[kept], word_logits)


class SentenceLayer(nn.Module):
    """Equations 2 to 4. Unlike in BERT, each head is as wide as the layer."""

    def __init__(self, width: int, heads: int, widening: int, dropout: float) -> None:
        super().__init__()
        self.query = nn.Linear(width, heads * width, bias=False)
        self.key = nn.Linear(width, heads * width, bias=False)
        self.value = nn.Linear(width, heads * width, bias=False)
        self.mix = nn.Linear(heads * width, width, bias=False)
        self.mix_norm = nn.LayerNorm(width)
        self.widen = nn.Linear(width, widening * width, bias=False)
        self.narrow = nn.Linear(widening * width, width, bias=False)
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(dropout)
        initialize(self)
        nn.init.zeros_(self.query.weight)  # Attention starts even, so all that it shows is learnt.

    def forward(self, rows: Tensor, layout: Layout) -> tuple[Tensor, Tensor]:
        width = rows.shape[1]
        queries, keys, values = (
            layout.pad(project(rows)).unflatten(2, (-1, width)).transpose(1, 2)
            for project in (self.query, self.key, self.value)
        )
        scores = queries @ keys.mT / width**0.5
        attention = scores.masked_fill(~layout.mask[:, None, None, :], -torch.inf).softmax(-1)
        attended = layout.pack((attention @ values).transpose(1, 2).flatten(2))
        rows = self.mix_norm(rows + self.dropout(self.mix(attended)))
        return self.norm(rows + self.dropout(self.narrow(self.widen(rows).relu()))), attention


class HbmNetwork(Network):
    mean: Tensor
    spread: Tensor

    def __init__(self, options: Architecture, shape: Sequence[int], class_count: int) -> None:
        """`shape` is one sentence's: (encoder layers, width)."""
        super().__init__()
        self.scale, self.sentence_dropout, width = options.scale, options.sentence_dropout, shape[1]
        self.register_buffer("mean", torch.zeros(*shape))
        self.register_buffer("spread", torch.ones(*shape))
        self.input_dropout = nn.Dropout(options.input_dropout)
        self.cues = nn.Linear(2, width) if options.cues else None
        if self.cues is not None:
            nn.init.normal_(self.cues.weight, std=0.2)
            # A part that all sentences share lets them all attend to one kind of sentence.
            nn.init.normal_(self.cues.bias, std=0.5)
        self.layers = nn.ModuleList(
            SentenceLayer(width, options.heads, options.widening, options.dropout)
            for _ in range(options.layers)
        )
        self.pool = nn.Linear(width, width, bias=False)
        self.head = nn.Linear(width, class_count, bias=False)
        initialize(self.pool)
        initialize(self.head)

    def learn_scale(self, documents: Sequence[Document]) -> None:
        if self.scale:
            count = sum(map(len, documents))
            mean = sum(each.vectors.sum(0, np.float64) for each in documents) / count
            variance = sum(np.square(each.vectors - mean).sum(0) for each in documents) / count
            self.mean.copy_(torch.tensor(mean))
            self.spread.copy_(torch.tensor(np.where(variance > 1e-8, np.sqrt(variance), 1)))

    def forward(self, items: Sequence[Document]) -> Pass:
        if self.training and self.sentence_dropout:
            items = [item.thinned(self.sentence_dropout) for item in items]
        rows, _, layout = self.read(items)
        return self.decide(items, rows, layout)

    def decide(self, items: Sequence[Document], rows: Tensor, layout: Layout) -> Pass:
        documents = self.pool(layout.mean(rows)).tanh()
        logits = self.head(documents)
        if added := [item.word_logits.mean(0) for item in items if item.word_logits is not None]:
            logits = logits + torch.from_numpy(np.array(added)).to(logits.device)
        return Pass(logits, documents, layout)

    def read(self, items: Sequence[Document]) -> tuple[Tensor, list[Tensor], Layout]:
        """The sentences' last states, and each layer's attention."""
        device = self.mean.device
        layout = Layout([len(item) for item in items], device)
        frozen = torch.from_numpy(np.concatenate([item.vectors for item in items])).to(device)
        rows = ((frozen.float() - self.mean) / self.spread).mean(1)
        if self.scale:
            rows = nn.functional.rms_norm(rows, rows.shape[1:], eps=1e-6)
        if self.cues is not None:
            cues = torch.from_numpy(np.concatenate([item.cues for item in items])).to(device)
            rows = rows + self.cues(cues)
        rows, attentions = self.input_dropout(rows), []
        for layer in self.layers:
            rows, attention = layer(rows, layout)
            attentions.append(attention)
        return rows, attentions, layout
