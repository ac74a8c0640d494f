"""What a stopping rule must do. Every history here is one that a project can really have."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from alkit._contracts.stopping import Snapshot, Verdict
from alkit._learning.stopping import verdict_of
from alkit.testing._subject import Subject
from alkit.testing._texts import CLASSES

# The accuracy rises, and the predictions settle.
_HISTORY = tuple(
    Snapshot(
        labels=100 * number,
        predictions=tuple(CLASSES[(i + number * (i < 40 - 5 * number)) % 3] for i in range(60)),
        audit_size=20 * number,
        audit_correct=20 * number - 6,
    )
    for number in range(1, 16)
)


def valid_verdicts(subject: Subject) -> None:
    if not all(verdict.reason.strip() for verdict in _ordinary_verdicts(subject)):
        raise subject.fault("gave a verdict with no reason", "People read it: give one sentence.")


def edge_sizes(subject: Subject) -> None:
    def changed(**fields: Any) -> list[Snapshot]:
        return [replace(snapshot, **fields) for snapshot in _HISTORY]

    for situation, history in [
        ("with an empty history", []),
        ("with one round", _HISTORY[:1]),
        ("before there is a model", [Snapshot(labels=count) for count in range(8)]),
        ("with no audit", changed(audit_size=0, audit_correct=0)),
        ("with every audit text wrong", changed(audit_correct=0, audit_unknown=3)),
        ("with every audit text right", changed(audit_size=50, audit_correct=50)),
        ("when only the last round has predictions", [*changed(predictions=())[:-1], _HISTORY[-1]]),
        ("when every text gets one class", changed(predictions=CLASSES[:1] * 60)),
        ("when the count of labels stands still or falls", [*_HISTORY, *_HISTORY[:-4:-1]]),
    ]:
        with subject.facing(situation, "Return alkit.Verdict(False, reason) if it cannot tell."):
            verdict_of(subject.fresh(), history)


def same_result(subject: Subject) -> None:
    subject.repeats(lambda: _ordinary_verdicts(subject), "verdicts")


def no_state(subject: Subject) -> None:
    expected, used = _ordinary_verdicts(subject), subject.fresh()
    with subject.facing("when one instance is asked again", "Keep no state between calls."):
        later = [[verdict_of(used, history) for history in _histories()] for _ in range(2)]
    if later != [expected, expected]:
        raise subject.fault(
            "gave other verdicts once it had been asked before",
            "Keep no state between calls: a project builds a new rule each time. Read the history.",
        )


def global_generators(subject: Subject) -> None:
    fix = "Use a generator of your own, with a fixed seed."
    subject.leaves_generators_alone(lambda: _ordinary_verdicts(subject), fix)


CHECKS = (valid_verdicts, edge_sizes, same_result, no_state, global_generators)


def _histories() -> list[Sequence[Snapshot]]:
    return [_HISTORY[:rounds] for rounds in range(5, len(_HISTORY) + 1)]


def _ordinary_verdicts(subject: Subject) -> list[Verdict]:
    with subject.facing("on an ordinary history"):
        return [verdict_of(subject.fresh(), history) for history in _histories()]
