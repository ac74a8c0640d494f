"""What a model must do. Each check trains its own, so that one fault does not spread."""

import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from alkit._contracts.capabilities import (
    METHOD_OF,
    DropoutSamples,
    Embeddings,
    Explanations,
    Features,
    Logits,
    Marginals,
    Probabilities,
    Saving,
    offers,
)
from alkit._contracts.errors import PluginError
from alkit._contracts.task import ONE_OF
from alkit._learning.access import ModelAccess
from alkit._learning.classifier import Classifier
from alkit._learning.explanation import explain
from alkit._learning.outputs import Outputs
from alkit._learning.pipelines import NoWeightsError
from alkit._learning.training import UnweightedWarning
from alkit.testing import _generators
from alkit.testing._pickles import holds_pickle
from alkit.testing._subject import NotApplicable, Subject
from alkit.testing._texts import AWKWARD, BLANK, CLASSES, LONG
from alkit.testing._trained import (
    LABELED,
    LABELS,
    SCORED,
    Rows,
    access_to,
    differing,
    rows_of,
    train,
)

_ORDINARY = "on ordinary texts"
_ROUNDING = 0.05  # In bf16, another batch size alone moves an output by a few per cent.


def valid_outputs(subject: Subject) -> None:
    with subject.facing(_ORDINARY):
        model = train(subject)
        apart = rows_of(subject, access_to(subject, model))
        together = rows_of(
            subject, access_to(subject, model, needs=[Probabilities, Embeddings]), dropout=True
        )
    joint = callable(getattr(model, "probabilities_and_embeddings", None))
    if joint and (changed := differing(apart, together)):
        raise subject.fault(
            f"gave other {changed} from probabilities_and_embeddings",
            "Return what the two methods do, in that order.",
        )


def edge_sizes(subject: Subject) -> None:
    situation = "with two classes, one label for each and no unlabelled texts"
    with subject.facing(situation, "Cap folds, neighbours and the like at what there is."):
        access = access_to(subject, train(subject, LABELS[:2], CLASSES[:2], ()), CLASSES[:2])
        rows_of(subject, access)
    with subject.facing("on blank, very long and non-Latin texts", "Give every text a row."):
        rows_of(subject, access, (*BLANK, *AWKWARD, LONG))
    with subject.facing("on a single text", "Keep the texts' axis when its length is one."):
        rows_of(subject, access, SCORED[:1], dropout=True)
    with subject.facing("when trained on repeated texts", "A strategy's refit may draw them."):
        rows_of(subject, access_to(subject, train(subject, LABELS[:3] * 3, texts=LABELED[:3] * 3)))


def unseen_classes(subject: Subject) -> None:
    classes = ("first", CLASSES[0], "middle", *CLASSES[1:], "last")
    fix = "Give a column to each of data.classes, in that order, labelled yet or not."
    with subject.facing("when 3 of the 6 classes in data.classes have no label yet", fix):
        rows = rows_of(
            subject,
            access_to(subject, train(subject, classes=classes), classes),
            LABELED,
            dropout=True,
        )
    # Not a test of accuracy: a model that has learnt nothing passes.
    packed = [CLASSES.index(label) for label in LABELS]
    if np.array_equal(np.argmax(rows[METHOD_OF[subject.task.output]], axis=1), packed):
        raise subject.fault("moved the labelled classes to the first columns", fix)


def independent_rows(subject: Subject) -> None:
    with subject.facing(_ORDINARY):
        access = access_to(subject, train(subject))
        among_others, alone = rows_of(subject, access), rows_of(subject, access, SCORED[::-3])
    expected = {name: rows[::-3] for name, rows in among_others.items()}
    if changed := differing(expected, alone, _ROUNDING):
        raise subject.fault(
            f"gave a text other {changed} in another batch",
            "Keep rows in the order of the texts, and learn scales and vocabularies only in fit.",
        )


def features_before_fit(subject: Subject) -> None:
    _require(subject, Features)
    with subject.facing("before fit", "If the vectors need training, call the method embeddings."):
        Outputs(SCORED, ModelAccess(subject.fresh(), None, (), task=subject.task)).features()


def logits_match_probabilities(subject: Subject) -> None:
    _require(subject, Logits)
    with subject.facing(_ORDINARY):
        outputs = Outputs(SCORED, access_to(subject, train(subject)))
        probabilities = outputs.probabilities()
    rename = "If logits is a helper of your own, rename it: alkit calls that method with texts."
    try:
        with subject.facing("in logits", "Take texts, and return a score for each class."):
            logits = outputs.logits()
    except PluginError as error:
        raise PluginError(f"{error} {rename}") from error.__cause__
    # The order alone, since a model may scale its logits before the softmax.
    by_logit = np.take_along_axis(probabilities, np.argsort(logits, axis=1), axis=1)
    if np.diff(by_logit, axis=1).min() < -1e-3:
        raise subject.fault(
            "ranked the classes one way by logits and another by probabilities",
            f"Return the scores that go into the softmax, in the order of data.classes. {rename}",
        )


def sample_weight_counts(subject: Subject) -> None:
    def rows(weights: list[float] | None) -> Rows:
        try:
            with warnings.catch_warnings(action="error", category=UnweightedWarning):
                return rows_of(subject, access_to(subject, train(subject, weights=weights)))
        except (UnweightedWarning, NoWeightsError):
            raise NotApplicable("it does not take sample_weight") from None

    with subject.facing("with sample_weight", "It is None, or a number from 0 for each text."):
        even, uneven = rows([1.0] * len(LABELS)), rows([9.0, 0.0, 0.5, 3.0, 0.2, 0.0] + [1.0] * 6)
        plain = rows(None)
    if not differing(even, uneven, 0):
        raise subject.fault(
            "read data.sample_weight, but gave the same outputs for other weights",
            "Multiply each text's loss by its weight.",
        )
    if changed := differing(plain, even, _ROUNDING):
        raise subject.fault(
            f"gave other {changed} with weights of 1 than with none", "Treat None as all ones."
        )


def unknown_is_not_absent(subject: Subject) -> None:
    _require(subject, Marginals)

    def marginals(hidden: float) -> Rows:
        targets = ONE_OF.indicators(LABELS, CLASSES)
        targets[:6, 0] = hidden
        classifier = Classifier(model=subject.fresh(), classes=CLASSES, task=subject.task.name)
        return {"marginals": list(classifier.fit(LABELED, targets).predict_proba(LABELED))}

    fix = "Leave a text out of a class's loss where data.targets is NaN."
    with subject.facing("when a class is unknown for half of the texts", fix):
        unknown, absent, present = map(marginals, (np.nan, 0, 1))
    # A model that learns nothing of the class passes.
    if differing(absent, present) and not differing(unknown, absent, 0):
        raise subject.fault("learnt the same where a class is unknown as where it is absent", fix)


def dropout_on_in_samples(subject: Subject) -> None:
    _require(subject, DropoutSamples)
    with subject.facing(_ORDINARY):
        samples = Outputs(SCORED, access_to(subject, train(subject))).dropout_samples(5)
    if (samples == samples[0]).all():
        raise subject.fault(
            "gave the same probabilities in every dropout pass",
            "Turn dropout on, and seed it once for all passes.",
        )


def dropout_off_afterwards(subject: Subject) -> None:
    _require(subject, DropoutSamples)
    with subject.facing(_ORDINARY):
        access = access_to(subject, train(subject))
        before = rows_of(subject, access)
        Outputs(SCORED, access).dropout_samples(2)
        after = rows_of(subject, access)
    if changed := differing(before, after):
        raise subject.fault(
            f"gave other {changed} after dropout_samples",
            "Turn dropout off at the end of both fit and dropout_samples.",
        )


def spans_inside_text(subject: Subject) -> None:
    _require(subject, Explanations)
    with subject.facing(_ORDINARY):
        model = train(subject)
    fix = "Count characters in the text exactly as it was given."
    with subject.facing("on texts with odd spacing or in other scripts", fix):
        Outputs(AWKWARD, access_to(subject, model)).explanations()
    if getattr(model, "explainer", None) is not None:
        with subject.facing("with the explainer that the model names"):
            explain(AWKWARD, access_to(subject, model))


def same_seed(subject: Subject) -> None:
    runs = []
    for offset in range(2):
        _generators.reseed(offset)
        with subject.facing(_ORDINARY):
            runs.append(rows_of(subject, access_to(subject, train(subject)), dropout=True))
    if changed := differing(runs[0], runs[1]):
        raise subject.fault(
            f"gave other {changed} in a second run with the same seed",
            "Draw all randomness from data.seed, or in dropout_samples from its seed.",
        )


def no_state(subject: Subject) -> None:
    with subject.facing(_ORDINARY):
        access = access_to(subject, train(subject))
        first = rows_of(subject, access)
        rows_of(subject, access, LABELED)
        rows_of(subject, access_to(subject, train(subject, (*LABELS[1:], LABELS[0]))))
        again = rows_of(subject, access)
    if changed := differing(first, again):
        raise subject.fault(
            f"gave other {changed} after more calls and the training of a copy",
            "Keep no state between calls: learn only in fit, on self, and end it with dropout off.",
        )


def global_generators(subject: Subject) -> None:
    def work() -> None:
        with subject.facing(_ORDINARY):
            rows_of(subject, access_to(subject, train(subject)), dropout=True)

    fix = "Seed a generator of your own from data.seed. With torch, use torch.random.fork_rng."
    subject.leaves_generators_alone(work, fix)


def saves_and_loads(subject: Subject) -> None:
    _require(subject, Saving)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        with subject.facing(_ORDINARY):
            model, folder = train(subject), Path(scratch)
            expected = rows_of(subject, access_to(subject, model))
        with subject.facing("in save"):
            model.save(folder)
        if pickles := [f.name for f in folder.rglob("*") if f.is_file() and holds_pickle(f)]:
            raise subject.fault(
                f"saved a pickle in {pickles[0]}", "Use JSON, npz of plain arrays, or safetensors."
            )
        fix = "Write in save, and restore in load, all that fit sets."
        with subject.facing("after load", fix):
            loaded = subject.fresh()
            loaded.load(folder)
            restored = rows_of(subject, access_to(subject, loaded))
    if changed := differing(expected, restored):
        raise subject.fault(f"gave other {changed} after save and load", fix)


CHECKS = (
    valid_outputs,
    edge_sizes,
    unseen_classes,
    independent_rows,
    features_before_fit,
    logits_match_probabilities,
    sample_weight_counts,
    dropout_on_in_samples,
    dropout_off_afterwards,
    spans_inside_text,
    same_seed,
    no_state,
    global_generators,
    saves_and_loads,
    unknown_is_not_absent,
)


def _require(subject: Subject, capability: Any) -> None:
    if not offers(subject.unused, capability) or capability in subject.task.withheld:
        raise NotApplicable(f"it has no {METHOD_OF[capability]} method")
