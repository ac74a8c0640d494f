"""A linear model on several views of a text: an encoder's middle and top layers, and n-grams."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar

import numpy as np
from annotated_types import Ge

from alkit import AlkitWarning, Encoder, TrainingData
from alkit_plugins._numeric import calibration, closeness, prototypes, ridge, self_training
from alkit_plugins._numeric.arrays import Array, unit_rows
from alkit_plugins._text import ngrams
from alkit_plugins._text.sentences import MAX_CHARACTERS, sentences, single_spaced
from alkit_plugins._torch import checkpoints
from alkit_plugins._vectors import recent
from alkit_plugins._vectors.choosing import (
    AUTO,
    ENGLISH_ENCODER,
    MULTILINGUAL_ENCODER,
    in_other_script,
)
from alkit_plugins._vectors.frozen import FrozenEncoder
from alkit_plugins.models.activation import MultiLabel
from alkit_plugins.models.class_names import class_texts
from alkit_plugins.models.distilling import Distillable
from alkit_plugins.models.linear.base import NEVER, Inputs, LinearModel, Weights, in_blocks
from alkit_plugins.models.linear.multi_label import fit_linear
from alkit_plugins.models.weighting import weighted

_DEPTHS = (1 / 2, 2 / 3, 5 / 6, 1)  # The last is the top view; the others make the middle one.
# Candidate shares of the middle, the top, closeness in the top, and the n-grams.
_MIXES = np.array(
    [
        (1, 1, 0, 1),
        (1, 4, 0, 1),
        (1, 1, 0, 0),
        (0, 2, 0, 1),
        (2, 1, 0, 1),
        (1, 1, 0, 2),
        (0, 0, 1, 0),
        (1, 0, 4, 1),
    ]
)
_MULTI_LABEL_MIX = np.array([0.3, 0.2, 0, 0.5], np.float32)
_LEAST_CLOSENESS = 0.01  # A smaller share is not worth its time.
_ENOUGH_TO_JUDGE_SCRIPT = 20
_MOST_FOR_CHOOSING = 600
_LEAST_CREDENCE = 0.5
_NAMED_CAUTION = 0.9  # Guesses that rest on the names count for less than those from labels.
_LEAST_NAMED_SHARPNESS = 2
_FEWEST_FOR_PROTOTYPES = 50  # Unlabelled texts. Fewer say little about where the classes lie.


@dataclass
class Fusion(Distillable, LinearModel, MultiLabel):
    """The views' weights, the penalty and the calibration all come from the labels.

    Attributes:
        encoder: A frozen sentence encoder: a hub name, a folder, or "auto" to suit the texts.
            Or an encoder plugin, as a spec or an object.
        names: Whether to learn from the names and descriptions of declared classes.
        guess_until: Up to this many labels, it also learns from its guesses on unlabelled texts.
        calibrate: Whether a `Classifier` corrects how sure it sounds. No pick or class changes.
    """

    encoder: str | Encoder = AUTO  # type: ignore[assignment]
    names: bool = True
    guess_until: Annotated[int, Ge(0)] = 500
    calibrate: bool = True

    version = 2
    former_options: ClassVar = {"names": False, "guess_until": 1000, "calibrate": False}
    wants_sentence_vectors = True

    @property
    def reads_class_names(self) -> bool:
        return self.names and self.reads_any_text

    @property
    def explainer(self) -> str | None:  # type: ignore[override]
        return LinearModel.explainer if self.reads_any_text else None

    def fit(self, data: TrainingData) -> None:
        data, trust = weighted(data)
        y, class_count = data.y, len(data.classes)
        names = class_texts(data) if self.names else []
        texts = [*data.texts, *names, *data.unlabeled]
        if len(texts) < _ENOUGH_TO_JUDGE_SCRIPT:  # Encoding checks the others.
            self._check_script(texts)
        vectors, counted = self._encode(texts), ngrams.counts(texts)
        self.center, self.weighting = vectors.mean(axis=0), ngrams.Weighting.learn(counted)
        self.thresholds = None
        if data.targets is not None:
            layers, grams = self._dense_views(vectors), self.weighting.apply(counted)
            self.mix, self.anchors, self.power = _MULTI_LABEL_MIX, layers[1][:0], 1.0
            self.weights, self.thresholds = fit_linear(
                layers, grams, self.mix[[0, 1, 3]], data.targets, trust, named=bool(names)
            )
            return
        used = np.arange(len(texts) if len(y) <= self.guess_until else len(y) + len(names))
        middle, top = self._dense_views(vectors[: len(used)])
        named = None
        if names:
            used, y, trust, named = _with_names(top, y, trust, class_count)
            middle, top = middle[used], top[used]
        counted = counted[used]
        columns = np.flatnonzero(np.bincount(counted.indices) > 0)
        grams = self.weighting.apply(counted)[:, columns]

        # Labelled texts come first, in an order that favours no class.
        order = np.r_[np.random.default_rng(data.seed).permutation(len(y)), len(y) : len(top)]
        rows = np.sort(order[: min(len(y), _MOST_FOR_CHOOSING)])
        settings = _choose(middle[rows], top[rows], grams[rows], y[rows], trust[rows], class_count)
        self.mix = settings.mix
        anchor_count = closeness.MOST_ANCHORS if self.mix[2] >= _LEAST_CLOSENESS else 0
        self.anchors = top[order[:anchor_count]]
        basis = closeness.Basis(self.anchors)
        views = [middle, top, basis.view(top), grams]

        prior, caution = (named.scores(top), _NAMED_CAUTION * named.weight) if named else (None, 0)
        solved, factor = self_training.solve(views, y, trust, class_count, settings, prior, caution)
        # Names are far from every text, so their margins alone understate what guessing adds.
        least = _LEAST_NAMED_SHARPNESS + np.log(class_count) if named else 0
        sharpness, scales = np.float32(max(settings.sharpness * factor, least)), self._scales()
        of_middle, of_top, of_closeness, of_grams = (
            share / scale * (view.T @ (sharpness * solved))
            for share, scale, view in zip(self.mix, scales, views, strict=True)
        )
        offsets = np.zeros(class_count)
        if named:
            of_top += sharpness * named.weight / scales[1] * named.centers.T
            offsets = sharpness * named.weight * named.offsets
        dense = np.vstack([of_middle, of_top, basis.on_closeness(of_closeness)])
        seen = np.bincount(y, minlength=class_count) > 0
        bias = np.where(seen, offsets, NEVER).astype(np.float32)
        self.weights = Weights(columns, of_grams, dense, bias)
        self.power = calibration.power(settings.sharpness, len(data.y)) if self.calibrate else 1.0

    def calibrated(self, probabilities: Array) -> Array:
        return calibration.raised(probabilities, self.power)

    def choose_options(self, texts: Sequence[str]) -> dict[str, str]:
        if self.encoder == AUTO:
            vars(self).pop("_recent", None)
        return super().choose_options(texts)

    def features(self, texts: Sequence[str]) -> Array:
        return in_blocks(texts, lambda block: self._encode(block, top_only=True)[:, 0])

    def encoding_jobs(self, texts: Sequence[str]) -> Sequence[object]:
        if self.plugin:
            return self.plugin.jobs(texts)
        return self._frozen().jobs([piece for pieces in _documents(texts) for piece in pieces])

    def inputs(self, texts: Sequence[str]) -> Inputs:
        (middle, top), scales = self._dense_views(self._encode(texts)), self._scales()
        dense = [scales[0] * middle, scales[1] * top, closeness.between(top, self.anchors)]
        return Inputs(scales[3] * self.weighting.apply(ngrams.counts(texts)), np.hstack(dense))

    def embed(self, inputs: Inputs) -> Array:
        layers = inputs.dense[:, : inputs.dense.shape[1] - len(self.anchors)]
        return np.hstack([layers, self._scales()[3] * ngrams.sketch(inputs.grams, 256)])

    def save(self, folder: Path) -> None:
        super().save(folder)
        self.save_encoder(folder)
        views = {"center": self.center, "mix": self.mix, "anchors": self.anchors}
        np.savez(folder / "views.npz", power=self.power, **views)

    def load(self, folder: Path) -> None:
        super().load(folder)
        self.load_encoder(folder)
        with np.load(folder / "views.npz") as saved:
            self.center, self.mix, self.anchors = saved["center"], saved["mix"], saved["anchors"]
            self.power = float(saved.get("power", 1))

    def _scales(self) -> Array:
        """What each view is multiplied by as an input, so that embeddings follow the shares."""
        middle, top, close, grams = np.maximum(self.mix, 1e-12)
        return np.sqrt(np.array([middle, top + close, 1, grams], np.float32))

    def _dense_views(self, vectors: Array) -> tuple[Array, Array]:
        layers = unit_rows(vectors - self.center)
        return unit_rows(layers[:, :-1].mean(axis=1)), layers[:, -1]

    @cached_property
    def _recent(self) -> recent.Reader:
        return recent.Reader(self._frozen())

    def _frozen(self) -> FrozenEncoder:
        depth, _ = checkpoints.shape(self.checkpoint)
        layers = tuple(dict.fromkeys(round(share * depth) for share in _DEPTHS))
        return self.frozen(layers)

    def _encode(self, texts: Sequence[str], *, top_only: bool = False) -> Array:
        """Unit vectors, shaped (texts, layers, width). A long text is read by sentence."""
        if len(texts) >= _ENOUGH_TO_JUDGE_SCRIPT:
            self._check_script(texts)
        documents = [[text] for text in texts] if self.plugin else _documents(texts)
        pieces = [piece for document in documents for piece in document]
        # Every layer is asked for, so that one pass fills the cache for training too.
        halves = (self.plugin or self._recent).rows(pieces)
        wanted = [row[-1:] for row in halves] if top_only else halves
        # One cast of the whole block is quicker than a cast for each row.
        vectors = unit_rows(np.array(wanted).astype(np.float32))
        if len(pieces) == len(texts):
            return vectors
        vectors *= np.sqrt([len(piece) + 1 for piece in pieces], dtype=np.float32)[:, None, None]
        starts = np.cumsum([0, *map(len, documents[:-1])])
        return unit_rows(np.add.reduceat(vectors, starts))

    def _check_script(self, texts: Sequence[str]) -> None:
        sample = texts[-200:]
        english = self.encoder_name() == ENGLISH_ENCODER
        if english and sum(map(in_other_script, sample)) > len(sample) / 3:
            warnings.warn(
                "many of these texts are not in Latin script, which the English encoder cannot "
                f"read. Use the model \"fusion(encoder='{MULTILINGUAL_ENCODER}')\".",
                AlkitWarning,
                stacklevel=1,
            )


def _documents(texts: Sequence[str]) -> list[list[str]]:
    return [
        sentences(text) if len(text) > MAX_CHARACTERS else [single_spaced(text)] for text in texts
    ]


def _with_names(
    top: Array, y: Array, trust: Array, class_count: int
) -> tuple[Array, Array, Array, prototypes.Prototypes | None]:
    """Each name that the labels do not refute becomes a labelled text, and a prototype.

    `top` has the labelled texts, the names and the unlabelled texts, in that order. Returns which
    of its rows to use, the new `y` and `trust`, and the prototypes.
    """
    labeled, names, unlabeled = np.split(top, [len(y), len(y) + class_count])
    credences = np.ones(class_count)
    if len(np.unique(y)) > 1:
        credences = prototypes.credence(names, labeled, y, trust)
        credences[credences < _LEAST_CREDENCE] = 0
    kept = np.flatnonzero(credences)
    named = None
    if len(kept) and len(unlabeled) >= _FEWEST_FOR_PROTOTYPES:
        named = prototypes.learn(names, credences, labeled, y, unlabeled)
    rows = np.r_[: len(y), len(y) + kept, len(y) + class_count : len(top)]
    return rows, np.r_[y, kept], np.r_[trust, credences[kept]], named


def _choose(
    middle: Array, top: Array, grams: Any, y: Array, trust: Array, class_count: int
) -> ridge.Settings:
    kernels = [ridge.kernel(middle), ridge.kernel(top), closeness.between(top, top)]
    mixes = (_MIXES / _MIXES.sum(axis=1, keepdims=True)).astype(np.float32)
    # A class with one label cannot vote, and is matched best by the layer trained for similarity.
    leanings = (1 + 0.3 * np.sum(np.bincount(y) == 1)) * (mixes[:, 1] + mixes[:, 2])
    kernels.append(ridge.kernel(grams))
    return ridge.choose(np.array(kernels), y, class_count, mixes, leanings, trust)
