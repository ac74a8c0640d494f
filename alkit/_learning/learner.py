"""The round engine: pick texts, take labels, retrain."""

import logging
import time
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from alkit._contracts import inputs as _inputs
from alkit._contracts.capabilities import Array, Label
from alkit._contracts.errors import AlkitWarning, InputError
from alkit._contracts.stopping import Snapshot
from alkit._learning import candidates as _candidates
from alkit._learning.classifier import DEFAULT_MODEL, Classifier, resolve_model
from alkit._learning.corpus import Corpus, HeldCorpus
from alkit._learning.outputs import Labeled, ModelAccess
from alkit._learning.pool import Pool
from alkit._learning.seeds import checked_seed, derived_seed, stream
from alkit._learning.stopping import FIXED_SAMPLE
from alkit._plugins.needs import needs_of, require
from alkit._plugins.registry import describe, resolve

DEFAULT_STRATEGY = "auto"
UNLABELED_SAMPLE = 1_000

_log = logging.getLogger("alkit")


@dataclass(frozen=True)
class Query:
    """A batch, with the pool that it came from for whoever measures it."""

    positions: list[int]
    indices: list[int]
    pool: Pool | None
    seconds: float


class Learner:
    """Picks the texts that are most worth labelling, and trains a classifier on the answers.

    A round depends only on the texts, the labels so far, the specs and the seed.

    Args:
        texts: Any sequence of strings. Positions in it count from 0.
        classes: Every class. Leave it out to accept new classes as they appear.
        model: A spec, an instance, or a scikit-learn pipeline that takes raw text.
        strategy: A spec or an instance.
        seed: The source of all randomness.
        candidates: How many unlabelled texts a round scores. "auto" grows from 1,000 to 20,000
            with the labels, a number draws a fresh sample each round, and "all" or None is no cap.
            A function `(positions, label_count, rng)` returns the positions to score.
    """

    def __init__(
        self,
        texts: Iterable[str],
        *,
        classes: Sequence[Label] | None = None,
        model: Any = DEFAULT_MODEL,
        strategy: Any = DEFAULT_STRATEGY,
        seed: int = 0,
        candidates: _candidates.Candidates = "auto",
    ) -> None:
        self._texts = texts if isinstance(texts, Corpus) else HeldCorpus(texts)
        self._declared = None if classes is None else _inputs.as_classes(classes)
        self._seed = checked_seed(seed)
        _candidates.check_candidates(candidates)
        self._candidates = candidates
        self._model_as_given, self._model = model, resolve_model(model)
        self._strategy = resolve("strategy", strategy)
        require("strategy", self._strategy, self._model)

        self._labels: dict[int, Label] = {}
        self._classifier: Classifier | None = None
        self._fit_seconds = 0.0
        self._said_exploring = False
        distinct = np.flatnonzero(self._texts.first_copy == np.arange(len(self._texts)))
        # Shuffled, because in a file sorted by class a position gives away the label.
        self._order = stream(self._seed, "order").permutation(distinct)
        if blanks := int((self._texts.first_copy < 0).sum()):
            message = f"{blanks} of {len(self._texts)} texts are blank, and will never be picked."
            warnings.warn(message, AlkitWarning, stacklevel=2)

    @property
    def labels(self) -> dict[int, Label]:
        """The labels so far, by position."""
        return dict(sorted(self._labels.items()))

    @property
    def classes(self) -> list[Label]:
        """The classes as declared, or else those seen so far, sorted."""
        return list(self._declared or _inputs.sorted_classes(self._labels.values()))

    @property
    def exploring(self) -> bool:
        """True until two classes have labels. Till then no model is trained."""
        return len(set(self._labels.values())) < 2

    @property
    def classifier(self) -> Classifier:
        """A classifier trained from scratch on the labels so far, on first use."""
        if self._classifier is None:
            started = time.perf_counter()
            self._classifier = self._train(self._model_as_given)
            self._fit_seconds += time.perf_counter() - started
        return self._classifier

    def query(self, n: int, *, exclude: Iterable[int] = ()) -> list[int]:
        """The positions of `n` distinct unlabelled texts, best first; fewer if fewer are left.

        Nothing is reserved: until more is taught, the same call gives the same picks. Copies of a
        labelled or excluded text are never picked.
        """
        return self._query(n, exclude).positions

    def teach(self, positions: Iterable[int], labels: Iterable[Label]) -> None:
        """Record labels for any positions, all or nothing. Teaching one again corrects it."""
        places = _inputs.as_positions(positions, len(self._texts))
        answers = _inputs.as_labels(labels)
        _inputs.check_paired(places, answers, "positions")
        if self._declared:
            _inputs.check_known(answers, self._declared)
        taught: dict[int, Label] = {}
        for place, answer in zip(places, answers, strict=True):
            if taught.setdefault(place, answer) != answer:
                raise InputError(f"position {place} is given two labels at once. Keep one.")
        self._replace_labels(self._labels | taught)

    def forget(self, positions: Iterable[int]) -> None:
        """Make these texts unlabelled again."""
        gone = set(_inputs.as_positions(positions, len(self._texts)))
        self._replace_labels({p: label for p, label in self._labels.items() if p not in gone})

    def snapshot(
        self, *, audit_texts: Iterable[str] = (), audit_labels: Iterable[Label] = ()
    ) -> Snapshot:
        """This round, to append to the history that a stopping rule's `check` takes.

        The audit is a uniform sample of labelled texts that the learner was never taught.
        """
        texts, truth = _inputs.as_texts(audit_texts), _inputs.as_labels(audit_labels)
        _inputs.check_paired(texts, truth, "audit texts")
        count = len(self._labels) + len(truth)
        if self.exploring:
            return Snapshot(labels=count)
        fixed = self._texts.at(self._order[:FIXED_SAMPLE])
        predicted = self.classifier.predict([*fixed, *texts]).tolist()
        return Snapshot(
            labels=count,
            predictions=tuple(predicted[: len(fixed)]),
            audit_size=len(truth),
            audit_correct=sum(a == b for a, b in zip(predicted[len(fixed) :], truth, strict=True)),
        )

    def _train(self, model: Any) -> Classifier:
        """Any model, trained on what the learner's own is trained on."""
        labels = self.labels
        return Classifier(model=model, seed=self._seed, classes=self._declared).fit(
            self._texts.at(labels),
            list(labels.values()),
            unlabeled=self._texts.at(self._available()[:UNLABELED_SAMPLE]),
        )

    def _replace_labels(self, labels: dict[int, Label]) -> None:
        if labels != self._labels:
            self._labels, self._classifier = labels, None

    def _available(self, exclude: Sequence[int] = ()) -> Array:
        """One position for each text that could be picked, in the seeded order."""
        taken = self._texts.first_copy[[*self._labels, *exclude]]
        available: Array = self._order[~np.isin(self._order, taken)]
        return available

    def _query(self, n: int, exclude: Iterable[int] = (), also_needs: Sequence[Any] = ()) -> Query:
        if not _inputs.is_whole(n) or n < 1:
            raise InputError(f"cannot pick {n!r} texts. Ask for a whole number, 1 or more.")
        available = self._available(_inputs.as_positions(exclude, len(self._texts)))
        if not (n := min(int(n), len(available))):
            return Query([], [], None, 0.0)
        sampling = stream(self._seed, "candidates", len(self._labels))
        candidates = _candidates.choose(self._candidates, available, len(self._labels), n, sampling)
        pool = self._pool(candidates, also_needs)

        started, fit_before = time.perf_counter(), self._fit_seconds
        if self._strategy_can_run(pool):
            indices = pool._checked_picks(self._strategy.query(pool, n), n)
        else:
            indices = pool.top(pool.rng.random(len(pool)), n)
        seconds = time.perf_counter() - started - (self._fit_seconds - fit_before)
        return Query([int(candidates[index]) for index in indices], indices, pool, seconds)

    def _pool(self, candidates: Array, also_needs: Sequence[Any]) -> Pool:
        labels, classes, texts = self.labels, self.classes, self._texts.at(candidates)
        access = ModelAccess(
            self._model,
            None if self.exploring else lambda: self.classifier.model_,
            classes,
            needs=[*needs_of("strategy", self._strategy), *also_needs],
            seed=derived_seed(self._seed, "dropout", len(labels)),
            any_text=texts[0],
        )
        index_of = {name: index for index, name in enumerate(classes)}
        y = [index_of[label] for label in labels.values()]
        return Pool(
            texts,
            access,
            Labeled(self._texts.at(labels), y, access),
            stream(self._seed, "strategy", len(labels)),
            describe("strategy", self._strategy),
        )

    def _strategy_can_run(self, pool: Pool) -> bool:
        if not self.exploring:
            return True
        attribute = "cold_needs" if hasattr(self._strategy, "cold_needs") else "needs"
        can_run = all(map(pool.offers, needs_of("strategy", self._strategy, attribute)))
        if not (can_run or self._said_exploring):
            self._said_exploring = True
            _log.warning("Exploring: picks are random until two classes have labels.")
        return can_run
