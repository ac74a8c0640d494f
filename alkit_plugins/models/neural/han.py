"""The Hierarchical Attention Network (Yang et al., 2016), on fixed word vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from alkit import TrainingData
from alkit_plugins._numeric.arrays import Array
from alkit_plugins._text.ngrams import words
from alkit_plugins._text.sentences import first_sentences
from alkit_plugins._torch import hardware
from alkit_plugins._torch.batching import Layout
from alkit_plugins._torch.network import Network, Pass
from alkit_plugins._vectors.word_vectors import open_vectors
from alkit_plugins.models.neural.base import NeuralModel
from alkit_plugins.models.weighting import weighted
from alkit_plugins.options import Count, Dropout, Positive

_Document = list[list[Array]]  # Sentences of word vectors.


class AttentivePooling(nn.Module):
    """A bidirectional GRU whose states are averaged by learnt attention."""

    def __init__(self, width: int, units: int, attention_width: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.gru = nn.GRU(width, units, batch_first=True, bidirectional=True)
        self.score = nn.Sequential(
            nn.Linear(2 * units, attention_width), nn.Tanh(), nn.Linear(attention_width, 1, False)
        )

    def forward(self, rows: Tensor, layout: Layout) -> tuple[Tensor, Tensor]:
        padded, lengths = layout.pad(self.dropout(rows)), layout.lengths.cpu()
        states, _ = self.gru(pack_padded_sequence(padded, lengths, True, enforce_sorted=False))
        states, _ = pad_packed_sequence(states, batch_first=True)
        attention = self.score(states)[:, :, 0].masked_fill(~layout.mask, -torch.inf).softmax(1)
        return (attention[:, :, None] * states).sum(1), attention


class HanNetwork(Network):
    def __init__(self, options: "HierarchicalAttention", width: int, class_count: int) -> None:
        super().__init__()
        shared = options.attention_width, options.dropout
        self.words = AttentivePooling(width, options.word_units, *shared)
        self.sentences = AttentivePooling(2 * options.word_units, options.sentence_units, *shared)
        self.head = nn.Linear(2 * options.sentence_units, class_count)

    def forward(self, items: Sequence[_Document]) -> Pass:
        documents, _, layout = self.read(items)
        return Pass(self.head(documents), documents, layout)

    def read(self, items: Sequence[_Document]) -> tuple[Tensor, Tensor, Layout]:
        device = self.head.weight.device
        sentences = [sentence for document in items for sentence in document]
        rows = torch.tensor(np.array([word for sentence in sentences for word in sentence]))
        layout = Layout([len(document) for document in items], device)
        with torch.autocast(device.type, enabled=False):  # A GRU gains nothing from bf16.
            vectors, _ = self.words(rows.to(device), Layout([len(s) for s in sentences], device))
            documents, attention = self.sentences(vectors, layout)
        return documents, attention, layout


@dataclass
class HierarchicalAttention(NeuralModel[HanNetwork]):
    """Attends over words to make sentences, and over sentences to make a document.

    Attributes:
        vectors: The path of a GloVe or fastText `.vec` text file.
    """

    vectors: str | None = None
    word_units: Count = 50
    sentence_units: Count = 100
    attention_width: Count = 100
    dropout: Dropout = 0.1
    max_sentences: Count = 128
    epochs: Count = 15
    learning_rate: Positive = 1e-3
    batch_size: Count = 16

    version = 1
    explainer = "saliency"

    def fit(self, data: TrainingData) -> None:
        data, trust = weighted(data)
        self._vectors = open_vectors(self.vectors)
        with hardware.seeded(data.seed):
            network = HanNetwork(self, self._vectors.width, len(data.classes))
            items = self.prepare(data.texts)
            self.train_network(network, items, data.y, trust=trust, balanced=True, roll_back=True)

    def prepare(self, texts: Sequence[str]) -> list[_Document]:
        documents = [list(map(words, kept)) for kept in first_sentences(texts, self.max_sentences)]
        known = self._vectors.lookup(word for doc in documents for line in doc for word in line)
        nothing = [np.zeros(self._vectors.width, np.float32)]
        return [
            [[known[word] for word in line if word in known] or nothing for line in document]
            for document in documents
        ]

    def explanations(self, texts: Sequence[str]) -> list[list[tuple[int, int, float]]]:
        def attention(items: list[_Document]) -> Array:
            return self.network.read(items)[1].cpu().numpy()

        return self.sentence_scores(texts, attention)

    def save(self, folder: Path) -> None:
        super().save(folder)
        self._vectors.save_place(folder)

    def load(self, folder: Path) -> None:
        self._vectors = open_vectors(self.vectors, saved_in=folder)
        self.load_network(folder, partial(HanNetwork, self, self._vectors.width))
