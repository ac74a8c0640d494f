"""A trained classifier as a function that workers can run."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from alkit._contracts.capabilities import Label
from alkit._learning.classifier import Classifier
from alkit._workers import Inline, Workers

Prediction = tuple[Label, float]


def predictor(classifier: Classifier, workers: Workers) -> Callable[[list[str]], list[Prediction]]:
    """A function for these workers that gives each text's likeliest class and its probability."""
    return partial(_predict, classifier) if isinstance(workers, Inline) else _Shipped(classifier)


class _Shipped:
    """A classifier as the files that it saves, which a worker loads on first use."""

    def __init__(self, classifier: Classifier) -> None:
        with TemporaryDirectory() as name:
            folder = Path(name, "saved")
            classifier.save(folder)
            paths = [path for path in folder.rglob("*") if path.is_file()]
            self._files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}

    def __call__(self, texts: list[str]) -> list[Prediction]:
        return _predict(self._classifier, texts)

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


def _predict(classifier: Classifier, texts: list[str]) -> list[Prediction]:
    task, probabilities = classifier.task_, classifier.predict_proba(texts)
    answers = task.decide(probabilities, classifier.classes_.tolist())
    return list(zip(answers, task.confidence(probabilities).round(4).tolist(), strict=True))
