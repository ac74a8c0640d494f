"""The Hierarchical BERT Model (Lu, Henchion, Bacher and Mac Namee, 2021)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch

from alkit import AlkitError, TrainingData
from alkit_plugins._numeric.arrays import Array, class_balanced
from alkit_plugins._text.sentences import first_sentences, sentences
from alkit_plugins._torch import hardware
from alkit_plugins._vectors.frozen import EncodingJob, FrozenEncoder
from alkit_plugins._vectors.pinning import PinnedEncoder
from alkit_plugins.models.activation import MultiLabel
from alkit_plugins.models.neural import hbm_words
from alkit_plugins.models.neural.base import NeuralModel, saved_shape
from alkit_plugins.models.neural.hbm_blend import blend
from alkit_plugins.models.neural.hbm_network import Architecture, Document, HbmNetwork
from alkit_plugins.models.neural.hbm_words import WordView
from alkit_plugins.models.weighting import weighted
from alkit_plugins.options import Count, Layers, NonNegative, Positive


@dataclass
class HierarchicalBert(PinnedEncoder, Architecture, NeuralModel[HbmNetwork], MultiLabel):
    """A small transformer over a document's frozen, cached sentence vectors.

    Attributes:
        encoder: The frozen encoder: a hub name or a folder.
        encoder_layers: Which of its layers to average.
        balanced: Weight the loss by inverse class frequency.
        stop_loss: Stop once an epoch's training loss is below this.
        words: Add a linear model on the words. By default yes, unless `scale` and `cues` are both
            off, as in the paper's settings.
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
    words: bool | None = None

    version = 1
    former_options: ClassVar = {"words": False}
    explainer = "saliency"

    def __post_init__(self) -> None:
        self.word_view: WordView | None = None

    def fit(self, data: TrainingData) -> None:
        data, trust = weighted(data)
        self.word_view = None  # The network trains alone, or the words would leave it no work.
        items = self.prepare(data.texts)
        with hardware.seeded(data.seed):
            network = HbmNetwork(self, items[0].vectors.shape[1:], len(data.classes))
            network.learn_scale(items)
            how = {"roll_back": self.roll_back, "stop_loss": self.stop_loss}
            if data.targets is not None:
                self._finish_several(
                    data, trust, self.train_for_several(network, items, data, trust, **how)
                )
                return
            self.train_network(network, items, data.y, trust=trust, balanced=self.balanced, **how)
        if self._has_words():
            self._add_words(data, items, trust / trust.mean())

    def prepare(self, texts: Sequence[str]) -> list[Document]:
        documents = first_sentences(texts, self.max_sentences)
        vectors = self._frozen().encode(self._to_encode(documents))
        parts = np.split(vectors, np.cumsum([len(document) for document in documents])[:-1])
        items = list(map(Document.of, documents, parts))
        if self.word_view is None:
            return items
        by_words = map(self.word_view.logits, documents)
        return [replace(a, word_logits=b) for a, b in zip(items, by_words, strict=True)]

    def encoding_jobs(self, texts: Sequence[str]) -> list[EncodingJob]:
        return self._frozen().jobs(self._to_encode(first_sentences(texts, self.max_sentences)))

    def features(self, texts: Sequence[str]) -> Array:
        def means(items: list[Document]) -> Array:
            return np.array([item.vectors.mean((0, 1), np.float32) for item in items])

        return np.array(self.each("Features", texts, means))

    def explanations(
        self,
        texts: Sequence[str],
        *,
        layer: int | None = None,
        head: int | None = None,
        label: int | None = None,
    ) -> list[list[tuple[int, int, float]]]:
        """The attention that each sentence receives: a column sum.

        By default it is averaged over the layers, since training sometimes leaves a single layer
        attending to the sentences that matter least. The word view then has its share of the
        scores too. A layer or a head gives attention alone. Attention is the same for every
        class, so for a `label` the word view has all of the scores, if any word favours it.
        """
        view = self.word_view if layer is None and head is None else None
        if label is not None:
            if view is None:
                raise AlkitError(
                    "hbm's highlights for a class come from its words. Leave out label, "
                    "or else train with words=True and leave out layer and head."
                )
            view = replace(view, share=1.0)
        chosen = (layer or 0, self.layers), (head or 0, self.heads)
        if not all(-count <= index < count for index, count in chosen):
            raise AlkitError(
                f"this model has {self.layers} layers and {self.heads} heads. "
                "Choose a layer and a head below those, counting from 0."
            )

        def received(items: list[Document]) -> Array:
            with hardware.autocast():
                rows, attentions, layout = self.network.read(items)
                logits = self.network.decide(items, rows, layout).logits.float().cpu().numpy()
            about = self.foremost(self.activate(logits)) if label is None else [label] * len(items)
            by_layer = torch.stack(attentions).float()
            attention = by_layer.mean(0) if layer is None else by_layer[layer]
            attention = attention.mean(1) if head is None else attention[:, head]
            sums: Array = (attention * layout.mask[:, :, None]).sum(1).cpu().numpy()
            if view is not None:
                for item, row, column in zip(items, sums, about, strict=True):
                    assert item.word_logits is not None
                    read = slice(len(item))
                    row[read] = view.highlights(row[read], item.word_logits, column)
            return sums

        return self.sentence_scores(texts, received)

    def save(self, folder: Path) -> None:
        super().save(folder)
        self.save_encoder(folder)
        if self.word_view is not None:
            self.word_view.save(folder)

    def load(self, folder: Path) -> None:
        self.load_encoder(folder)
        self.load_network(folder, partial(HbmNetwork, self, saved_shape(folder, "mean")))
        self.word_view = WordView.load(folder) if self._has_words() else None

    def _has_words(self) -> bool:
        return (self.scale or self.cues) if self.words is None else self.words

    def _add_words(self, data: TrainingData, items: list[Document], trust: Array) -> None:
        read = self._read(data.texts)
        means = np.array([item.vectors.mean(0, np.float32) for item in items])
        weights = class_balanced(data.y, trust) if self.balanced else trust
        factor, self.word_view = blend(read, means, data.y, weights, len(data.classes), data.seed)
        self.network.head.weight.data *= factor

    def _finish_several(self, data: TrainingData, trust: Array, held: Array) -> None:
        """The head and the word view are one ridge regression, in which each has half."""
        if not self._has_words():
            self.refit_head(data, trust, held)
            return
        columns, counts = hbm_words.count(self._read(data.texts))
        idf = 1 + np.log((1 + len(data.texts)) / (1 + counts.sign().sum(axis=0)))

        def words(texts: list[str]) -> list[Any]:
            counted = hbm_words.count_in(self._read(texts), columns)
            return [hbm_words.weighted_rows(counted, idf).astype(np.float32)]

        [slopes] = self.refit_head(data, trust, held, words)
        self.word_view = WordView(columns, idf, slopes, np.zeros(len(data.classes)), share=0.5)

    def _read(self, texts: Sequence[str]) -> list[str]:
        return [" ".join(sentences(text)[: self.max_sentences]) for text in texts]

    def _frozen(self) -> FrozenEncoder:
        return self.frozen(self.encoder_layers)

    def _to_encode(self, documents: list[list[str]]) -> list[str]:
        return [s.lower() if self.lowercase else s for document in documents for s in document]
