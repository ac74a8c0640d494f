"""What a labeler must do. Its answers need not repeat: a language model's seldom do."""

from collections.abc import Mapping, Sequence
from typing import Any

from alkit._contracts.capabilities import Label
from alkit._contracts.task import ONE_OF
from alkit._learning import labelers
from alkit.testing._subject import Subject
from alkit.testing._texts import AWKWARD, BLANK, CLASSES, LONG, TEXTS

_DESCRIBED: Mapping[Label, str | None] = dict(
    zip(CLASSES, ("Something to eat", "Keys and locks", None), strict=True)
)


def valid_labels(subject: Subject) -> None:
    for option in ("batch_size", "parallel"):
        labelers.count_option(subject.unused, option, 1)
    _asked(subject, subject.fresh(), TEXTS[:6], "on ordinary texts")


def edge_sizes(subject: Subject) -> None:
    labeler = subject.fresh()
    for situation, texts in [
        ("with one text", TEXTS[:1]),
        ("with a repeated text", TEXTS[:1] * 2),
        ("with blank texts", BLANK),
        ("with a long text", [LONG]),
        ("with other scripts and odd spacing", AWKWARD),
    ]:
        _asked(subject, labeler, texts, situation)


def global_generators(subject: Subject) -> None:
    labeler, fix = subject.fresh(), "Use a generator of your own, with a fixed seed."
    subject.leaves_generators_alone(lambda: _asked(subject, labeler, TEXTS[:3], "when asked"), fix)


CHECKS = (valid_labels, edge_sizes, global_generators)


def _asked(subject: Subject, labeler: Any, texts: Sequence[str], situation: str) -> None:
    with subject.facing(situation, "Return None for a text that it cannot label."):
        said = labelers.ask(labeler, texts, _DESCRIBED, ONE_OF)
    # A labeler that is written for several labels a text returns lists.
    parts = (each if isinstance(each, list | tuple | set) else [each] for each in said.strays)
    if strays := [name for part in parts for name in part if str(name) not in CLASSES]:
        raise subject.fault(
            f"returned {strays[0]!r} {situation}, which is not among the classes it was given",
            "Return a key of classes, or None. A rule for a class that is not there gives None.",
        )
