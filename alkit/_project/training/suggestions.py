"""The model's help with picked texts: its answer, how sure it is, and the sentences behind it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from alkit._contracts.capabilities import Explanations, Label, offers
from alkit._contracts.task import Answer
from alkit._learning.decisions import decided_from
from alkit._learning.explanation import Span

if TYPE_CHECKING:
    from alkit._learning.classifier import Classifier

_Highlights = list[Span] | dict[int, list[Span]]


class Suggestion(NamedTuple):
    answer: Answer
    highlights: _Highlights
    confidence: float


def suggest(
    classifier: "Classifier", words: list[str], ids: Mapping[Label, int]
) -> list[Suggestion]:
    """`ids` has each class's id, by which a set's highlights are kept."""
    task, probabilities = classifier.task_, classifier.predict_proba(words)
    answers = decided_from(classifier, probabilities)
    model = classifier.model_
    highlights: Sequence[_Highlights] = [[] for _ in words]
    if offers(model, Explanations) and getattr(model, "explainer", None) is not None:
        highlights = (
            _by_class(classifier, words, answers, ids)
            if task.several
            else [_salient(spans) for spans in classifier.explain(words)]
        )
    return list(map(Suggestion, answers, highlights, task.confidence(probabilities).tolist()))


def _by_class(
    classifier: "Classifier", words: list[str], answers: list[Answer], ids: Mapping[Label, int]
) -> list[dict[int, list[Span]]]:
    having = defaultdict(list)
    for at, answer in enumerate(answers):
        for name in classifier.task_.present_in(answer):
            having[name].append(at)
    found: list[dict[int, list[Span]]] = [{} for _ in words]
    for name, rows in having.items():
        explained = classifier.explain([words[at] for at in rows], label=name)
        for at, spans in zip(rows, explained, strict=True):
            found[at][ids[name]] = _salient(spans)
    return found


def _salient(spans: Sequence[Span]) -> list[Span]:
    return [span for span in spans if span.salient]
