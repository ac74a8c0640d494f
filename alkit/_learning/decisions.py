"""A classifier's predictions as its task's own answers. Importing this needs no scikit-learn."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from alkit._contracts.capabilities import Array
from alkit._contracts.task import Answer

if TYPE_CHECKING:
    from alkit._learning.classifier import Classifier


def decided(classifier: "Classifier", texts: Iterable[str]) -> list[Answer]:
    return decided_from(classifier, classifier.predict_proba(texts))


def decided_from(classifier: "Classifier", probabilities: Array) -> list[Answer]:
    return classifier.task_.decide(probabilities, classifier.classes_.tolist())


def decided_with_confidence(
    classifier: "Classifier", probabilities: Array
) -> tuple[list[Answer], list[float]]:
    """The confidences are rounded as users see them, so that the audit's threshold fits a file."""
    confidences = classifier.task_.confidence(probabilities).round(4).tolist()
    return decided_from(classifier, probabilities), confidences
