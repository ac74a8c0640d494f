"""What an explainer must do."""

from collections.abc import Sequence

from alkit._learning.explanation import Highlights, explain
from alkit._plugins.needs import needs_in
from alkit.testing._stand_in import StandIn
from alkit.testing._subject import Subject
from alkit.testing._texts import AWKWARD, BLANK, LONG, TEXTS

_TEXTS = TEXTS[:15]


def spans_inside_text(subject: Subject) -> None:
    _ordinary_spans(subject)
    fix = "Count characters in the text exactly as it was given."
    with subject.facing("on texts with odd spacing or in other scripts", fix):
        _spans(subject, StandIn(), AWKWARD)


def edge_sizes(subject: Subject) -> None:
    for situation, texts in [
        ("on no texts", ()),
        ("on one text of one sentence", TEXTS[:1]),
        ("on blank texts, which have no sentences", BLANK),
        ("on a long text", (LONG,)),
    ]:
        with subject.facing(situation, "Give each text a list, even an empty one."):
            _spans(subject, StandIn(), texts)


def ties(subject: Subject) -> None:
    for score in (1, 0, -1):
        with subject.facing(f"when every sentence scores {score}", "Guard against a zero spread."):
            _spans(subject, StandIn(tied=True, sentence_scale=score))


def truthful_needs(subject: Subject) -> None:
    needs = needs_in(subject.task, "explainer", subject.unused)
    with subject.facing("on a model that gives only what needs lists"):
        _spans(subject, StandIn(only=needs))


def same_result(subject: Subject) -> None:
    subject.repeats(lambda: _ordinary_spans(subject), "spans")


def no_state(subject: Subject) -> None:
    expected, used = _ordinary_spans(subject), subject.fresh()
    with subject.facing("when one instance is called again", "Keep no state between calls."):
        explain(TEXTS[:30], subject.access(StandIn(seed=1, sentence_scale=2)), used)
        later = [explain(_TEXTS, subject.access(StandIn()), used) for _ in range(2)]
    if later != [expected, expected]:
        raise subject.fault(
            "gave different spans once it had explained another model",
            "Keep no state between calls.",
        )


def global_generators(subject: Subject) -> None:
    fix = "Use a generator of your own, with a fixed seed."
    subject.leaves_generators_alone(lambda: _ordinary_spans(subject), fix)


CHECKS = (
    spans_inside_text,
    edge_sizes,
    ties,
    truthful_needs,
    same_result,
    no_state,
    global_generators,
)


def _ordinary_spans(subject: Subject) -> Highlights:
    with subject.facing("on ordinary texts"):
        return _spans(subject, StandIn())


def _spans(subject: Subject, model: StandIn, texts: Sequence[str] = _TEXTS) -> Highlights:
    return explain(texts, subject.access(model), subject.fresh())
