"""The public face of the round engine: pick texts, take labels, retrain."""

import logging
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from alkit._contracts import inputs
from alkit._contracts.capabilities import GivenClasses, Label
from alkit._contracts.errors import AlkitWarning, InputError
from alkit._contracts.kinds import GivenModel, Strategy
from alkit._contracts.stopping import Snapshot
from alkit._contracts.task import Answer, task_named
from alkit._learning import f1
from alkit._learning.candidates import Candidates, checked_candidates
from alkit._learning.classifier import Classifier
from alkit._learning.corpus import HeldCorpus
from alkit._learning.decisions import decided
from alkit._learning.defaults import DEFAULT_MODEL, DEFAULT_STRATEGY, DEFAULT_TASK, given_or
from alkit._learning.engine import Engine
from alkit._learning.reading_order import ReadingOrder
from alkit._learning.seeds import checked_seed
from alkit._plugins.registry import resolve

_log = logging.getLogger("alkit")


class Learner:
    """Picks the texts that are most worth labelling, and trains a classifier on the answers.

    A round depends only on the texts, the labels so far, the specs and the seed.

    ```python
    learner = alkit.Learner(texts)
    picks = learner.query(10)
    learner.teach(picks, [input(texts[position]) for position in picks])
    learner.classifier.predict(["Where is my parcel?"])
    ```

    Args:
        texts: Any sequence of strings. Positions in it count from 0.
        classes: Every class. Leave it out to accept new classes as they appear. A dict maps each
            name to a description or None. The default model predicts from these with no labels.
        model: A spec, an instance, or a scikit-learn pipeline that takes raw text. A trained
            `Classifier` ranks the texts until two classes have labels, and is then set aside.
        strategy: A spec or an instance.
        seed: The source of all randomness.
        candidates: How many unlabelled texts a round scores. "auto" grows from 1,000 to 20,000
            with the labels, a number draws a fresh sample each round, and "all" or None is no cap.
            A function `(positions, label_count, rng)` returns the positions to score.
        fields: What else a strategy may know of each text, as `pool.fields`: a dict for each
            text, a dict of columns such as `{"cost": costs}`, or a data frame.
        task: "single_label", "multi_label" for any number of classes a text, or "screening". Each
            has its own default model and strategy. If `model` is a `Classifier`, the default is
            its task.

    Raises:
        AlkitError: An argument cannot be used, or the model lacks what the strategy needs.
    """

    def __init__(
        self,
        texts: Iterable[str],
        *,
        classes: GivenClasses | None = None,
        model: GivenModel = DEFAULT_MODEL,
        strategy: str | Strategy = DEFAULT_STRATEGY,
        seed: int = 0,
        candidates: Candidates = "auto",
        fields: Iterable[Mapping[str, Any]] | Mapping[str, Iterable[Any]] | None = None,
        task: str = DEFAULT_TASK,
    ) -> None:
        kind = task_named(given_or(task, model.task) if isinstance(model, Classifier) else task)
        corpus = HeldCorpus(texts, fields)
        self._declared = kind.declare(classes)
        self._engine = Engine(
            corpus,
            classes=self._declared,
            descriptions=inputs.as_descriptions(classes),
            model=model,
            # Once, so that it may keep state.
            strategy=resolve("strategy", given_or(strategy, kind.strategy)),
            seed=checked_seed(seed),
            candidates=checked_candidates(candidates),
            task=kind,
        )
        self._order = ReadingOrder(corpus.first_copy)
        self._said_exploring = self._said_set_aside = False
        if (given := self._engine.given) and given.unusable:
            message = f"what the given classifier has learnt is not used: {given.unusable}"
            warnings.warn(message, AlkitWarning, stacklevel=2)
        if blanks := int((corpus.first_copy < 0).sum()):
            message = f"{blanks} of {len(corpus)} texts are blank, and will never be picked."
            warnings.warn(message, AlkitWarning, stacklevel=2)

    @property
    def labels(self) -> dict[int, Any]:
        """The labels so far, by position. In a multi-label task each is a list of classes."""
        shown = self._engine.task.shown
        return {position: shown(answer) for position, answer in self._engine.labels.items()}

    @property
    def unknown(self) -> dict[int, list[Label]]:
        """By position, the classes that a label says nothing of. To resume, `teach` these too."""
        unknown_in, labels = self._engine.task.unknown_in, self._engine.labels
        return {p: inputs.in_order(left) for p in labels if (left := unknown_in(labels[p]))}

    @property
    def classes(self) -> list[Label]:
        """The classes as declared, or else those seen so far and a given classifier's, sorted."""
        return self._engine.classes

    @property
    def exploring(self) -> bool:
        """True until two classes have labels. Till then only the class names can train a model."""
        return self._engine.exploring

    @property
    def classifier(self) -> Classifier:
        """A classifier trained from scratch on the labels so far, on first use."""
        return self._engine.classifier

    def query(self, n: int, *, exclude: Iterable[int] = ()) -> list[int]:
        """Returns the positions of `n` distinct unlabelled texts, best first.

        Nothing is reserved: until more is taught, the same call gives the same picks. Copies of a
        labelled or excluded text are never picked.

        Args:
            n: How many to pick. There are fewer if fewer are left.
            exclude: Positions not to pick.

        Raises:
            AlkitError: `n` is below 1, a position is out of range, or a plugin broke its contract.
        """
        if not inputs.is_whole(n) or n < 1:
            raise InputError(f"cannot pick {n!r} texts. Ask for a whole number, 1 or more.")
        query = self._engine.pick(int(n), excluded := self._positions(exclude))
        self._order.offer(query.positions, excluded)
        if query.at_random and not self._said_exploring:
            self._said_exploring = True
            _log.warning("Exploring: picks are random until %s.", self._engine.task.when_trainable)
        return query.positions

    def teach(
        self,
        positions: Iterable[int],
        labels: Iterable[Any],
        *,
        unknown: Mapping[int, Iterable[Label]] | None = None,
    ) -> None:
        """Record labels, all or nothing. Teaching a position again corrects it.

        The texts that are new to the learner make one batch of `pool.labeled.batches`.

        Args:
            positions: Any positions, picked or not.
            labels: A string or an integer for each. In a multi-label task, a list of all the
                classes that each has, which may be empty.
            unknown: In a multi-label task, by position, the classes that nobody was asked about.
                A text is taught as lacking every other class that its label leaves out.

        Raises:
            AlkitError: A position is out of range, or a label is missing or not a declared class.
        """
        places = self._positions(positions)
        answers = self._engine.task.parse(labels, self._declared)
        inputs.check_paired(places, answers, "positions")
        taught: dict[int, Answer] = {}
        for place, answer in zip(places, answers, strict=True):
            if taught.setdefault(place, answer) != answer:
                raise InputError(f"position {place} is given two labels at once. Keep one.")
        if unknown:
            taught |= self._with_unknown(taught, unknown)
        if self._engine.task.several and not self._declared:
            self._warn_of_late_classes(taught)
        stood_in = self._engine.stand_in is not None
        self._engine.set_labels(self._engine.labels | taught)
        self._order.read(taught)
        if stood_in and not (self.exploring or self._said_set_aside):
            self._said_set_aside = True
            warnings.warn(
                "the given classifier is now set aside. The learner trains a new one on its own "
                f"{len(self._engine.labels)} labels alone, which may be far less accurate. To keep "
                "what the old one learnt, add its training texts to the learner's texts, and teach "
                "their labels.",
                AlkitWarning,
                stacklevel=2,
            )

    def forget(self, positions: Iterable[int]) -> None:
        """Make texts unlabelled again.

        Args:
            positions: Any positions, labelled or not.

        Raises:
            AlkitError: A position is out of range.
        """
        gone, labels = set(self._positions(positions)), self._engine.labels
        self._engine.set_labels({p: label for p, label in labels.items() if p not in gone})

    def snapshot(
        self, *, audit_texts: Iterable[str] = (), audit_labels: Iterable[Any] = ()
    ) -> Snapshot:
        """Returns this round, to append to the history that a stopping rule's `check` takes.

        A text counts as picked if `query` returned it, unless the next `query` came before it or a
        later pick of its batch was taught, and did not exclude it. A pick counts as skipped while
        it has no label, if it or a later pick of its batch was taught. So does any excluded text.

        Args:
            audit_texts: A uniform sample of the texts, which the learner was never taught.
            audit_labels: Their true labels.

        Raises:
            AlkitError: The audit's texts and labels do not pair up.
        """
        engine = self._engine
        texts = inputs.as_texts(audit_texts)
        truth = engine.task.parse_truth(audit_labels, self._declared)
        inputs.check_paired(texts, truth, "audit texts")
        tested, guesses = ([], []) if self.exploring else (truth, decided(self.classifier, texts))
        hits = engine.task.hits(tested, guesses)
        micro = f1.micro(f1.outcomes(engine.task, zip(tested, guesses, strict=True)))
        return Snapshot(
            labels=len(engine.labels) + len(truth),
            predictions=tuple(engine.fixed_predictions()),
            audit_size=len(hits),
            untrained=len(truth),
            audit_correct=sum(hits),
            **self._order.snapshot_fields(engine.labels),
            audit_f1=micro["worst"] if hits else 0.0,
            audit_f1_worth=micro["worth"],
        )

    def _with_unknown(self, taught: dict[int, Answer], unknown: Any) -> dict[int, Answer]:
        task = self._engine.task
        if not task.several:
            raise InputError('unknown is only for task="multi_label". Leave it out.')
        if not isinstance(unknown, Mapping) or not unknown.keys() <= taught.keys():
            raise InputError(
                "unknown must map positions that are taught in this call to lists of classes, "
                'as in {3: ["card"]}.'
            )
        found = {}
        for place, names in unknown.items():
            [left], answer = task.parse([names], self._declared), taught[place]
            both = *task.present_in(left), *task.unknown_in(answer)
            found[int(place)] = task.answer(task.present_in(answer), both)
        return found

    def _warn_of_late_classes(self, taught: dict[int, Answer]) -> None:
        """Only the user knows whether the earlier texts lack a new class, or were never asked."""
        task, known = self._engine.task, set(self.classes)
        earlier = [task.unknown_in(a) for p, a in self._engine.labels.items() if p not in taught]
        new = (name for name in task.classes_in(taught.values()) if name not in known)
        if late := [name for name in new if any(name not in unknown for unknown in earlier)]:
            warnings.warn(
                f"the texts that were taught earlier now count as lacking {late}. If nobody was "
                f"asked, teach them again with unknown=dict.fromkeys(positions, {late}). "
                "If they do lack it, list every class in classes=, and this warning goes.",
                AlkitWarning,
                stacklevel=3,
            )

    def _positions(self, given: Iterable[int]) -> list[int]:
        return inputs.as_positions(given, len(self._engine.corpus))
