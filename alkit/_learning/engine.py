"""The round engine under `Learner`, projects and benchmarks. It trusts its input, and is silent."""

import time
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from alkit._contracts.capabilities import (
    Array,
    Features,
    GivenClasses,
    Label,
    TrainingData,
    offers,
)
from alkit._contracts.errors import naming
from alkit._contracts.kinds import GivenModel, Model, Strategy
from alkit._contracts.task import Answer, Task
from alkit._learning import class_names
from alkit._learning.access import ModelAccess
from alkit._learning.candidates import Candidates, choose
from alkit._learning.classifier import Classifier, fit
from alkit._learning.corpus import Corpus
from alkit._learning.decisions import decided
from alkit._learning.defaults import given_or
from alkit._learning.given_classifier import GivenClassifier
from alkit._learning.given_model import resolve_model
from alkit._learning.machine_labels import Corrected, MachineLabels, Row, corrected, with_checks
from alkit._learning.origin import MOST_UNLABELED, Origin
from alkit._learning.outputs import Labeled
from alkit._learning.pipelines import pipeline_model
from alkit._learning.pool import Pool, checked_picks
from alkit._learning.seeds import derived_seed, stream
from alkit._learning.stopping import FIXED_SAMPLE
from alkit._learning.training import UnweightedWarning, most_unlabeled, trained
from alkit._plugins.needs import cold_needs_of, needs_in, require
from alkit._plugins.open_options import suited
from alkit._plugins.registry import describe, resolve, spec_of


@dataclass(frozen=True)
class Query:
    """A batch, with the pool that it came from for whoever measures it."""

    positions: list[int]
    indices: list[int]
    pool: Pool | None = None
    seconds: float = 0.0
    at_random: bool = False  # The strategy needed a model, and none could be trained yet.
    checks: list[int] = field(default_factory=list)  # Positions picked for their machine labels.


class Engine:
    """A round depends only on the texts, the labels, the specs and the seed.

    Attributes:
        order: The position of each distinct text, in the seeded order.
        model: The model, untrained.
        given: The `Classifier` that it came from, if any.
        labels: The answers by position, sorted. Change them with `set_labels`.
        batches: For each labelled position, a number that is higher for a later batch.
    """

    def __init__(
        self,
        corpus: Corpus,
        *,
        classes: Sequence[Label] | None,
        model: GivenModel,
        strategy: str | Strategy,
        seed: int,
        candidates: Candidates,
        task: Task,
        descriptions: Mapping[Label, str | None] | None = None,
    ) -> None:
        self.corpus, self.task = corpus, task
        model, strategy = given_or(model, task.model), given_or(strategy, task.strategy)
        candidates = "all" if task.scores_all and candidates == "auto" else candidates
        classes = task.classes if classes is None else classes
        self._descriptions = dict(descriptions or {})
        self.given: GivenClassifier | None = None
        if isinstance(model, Classifier):
            self.given = GivenClassifier(model, task, classes)
            self._descriptions = self.given.descriptions | self._descriptions
            model = self.given.to_train(needs_in(task, "strategy", resolve("strategy", strategy)))
            model = given_or(model, task.model)
        self.model: Model = resolve_model(model, task)
        self.labels: dict[int, Answer] = {}
        self.batches: dict[int, int] = {}
        self._stated = None if classes is None else list(classes)
        self._model_as_given, self._seed, self._candidates = model, seed, candidates
        self._strategy = strategy
        require("strategy", built := resolve("strategy", strategy), self.model, task)
        self._needs_features = Features in needs_in(task, "strategy", built)
        self._classifier: Classifier | None = None
        self._machine = MachineLabels()
        self._corrected: Corrected | None = None
        self._helped: Classifier | None = None
        self._fit_seconds = 0.0
        self._withheld: Array = np.empty(0, np.int64)
        distinct = np.flatnonzero(corpus.first_copy == np.arange(len(corpus)))
        # Shuffled, because in a file sorted by class a position gives away the label.
        self.order: Array = stream(seed, "order").permutation(distinct)
        # Chosen once, from the whole pool, so that no round's labels can change it.
        self.model, chose = suited(self.model, len(distinct), lambda at: corpus.at(distinct[at]))
        if chose:
            self._model_as_given = (
                str(spec_of(self.model)) if isinstance(model, str) else self.model
            )

    @property
    def classes(self) -> list[Label]:
        return list(self._declared or self.task.classes_in(self.labels.values()))

    @property
    def exploring(self) -> bool:
        """Fewer than two classes have labels. Nothing is measured yet, even if it `can_predict`."""
        return not self.task.can_train(self.labels.values())

    @property
    def has_learnt(self) -> bool:
        """From people's labels or a machine's, so that there is a model to measure."""
        return not self.exploring or self.task.can_train(row.answer for row in self.helpers.rows)

    @property
    def helpers(self) -> Corrected:
        """The machine labels, corrected in the light of people's."""
        if not (self._machine.said and self._declared):
            return Corrected()
        if self._corrected is None:
            predict = self._own_probabilities if self._people_can_teach(self.model) else None
            available = self._available().tolist()
            self._corrected = corrected(
                self._machine, self.labels, available, predict, self.task, self.classes
            )
        return self._corrected

    @property
    def can_predict(self) -> bool:
        """From the labels, from class names that say something, or as it was trained when given."""
        return self.can_predict_with(self.model) or self.stand_in is not None

    def can_predict_with(self, model: GivenModel) -> bool:
        """Whether `train` would have anything to teach this model."""
        return self._people_can_teach(model) or self.has_learnt

    def _people_can_teach(self, model: GivenModel) -> bool:
        if not self.exploring:
            return True
        worded = class_names.have_words(self._declared or (), self._descriptions)
        return worded and class_names.reads_names(resolve_model(model, self.task))

    @property
    def offers_features(self) -> bool:
        """A model may keep its features for the strategies that cannot do without them."""
        on_request = getattr(self.model, "features_on_request", False)
        return offers(self.model, Features) and (self._needs_features or not on_request)

    @property
    def classifier(self) -> Classifier:
        """Trained on first use, and kept until the labels change."""
        if self.helpers.rows and self.has_learnt:
            if self._helped is None:
                self._helped = self.train(self._model_as_given)
            return self._helped
        return self._own_classifier() if self.stand_in is None else self.stand_in

    @property
    def suggester(self) -> Classifier | None:
        """It knows no machine label, which would become a person's if they took the suggestion."""
        if self.stand_in is None and self._people_can_teach(self.model):
            return self._own_classifier()
        return self.stand_in

    @property
    def stand_in(self) -> Classifier | None:
        """A trained classifier stands in until there are labels to train its like on."""
        if self.given and self.given.stands_in and self.exploring:
            return self.given.classifier
        return None

    @property
    def _declared(self) -> list[Label] | None:
        if self._stated is None and self.given:
            return self.given.classes_with(self.task.classes_in(self.labels.values()))
        return self._stated

    def _own_classifier(self) -> Classifier:
        """It knows no machine label, so the strategy's picks can show where a labeler errs."""
        if self._classifier is None:
            started = time.perf_counter()
            self._classifier = self._trained(self._model_as_given, [])
            self._fit_seconds += time.perf_counter() - started
        return self._classifier

    def _own_probabilities(self, positions: list[int]) -> Array:
        return self._own_classifier().predict_proba(self.corpus.at(positions))

    def set_machine_labels(self, machine: MachineLabels) -> None:
        if machine != self._machine:
            self._machine, self._corrected, self._helped = machine, None, None

    def set_labels(
        self, labels: Mapping[int, Answer], batches: Mapping[int, int] | None = None
    ) -> None:
        """Replace all labels. Without `batches`, the newly labelled texts make one new batch."""
        known = self.batches if batches is None else batches
        newest = max(known.values(), default=-1) + 1
        self.batches = {position: known.get(position, newest) for position in labels}
        if labels != self.labels:
            self.labels, self._classifier = dict(sorted(labels.items())), None
            self._corrected = self._helped = None

    def withhold(self, positions: Array) -> None:
        """Keep these texts from the strategy, and from the unlabelled ones that the model sees."""
        withheld = np.unique(positions)
        if not np.array_equal(withheld, self._withheld):
            self._withheld, self._classifier = withheld, None
            self._corrected = self._helped = None

    def train(self, model: GivenModel) -> Classifier:
        """Any model, trained on what the engine's own is trained on."""
        rows = self.helpers.rows if self.has_learnt else []
        with warnings.catch_warnings() if rows else nullcontext():
            if rows:  # Such a model counts each row once, and the user gave no weights to drop.
                warnings.simplefilter("ignore", UnweightedWarning)
            return self._trained(model, rows)

    def _trained(self, model: GivenModel, rows: Sequence[Row]) -> Classifier:
        classes: GivenClasses | None = self._declared
        if classes and self._descriptions:
            classes = {name: self._descriptions.get(name) for name in classes}
        classifier = Classifier(model=model, seed=self._seed, classes=classes, task=self.task.name)
        helped = [row.position for row in rows]
        texts = self.corpus.at([*self.labels, *helped])
        answers = [*self.labels.values(), *(row.answer for row in rows)]
        weights = np.r_[np.ones(len(self.labels)), [row.weight for row in rows]] if rows else None
        fit(classifier, self.task, texts, answers, self._unlabeled(model, helped), weights)
        others = partial(self.corpus.later_at, self._available()[:MOST_UNLABELED].copy())
        counts = len(self.labels), len(set(helped))
        classifier.origin_ = Origin(*counts, list(dict.fromkeys(texts)), others)
        return classifier

    def pick(self, n: int, exclude: Iterable[int] = (), also_needs: Sequence[type] = ()) -> Query:
        """At most `n` texts. `also_needs` is what the caller will ask of the query's pool."""
        available = self._available(exclude := list(exclude))
        if not (n := min(n, len(available))):
            return Query([], [])
        sampling = stream(self._seed, "candidates", len(self.labels))
        candidates = choose(self._candidates, available, len(self.labels), n, sampling)
        # A spec is built anew, as after a restart or on a worker. An instance is the caller's.
        strategy: Strategy = resolve("strategy", self._strategy)
        name = describe("strategy", strategy)
        # Other strategies may take a model's outputs to mean that two classes have labels.
        needs = [*needs_in(self.task, "strategy", strategy), *also_needs]
        early = not getattr(strategy, "needs_labels", True) and (
            self._people_can_teach(self.model) or self._ranker(needs) is not None
        )
        pool = self._pool(candidates, needs, name, with_model=early or not self.exploring)

        started, fit_before = time.perf_counter(), self._fit_seconds
        can_do_cold = all(map(pool.offers, cold_needs_of(strategy, self.task)))
        at_random = self.exploring and not (early or can_do_cold)
        if at_random:
            indices = pool.top(pool.rng.random(len(pool)), n)
        else:
            with naming(name):
                indices = checked_picks(strategy.query(pool, n), n, len(pool), name)
        seconds = time.perf_counter() - started - (self._fit_seconds - fit_before)
        positions = candidates[indices].tolist()
        if not (interest := self.helpers.interest):
            return Query(positions, indices, pool, seconds, at_random)
        count = len(self.labels)
        rng = stream(self._seed, "checks", count)
        positions, checks = with_checks(positions, interest, exclude, self.task, count, rng)
        return Query(positions, [], seconds=seconds, checks=checks)

    def fixed_predictions(self) -> list[Answer]:
        """The model's answers for the sample on which stopping rules compare rounds."""
        if self.exploring:
            return []
        # Machine labels would steady the predictions long before people's had done their work.
        return decided(self._own_classifier(), self.corpus.at(self.order[:FIXED_SAMPLE]))

    def _available(self, exclude: Iterable[int] = ()) -> Array:
        """One position for each text that could be picked, in the seeded order."""
        taken = np.append(self.corpus.first_copy[[*self.labels, *exclude]], self._withheld)
        return np.asarray(self.order[~np.isin(self.order, taken)])

    def _unlabeled(self, model: GivenModel, exclude: Iterable[int] = ()) -> list[str]:
        most = most_unlabeled(resolve_model(model, self.task))
        return self.corpus.at(self._available(exclude)[:most])

    def _retrain(
        self, texts: list[str], y: Array, seed: int | None, weights: Array | None
    ) -> Model:
        if seed is None:
            seed = derived_seed(self._seed, "model", len(self.labels))
        model, classes = resolve_model(self._model_as_given, self.task), self.classes
        told = class_names.for_model(model, self._declared, self._descriptions, can_train=True)
        (y, targets), unlabeled = self.task.for_plugins(y), self._unlabeled(model)
        data = TrainingData(texts, y, tuple(classes), seed, unlabeled, weights, told, targets)
        return trained(model, data)

    def _ranker(self, needs: Sequence[type]) -> Model | None:
        """The stand-in, if it has these outputs."""
        if self.stand_in is None or not (self.given and self.given.gives(needs)):
            return None
        return pipeline_model(self.stand_in, self.task).as_trained(self.classes)

    def _pool(
        self, candidates: Array, needs: Sequence[type], strategy_name: str, *, with_model: bool
    ) -> Pool:
        texts, known, fields = self.corpus.at(candidates), list(self.labels), self.corpus.fields_at
        ranker = self._ranker(needs) if with_model else None
        access = ModelAccess(
            ranker or self.model,
            (lambda: ranker or self._own_classifier().model_) if with_model else None,
            self.classes,
            needs=needs,
            seed=derived_seed(self._seed, "dropout", len(self.labels)),
            any_text=texts[0],
            retrain=self._retrain,
            unoffered=None if self.offers_features else Features,
            task=self.task,
        )
        y = self.task.targets(self.labels.values(), access.classes)
        _, batches = np.unique([self.batches[position] for position in known], return_inverse=True)
        labeled = Labeled(self.corpus.at(known), y, access, batches, partial(fields, known))
        rng = stream(self._seed, "strategy", len(self.labels))
        return Pool(texts, access, labeled, rng, strategy_name, partial(fields, candidates))
