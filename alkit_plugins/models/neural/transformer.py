"""A pretrained transformer, fine-tuned whole. DistilBERT and RoBERTa are presets."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from alkit import AlkitWarning, TrainingData
from alkit_plugins._numeric.arrays import Array
from alkit_plugins._text.sentences import sentences, spans_by_text
from alkit_plugins._text.tokens import Tokenized, Tokens
from alkit_plugins._torch import checkpoints, hardware, sources, stock
from alkit_plugins._torch.encoder import Encoder
from alkit_plugins._torch.network import Network, Pass, initialize
from alkit_plugins._vectors.frozen import FrozenEncoder
from alkit_plugins.models.activation import MultiLabel
from alkit_plugins.models.neural.base import NeuralModel
from alkit_plugins.models.weighting import weighted
from alkit_plugins.options import Count, MaxLength, Positive, Share

_ROW_STEP = 16


class SequenceClassifier(Network):
    """DistilBERT's classification head on any encoder's [CLS] state."""

    def __init__(self, model: Any, class_count: int) -> None:
        super().__init__()
        self.encoder = Encoder(model)
        width = self.encoder.width
        self.neck = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Dropout(0.2))
        self.head = nn.Linear(width, class_count)
        initialize(self.neck)
        initialize(self.head)

    def forward(self, items: Sequence[Sequence[int]]) -> Pass:
        return self._run(self.encoder, items)

    def scorer(self) -> Callable[[Sequence[Any]], Pass]:
        return partial(self._run, self.encoder.prepacked())

    def _run(self, encoder: Encoder, items: Sequence[Sequence[int]]) -> Pass:
        learning = self.training and torch.is_grad_enabled()
        ids, layout = encoder.pack([*items, *(_filler(items) if learning else [])])
        summary = encoder.summary(ids, layout)[: len(items)]
        return Pass(self.head(self.neck(summary)), summary, layout)

    def word_table(self) -> nn.Embedding:
        table: nn.Embedding = self.encoder.model.get_input_embeddings()
        return table


def _filler(items: Sequence[Sequence[int]]) -> list[Sequence[int]]:
    """Texts that round the batch's tokens up, since oneDNN compiles anew for every count."""
    missing, longest = -sum(map(len, items)) % _ROW_STEP, max(items, key=len)
    return [longest[: missing - done] for done in range(0, missing, len(longest))]


@dataclass
class Transformer(NeuralModel[SequenceClassifier], MultiLabel):
    """Fine-tunes an encoder, starting from its pretrained weights on every fit.

    Attributes:
        checkpoint: A hub name or a folder.
        max_length: Tokens kept of each text; a warning counts the texts that were cut.
        decay: The share of the steps, at the end, over which the learning rate falls to zero.
        roll_back: Keep the epoch with the lowest training loss.
        cold_start: Offer features also to strategies that can do without, such as `auto`.
    """

    checkpoint: str
    epochs: Count = 8
    learning_rate: Positive = 5e-5
    batch_size: Count = 16
    max_length: MaxLength = 256
    decay: Share = 0.5
    roll_back: bool = False
    lowercase: bool = False
    # A factory keeps the default out of completed specs, so stored runs still match theirs.
    cold_start: bool = field(default_factory=bool)

    version = 2

    @property
    def features_on_request(self) -> bool:
        return not self.cold_start

    @property
    def explainer(self) -> str | None:
        """With one label a text, highlights are given only to someone who names an explainer."""
        return None if self.thresholds is None else "contribution"

    def features(self, texts: Sequence[str]) -> Array:
        """The mean token of the pretrained last layer. Untuned, [CLS] says little of a text."""
        cased = [text.lower() for text in texts] if self.lowercase else texts
        return FrozenEncoder(self.checkpoint, (-1,)).encode(cased)[:, 0].astype(np.float32)

    def fit(self, data: TrainingData) -> None:
        data, trust = weighted(data)
        with hardware.seeded(data.seed):
            network = SequenceClassifier(checkpoints.load_model(self.checkpoint), len(data.classes))
            self.network = network
            self._use_tokenizer(self.checkpoint)
            items = self.prepare(data.texts)
            how = {"decay": self.decay, "roll_back": self.roll_back}
            with network.encoder.only_words(items):
                if data.targets is None:
                    self.train_network(network, items, data.y, trust=trust, **how)
                    return
                held = self.train_for_several(network, items, data, trust, **how)
        self.refit_head(data, trust, held)

    def prepare(self, texts: Sequence[str]) -> list[list[int]]:
        tokens = self._tokens(texts)
        if cut := sum(was_cut for _, was_cut in tokens):
            way_out = "Raise max_length, or use" if self._limit == self.max_length else "Use"
            warnings.warn(
                f"cut {cut} of {len(texts)} texts to {self._limit} tokens. "
                f'{way_out} the model "hbm" for long documents.',
                AlkitWarning,
                stacklevel=1,
            )
        return [ids for ids, _ in tokens]

    def explanations(
        self, texts: Sequence[str], *, label: int | None = None
    ) -> list[list[tuple[int, int, float]]]:
        """A sentence's own logit for a class, above the classes' mean or the class's threshold."""
        about = self.foremost(self.probabilities(texts)) if label is None else [label] * len(texts)
        documents = list(map(self._sentences_read, texts))
        evidence = self.logits([sentence for document in documents for sentence in document])
        if self.thresholds is None:
            evidence = evidence - evidence.mean(axis=1, keepdims=True)
        else:
            evidence = evidence - self.deactivate(self.thresholds)
        return spans_by_text(texts, documents, evidence, about)

    def _sentences_read(self, text: str) -> list[str]:
        """Those that start before the text is cut. The rest had no part in the prediction."""
        every, special = sentences(text), self._tokenizer.num_special_tokens_to_add()
        ends = np.cumsum([len(ids) - special for ids, _ in self._tokens(every)])
        return every[: np.searchsorted(ends, self._limit - special) + 1]

    def _tokens(self, texts: Sequence[str]) -> list[Tokenized]:
        cased = [text.lower() for text in texts] if self.lowercase else texts
        return _tokens_for(self._tokenizer, self._limit).of(cased)

    def pinned_options(self, *, first_release: bool) -> dict[str, str]:
        return {"checkpoint": sources.pinned(self.checkpoint)}

    def save(self, folder: Path) -> None:
        super().save(folder)
        self.network.encoder.model.config.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)

    def save_pretrained(self, folder: Path) -> None:
        network = self.network
        stock.write_network(folder, network.encoder, network.neck[0], network.head)
        stock.write_tokenizer(folder, self._tokenizer, self._limit, lowercase=self.lowercase)

    def load(self, folder: Path) -> None:
        self.load_network(folder, lambda n: SequenceClassifier(checkpoints.blank_model(folder), n))
        self._use_tokenizer(str(folder))

    def _use_tokenizer(self, checkpoint: str) -> None:
        self._tokenizer = _shared_tokenizer(checkpoint, checkpoints.revision(checkpoint))
        self._limit = min(self.max_length, self.network.encoder.max_tokens)


@dataclass
class DistilBert(Transformer):
    """DistilBERT, the model of the active-learning paper."""

    checkpoint: str = "distilbert/distilbert-base-uncased"


@dataclass
class Roberta(Transformer):
    """RoBERTa, set up as the Hierarchical BERT paper's baseline, at its code's learning rate."""

    checkpoint: str = "FacebookAI/roberta-base"
    epochs: Count = 15
    learning_rate: Positive = 1e-5
    batch_size: Count = 4
    max_length: MaxLength = 512
    decay: Share = 0.0
    roll_back: bool = True
    lowercase: bool = True


@lru_cache(maxsize=2)
def _shared_tokenizer(checkpoint: str, revision: str) -> Any:
    return checkpoints.load_tokenizer(checkpoint)


@lru_cache(maxsize=2)
def _tokens_for(tokenizer: Any, limit: int) -> Tokens:
    """Outlives a fit, so that a text is tokenised once for all rounds."""
    return Tokens(tokenizer, limit)
