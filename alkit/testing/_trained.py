"""Training the model under test, and comparing its outputs."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from alkit._contracts.capabilities import (
    METHOD_OF,
    Array,
    DropoutSamples,
    Explanations,
    Logits,
    Marginals,
    Saving,
    offers,
)
from alkit._learning.access import ModelAccess
from alkit._learning.classifier import Classifier
from alkit._learning.outputs import Outputs
from alkit.testing._subject import Subject
from alkit.testing._tasks import targets_in
from alkit.testing._texts import CLASSES, TEXTS

LABELED = TEXTS[:12]
LABELS = CLASSES * 4
# Some are labelled and some not, but all hold a word that tells their class.
SCORED = (*TEXTS[9:12], *TEXTS[18:22])

# An output's name, and its row for each text.
Rows = dict[str, list[Array]]


def train(
    subject: Subject,
    labels: Sequence[str] = LABELS,
    classes: Sequence[str] = CLASSES,
    unlabeled: Sequence[str] = TEXTS[12:24],
    *,
    texts: Sequence[str] = LABELED,
    weights: Sequence[float] | None = None,
) -> Any:
    task, given = subject.task, cast(Any, labels)
    if task.several:
        given = targets_in(task, list(map(classes.index, labels)), len(classes))
    classifier = Classifier(model=subject.fresh(), classes=classes, task=task.name)
    classifier.fit(texts[: len(labels)], given, unlabeled=unlabeled, sample_weight=weights)
    return classifier.model_


def access_to(
    subject: Subject, model: Any, classes: Sequence[str] = CLASSES, **options: Any
) -> ModelAccess:
    return ModelAccess(model, lambda: model, classes, task=subject.task, **options)


def rows_of(
    subject: Subject, access: ModelAccess, texts: Sequence[str] = SCORED, *, dropout: bool = False
) -> Rows:
    """Every output that the model offers, through the core's own validation."""
    outputs, rows = Outputs(texts, access), {}
    apart = [DropoutSamples, Saving, *subject.task.withheld]
    if Logits not in apart and not _logits_work(subject):
        apart.append(Logits)
    for capability, method in METHOD_OF.items():
        if capability not in apart and offers(access.untrained, capability):
            output = getattr(outputs, method)()
            # Copied, since a model may reuse its buffer in the next call.
            rows[method] = [np.array(row) for row in output]
            if capability is Explanations:  # Large offsets would hide a change in the scores.
                rows[method] = [row.reshape(-1, 3)[:, 2] for row in rows[method]]
    if dropout and access.offers(DropoutSamples):  # Last, lest it be left on.
        rows["dropout_samples"] = list(outputs.dropout_samples(3).swapaxes(0, 1).copy())
    if outputs.offers(Marginals):
        rows["thresholds"] = [outputs.thresholds()]
    return rows


def _logits_work(subject: Subject) -> bool:
    """A model may have a helper of that name. That fails the check of logits, and no other."""
    if subject.logits_work is None and offers(subject.unused, Logits):
        outputs = Outputs(SCORED, access_to(subject, train(subject)))
        try:
            outputs.logits()
        except Exception:  # A helper may raise anything when it is given texts.
            subject.logits_work = False
        else:
            subject.logits_work = True
    return bool(subject.logits_work)


def differing(first: Rows, second: Rows, tolerance: float = 1e-4) -> str:
    """The outputs that differ by more than a share of their largest value, in words."""

    def same(these: list[Array], those: list[Array]) -> bool:
        allowed = tolerance * max(np.abs(row).max(initial=0) for row in these) + 1e-7
        return all(
            a.shape == b.shape and np.abs(a - b).max(initial=0) <= allowed
            for a, b in zip(these, those, strict=True)
        )

    names = [name for name in first if name not in second or not same(first[name], second[name])]
    return " and ".join(name.replace("_", " ") for name in names)
