"""The Hierarchical BERT Model (Lu, Henchion, Bacher and Mac Namee, 2021)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch

from alkit import AlkitError, TrainingData
from alkit_plugins._numeric.arrays import Array
from alkit_plugins._text.sentences import first_sentences
from alkit_plugins._torch import hardware
from alkit_plugins._vectors.frozen import EncodingJob, FrozenEncoder
from alkit_plugins._vectors.pinning import PinnedEncoder
from alkit_plugins.models.neural.base import NeuralModel, saved_shape
from alkit_plugins.models.neural.hbm_network import Architecture, Document, HbmNetwork
from alkit_plugins.models.weighting import weighted
from alkit_plugins.options import Count, Layers, NonNegative, Positive


@dataclass
class HierarchicalBert(PinnedEncoder, Architecture, NeuralModel[HbmNetwork]):
    """A small transformer over a document's frozen, cached sentence vectors.

    Attributes:
        encoder: The frozen encoder: a hub name or a folder.
        encoder_layers: Which of its layers to average.
        balanced: Weight the loss by inverse class frequency.
        stop_loss: Stop once an epoch's training loss is below this.
    """

    encoder: str = "FacebookAI/roberta-base"
    encoder_layers: Layers = (6, 8, 10)
    lowercase: bool = True
    max_sentences: Count = 128
    epochs: Count = 30
    learning_rate: Positive = 5e-5
    batch_size: Count = 8
    balanced: bool = True
    roll_back: bool = True
    stop_loss: NonNegative = 0.05

    version = 1
    explainer = "saliency"

    def fit(self, data: TrainingData) -> None:
        data, trust = weighted(data)
        items = self.prepare(data.texts)
        with hardware.seeded(data.seed):
            network = HbmNetwork(self, items[0].vectors.shape[1:], len(data.classes))
            network.learn_scale(items)
            self.train_network(
                network,
                items,
                data.y,
                trust=trust,
                balanced=self.balanced,
                roll_back=self.roll_back,
                stop_loss=self.stop_loss,
            )

    def prepare(self, texts: Sequence[str]) -> list[Document]:
        documents = first_sentences(texts, self.max_sentences)
        vectors = self._frozen().encode(self._to_encode(documents))
        parts = np.split(vectors, np.cumsum([len(document) for document in documents])[:-1])
        return list(map(Document.of, documents, parts))

    def encoding_jobs(self, texts: Sequence[str]) -> list[EncodingJob]:
        return self._frozen().jobs(self._to_encode(first_sentences(texts, self.max_sentences)))

    def features(self, texts: Sequence[str]) -> Array:
        def means(items: list[Document]) -> Array:
            return np.array([item.vectors.mean((0, 1), np.float32) for item in items])

        return np.array(self.each("Features", texts, means))

    def explanations(
        self, texts: Sequence[str], *, layer: int | None = None, head: int | None = None
    ) -> list[list[tuple[int, int, float]]]:
        """The attention that each sentence receives: a column sum.

        By default it is averaged over the layers, since training sometimes leaves a single layer
        attending to the sentences that matter least.
        """
        chosen = (layer or 0, self.layers), (head or 0, self.heads)
        if not all(-count <= index < count for index, count in chosen):
            raise AlkitError(
                f"this model has {self.layers} layers and {self.heads} heads. "
                "Choose a layer and a head below those, counting from 0."
            )

        def received(items: list[Document]) -> Array:
            with hardware.autocast():
                _, attentions, layout = self.network.read(items)
            by_layer = torch.stack(attentions).float()
            attention = by_layer.mean(0) if layer is None else by_layer[layer]
            attention = attention.mean(1) if head is None else attention[:, head]
            return (attention * layout.mask[:, :, None]).sum(1).cpu().numpy()

        return self.sentence_scores(texts, received)

    def save(self, folder: Path) -> None:
        super().save(folder)
        self.save_encoder(folder)

    def load(self, folder: Path) -> None:
        self.load_encoder(folder)
        self.load_network(folder, partial(HbmNetwork, self, saved_shape(folder, "mean")))

    def _frozen(self) -> FrozenEncoder:
        return self.frozen(self.encoder_layers)

    def _to_encode(self, documents: list[list[str]]) -> list[str]:
        return [s.lower() if self.lowercase else s for document in documents for s in document]
