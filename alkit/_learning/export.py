"""A classifier as a folder that runs without alkit."""

import copy
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from alkit._contracts import inputs
from alkit._contracts.capabilities import Array, Pretrained, lacking
from alkit._contracts.errors import AlkitWarning, InputError
from alkit._learning import export_card, export_check, export_folder, f1
from alkit._learning.decisions import decided, decided_from
from alkit._learning.origin import MOST_UNLABELED, Figures
from alkit._learning.seeds import checked_seed, derived_seed, stream
from alkit._plugins.needs import in_words, needs_of
from alkit._plugins.registry import describe, resolve, spec_of

if TYPE_CHECKING:
    from alkit._learning.classifier import Classifier

Audit = Callable[["Classifier"], Figures | None]
_FEWEST_TO_DISTIL = 20
_ONE_HELD_OUT_IN, _MOST_HELD_OUT = 10, 500
_TEXTS_COMPARED = 64


def export(
    classifier: "Classifier",
    folder: Path,
    format: Any,
    *,
    unlabeled: Iterable[str] = (),
    audit_texts: Iterable[str] = (),
    audit_labels: Iterable[Any] = (),
    student: str | None = None,
) -> Figures:
    """Whatever can be refused is refused before the minutes that distilling takes."""
    exporter, origin = resolve("exporter", format), classifier.origin_
    distils = must_distill(exporter, classifier.model_, student)
    if classifier.task_.several and not getattr(exporter, "multi_label", False):
        raise InputError(
            f"{describe('exporter', exporter)} is not written for several labels a text. "
            'Use the format "onnx" or "transformers".'
        )
    export_folder.check_free(folder)
    given = inputs.as_texts(audit_texts)
    audit = _audit_of(classifier, given, audit_labels) or origin.audit
    others = [*inputs.as_texts(unlabeled), *origin.unlabeled()]
    texts = _distinct([*_sample(others, checked_seed(classifier.seed)), *origin.labeled], given)

    made, distilling = classifier, None
    if distils:
        made, distilling = _distilled(classifier, texts, student)
        distilling["teacher_accuracy"] = export_card.brief(audit(classifier) if audit else None)
    spec = spec_of(exporter)
    card = {
        "format": spec.name if spec else type(exporter).__name__,
        "task": classifier.task_.name,
        "model": str(spec_of(classifier.model_) or type(classifier.model_).__name__),
        "classes": classifier.classes_.tolist(),
        "thresholds": None if (cuts := classifier.task_.thresholds) is None else list(cuts),
        "labels": origin.label_count,
        "machine_labeled": origin.machine_count,
        "accuracy": export_card.brief(audit(made) if audit else None),
        "student": distilling,
        "requires": list(map(export_check.as_checked, getattr(exporter, "requires", ()))),
    }
    card["warnings"] = export_card.doubts(card)
    with export_folder.replacing(folder) as new:
        exporter.export(made.model_, new, card["classes"], card["thresholds"])
        name = describe("exporter", exporter)
        card["checked"] = export_check.compare(new, made, texts[:_TEXTS_COMPARED], name)
        export_folder.write_card(new, card, export_card.readme(card))
    for doubt in card["warnings"]:
        warnings.warn(doubt[0].lower() + doubt[1:], AlkitWarning, stacklevel=3)
    return card


def must_distill(exporter: object, model: object, student: str | None = None) -> bool:
    """Refuses a model that the exporter can take neither as it is nor as a student."""
    name, needs = describe("model", model), needs_of("exporter", exporter)
    if not lacking(model, needs):
        if student is not None:
            raise InputError(f"{name} is exported as it is. Leave the student out.")
        return False
    if set(needs) != {Pretrained}:  # Which is all that a student gives.
        raise InputError(
            f"{describe('exporter', exporter)} needs {in_words(needs)}, which {name} cannot give. "
            'Use another model, or the format "onnx" or "transformers".'
        )
    if callable(getattr(model, "distill", None)):
        return True
    raise InputError(
        f'{name} cannot be exported. Train the model "fusion", which is distilled into a small '
        'network, or "distilbert", which is exported as it is.'
    )


def _sample(texts: list[str], seed: int) -> list[str]:
    return [texts[at] for at in stream(seed, "export").permutation(len(texts))[:MOST_UNLABELED]]


def _distinct(texts: Iterable[str], but: Iterable[str]) -> list[str]:
    barred = {"", *map(inputs.copy_key, but)}
    by_key = {inputs.copy_key(text): text for text in texts}
    return [text for key, text in by_key.items() if key not in barred]


def _audit_of(classifier: "Classifier", texts: list[str], labels: object) -> Audit | None:
    task = classifier.task_
    truth = task.parse_truth(labels, classifier.classes_.tolist())
    inputs.check_paired(texts, truth, "audit texts")
    known = set(classifier.classes_.tolist())
    if (named := task.classes_in(truth)) and known.isdisjoint(named):
        inputs.check_known(named, classifier.classes_.tolist())
    trained_on = set(map(inputs.copy_key, classifier.origin_.labeled))
    kept = [at for at, text in enumerate(texts) if inputs.copy_key(text) not in trained_on]
    if len(kept) < len(texts):
        warnings.warn(
            f"{len(texts) - len(kept)} of the {len(texts)} audit texts were trained on, and so are "
            "left out of the score. Keep the audit apart from the training texts.",
            AlkitWarning,
            stacklevel=4,
        )

    def score(scored: "Classifier") -> Figures:
        answers = decided(scored, [texts[at] for at in kept])
        pairs = zip((truth[at] for at in kept), answers, strict=True)
        # With one class a text, micro-F1 and its interval are the accuracy's.
        figure = f1.micro(f1.outcomes(task, pairs))
        return figure | {"headline": task.headline, "micro_f1": figure, "size": len(kept)}

    return score if kept else None


def _distilled(
    teacher: "Classifier", texts: Sequence[str], start: str | None
) -> tuple["Classifier", Figures]:
    """The first texts are held out. They are unlabelled ones, if there are any."""
    model: Any = teacher.model_
    if len(texts) < _FEWEST_TO_DISTIL:
        raise InputError(
            f"{describe('model', model)} is exported as a small network that learns from it, which "
            f"takes texts like yours, and there are {len(texts)}. A saved classifier keeps none. "
            "Give some thousands, as export(folder, unlabeled=texts)."
        )
    held = min(_MOST_HELD_OUT, len(texts) // _ONE_HELD_OUT_IN)
    student = copy.copy(teacher)
    student.model_ = model.distill(
        texts[held:],
        teacher.predict_proba,
        student=start,
        several=teacher.task_.several,
        seed=derived_seed(checked_seed(teacher.seed), "student", 0),
    )
    taught, learnt = (each.predict_proba(texts[:held]) for each in (teacher, student))
    theirs, ours = decided_from(teacher, taught), decided_from(student, learnt)
    marks = [teacher.task_.indicators(each, teacher.classes_.tolist()) for each in (theirs, ours)]
    return student, {
        "checkpoint": getattr(student.model_, "checkpoint", None),
        "texts": len(texts) - held,
        "held_out": held,
        "agreement": float(np.mean(teacher.task_.hits(theirs, ours))),
        "expected_loss": expected_loss(taught, *marks),
    }


def expected_loss(probabilities: Array, teachers: Array, students: Array) -> float:
    """What the student's answers cost if the teacher's probabilities are the truth.

    With one class a text the halves cancel, and it is the fall in accuracy. With several it is
    near the fall in micro-F1. Differing where the teacher is unsure costs little.
    """
    lost = ((teachers - students) * (probabilities - 0.5)).sum()
    return float(lost / max(1, teachers.sum()))
