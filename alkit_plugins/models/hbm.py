"""The Hierarchical BERT Model (Lu, Henchion, Bacher and Mac Namee, 2021)."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from alkit import AlkitError, TrainingData
from alkit_plugins.models.neural import NeuralModel, saved_shape
from alkit_plugins.nn import hardware
from alkit_plugins.nn.arrays import Array
from alkit_plugins.nn.batching import Layout
from alkit_plugins.nn.frozen import FrozenEncoder
from alkit_plugins.nn.network import Network, Pass, initialize
from alkit_plugins.nn.sentences import first_sentences, scored_spans
from alkit_plugins.nn.training import train
from alkit_plugins.options import Count, Dropout, Layers, NonNegative, Positive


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
    """An item is a document's frozen vectors, shaped (sentences, encoder layers, width)."""

    mean: Tensor
    spread: Tensor

    def __init__(self, options: "HierarchicalBert", width: int, class_count: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(len(options.encoder_layers), width))
        self.register_buffer("spread", torch.ones(len(options.encoder_layers), width))
        self.positions = nn.Embedding(options.max_sentences, width) if options.positions else None
        self.position_norm = nn.LayerNorm(width) if options.positions else nn.Identity()
        self.layers = nn.ModuleList(
            SentenceLayer(width, options.heads, options.widening, options.dropout)
            for _ in range(options.layers)
        )
        self.pool = nn.Linear(width, width, bias=False)
        self.head = nn.Linear(width, class_count, bias=False)
        initialize(self)

    def forward(self, items: Sequence[Array]) -> Pass:
        rows, _, layout = self.read(items)
        documents = self.pool(layout.mean(rows)).tanh()  # Equation 5.
        return Pass(self.head(documents), documents, layout)

    def read(self, items: Sequence[Array]) -> tuple[Tensor, list[Tensor], Layout]:
        """The sentences' last states, and each layer's attention."""
        layout = Layout([len(item) for item in items], self.mean.device)
        frozen = torch.from_numpy(np.concatenate(items)).to(self.mean.device).float()
        rows = ((frozen - self.mean) / self.spread).mean(1)
        if self.positions is not None:
            rows = self.position_norm(rows + self.positions(layout.positions))
        attentions = []
        for layer in self.layers:
            rows, attention = layer(rows, layout)
            attentions.append(attention)
        return rows, attentions, layout


@dataclass
class HierarchicalBert(NeuralModel):
    """A small transformer over a document's frozen, cached sentence vectors.

    Attributes:
        encoder: The frozen encoder: a hub name or a folder.
        encoder_layers: Which of its layers to average.
        scale: Standardise each dimension over the training sentences.
        layers: Layers of the sentence-level encoder.
        widening: How many times wider their feed-forward part is.
        positions: Add learnt vectors for a sentence's position.
        balanced: Weight the loss by inverse class frequency.
        stop_loss: Stop once an epoch's training loss is below this.
    """

    encoder: str = "FacebookAI/roberta-base"
    encoder_layers: Layers = (8, 10, 12)
    lowercase: bool = True
    scale: bool = True
    max_sentences: Count = 128
    layers: Count = 4
    heads: Count = 1
    widening: Count = 4
    positions: bool = False
    dropout: Dropout = 0.01
    epochs: Count = 50
    learning_rate: Positive = 2e-5
    batch_size: Count = 4
    balanced: bool = True
    roll_back: bool = True
    stop_loss: NonNegative = 0.002

    version = 1
    explainer = "saliency"

    def fit(self, data: TrainingData) -> None:
        items = self.prepare(data.texts)
        with hardware.seeded(data.seed):
            network = HbmNetwork(self, items[0].shape[2], len(data.classes))
            if self.scale:
                spread, mean = torch.std_mean(torch.tensor(np.concatenate(items)).float(), dim=0)
                network.mean, network.spread = mean, torch.where(spread > 1e-4, spread, 1.0)
            self.network = network.to(hardware.device())
            self.losses = train(
                network,
                items,
                data.y,
                epochs=self.epochs,
                learning_rate=self.learning_rate,
                batch_size=self.batch_size,
                balanced=self.balanced,
                roll_back=self.roll_back,
                stop_loss=self.stop_loss,
            )

    def prepare(self, texts: Sequence[str]) -> list[Array]:
        documents = first_sentences(texts, self.max_sentences)
        every = [s.lower() if self.lowercase else s for document in documents for s in document]
        vectors = FrozenEncoder(self.encoder, self.encoder_layers).encode(every)
        return np.split(vectors, np.cumsum([len(document) for document in documents])[:-1])

    def features(self, texts: Sequence[str]) -> Array:
        return np.array([item.mean((0, 1), np.float32) for item in self.prepare(texts)])

    @torch.no_grad()
    def explanations(
        self, texts: Sequence[str], *, layer: int = -1, head: int | None = None
    ) -> list[list[tuple[int, int, float]]]:
        """The attention that each sentence receives: a column sum."""
        if not (-self.layers <= layer < self.layers and -self.heads <= (head or 0) < self.heads):
            raise AlkitError(
                f"this model has {self.layers} layers and {self.heads} heads. "
                "Choose a layer and a head below those, counting from 0."
            )
        assert isinstance(self.network, HbmNetwork)
        scores: dict[int, Array] = {}
        for positions, items in self.batches("Explaining", texts):
            with hardware.autocast():
                _, attentions, layout = self.network.read(items)
            attention = attentions[layer].float()
            attention = attention.mean(1) if head is None else attention[:, head]
            received = (attention * layout.mask[:, :, None]).sum(1)
            scores.update(zip(positions, received.cpu().numpy(), strict=True))
        return [scored_spans(text, scores[position]) for position, text in enumerate(texts)]

    def save(self, folder: Path) -> None:
        self.save_weights(folder)

    def load(self, folder: Path) -> None:
        class_count, width = saved_shape(folder)
        self.load_weights(folder, lambda: HbmNetwork(self, width, class_count))
