"""A trained classifier as a function that workers can run."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from alkit._learning.classifier import Classifier
from alkit._learning.decisions import decided_with_confidence
from alkit._workers import Inline, Workers

Prediction = dict[str, Any]


class Extras(NamedTuple):
    """What to give beside each text's `prediction` and `confidence`."""

    probabilities: bool = False
    unfamiliar: bool = False

    def columns(self, classifier: Classifier) -> list[str]:
        by_class = [f"probability_{name}" for name in classifier.classes_.tolist()]
        return [
            "prediction",
            "confidence",
            *["unfamiliar"] * self.unfamiliar,
            *by_class * self.probabilities,
        ]


def predictor(
    classifier: Classifier, workers: Workers, extras: Extras
) -> Callable[[list[str]], list[Prediction]]:
    """A function for these workers that gives each text's values, by column."""
    if extras.unfamiliar:
        classifier.unfamiliar([])  # A model that cannot tell says so before any work is sent.
    if isinstance(workers, Inline):
        return partial(_predict, classifier, extras)
    return _Shipped(classifier, extras)


class _Shipped:
    """A classifier as the files that it saves, which a worker loads on first use."""

    def __init__(self, classifier: Classifier, extras: Extras) -> None:
        self._extras = extras
        with TemporaryDirectory() as name:
            folder = Path(name, "saved")
            classifier.save(folder)
            paths = [path for path in folder.rglob("*") if path.is_file()]
            self._files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}

    def __call__(self, texts: list[str]) -> list[Prediction]:
        return _predict(self._classifier, self._extras, texts)

    @cached_property
    def _classifier(self) -> Classifier:
        with TemporaryDirectory(ignore_cleanup_errors=True) as name:
            Path(name, "model").mkdir()  # A model may have nothing to save.
            for relative, content in self._files.items():
                path = Path(name, relative)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            classifier = Classifier.load(name)
        self._files.clear()
        return classifier


def _predict(classifier: Classifier, extras: Extras, texts: list[str]) -> list[Prediction]:
    probabilities = classifier.predict_proba(texts)
    answers, confidences = decided_with_confidence(classifier, probabilities)
    values: list[list[Any]] = [list(map(classifier.task_.shown, answers)), confidences]
    if extras.unfamiliar:
        values.append(classifier.unfamiliar(texts).tolist())
    if extras.probabilities:
        values += probabilities.T.round(6).tolist()
    columns = extras.columns(classifier)
    return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]
