"""Which of a text's answers is its label.

From the strongest source: a decision on a conflict, people's answers, imported labels. A weaker
source never overrules a stronger one, whenever it arrives. Within a source, the answers vote.
Where a text can have several classes, all of that holds for each class.
"""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from alkit._project.labels.codes import Codes
from alkit._project.store.events import Event, Source

EXPORT_SEAT, CARRIED_SEAT = "export", "earlier text"


class Standing(NamedTuple):
    """A text's label, and how it came to be that.

    Attributes:
        source: Where the label came from.
        annotator: The latest of those who gave it.
        seat: Where the decision was made, if it is one.
        views: Who says which class, among the answers that count towards a conflict.
        own: Each annotator's own answer, for their agreement. A skip has no class.
        carried: The label was given to an earlier version of the text.
        disputed: The views differ.
    """

    class_id: int | None
    source: Source | None
    annotator: str | None
    seat: str
    views: list[tuple[str, int]]
    own: dict[str, int | None]
    carried: bool = False
    disputed: bool = False


def standing(events: Iterable[Event], codes: Codes) -> Standing:
    """`events` are oldest first."""
    decision: list[tuple[str, int]] = []
    people: dict[tuple[str, int | None], int] = {}
    imported: dict[tuple[str, int | None], int] = {}
    own: dict[str, int | None] = {}
    last_word: dict[Source, int] = {}
    seat, events = "", list(events)
    fresh = {e.source for e in events if e.class_id is not None and not is_carried(e)}
    if fresh - {"import"}:  # Someone has read the present words.
        events = [event for event in events if not is_carried(event)]
    for event in events:
        name = event.annotator
        if event.class_id is None:
            own.setdefault(name, None)
            continue
        class_id = codes.current(event.class_id)
        if event.source == "decision" or event.overrules:
            decision, people, imported, last_word = [], {}, {}, {}
        last_word[event.source] = codes.filled(class_id, last_word.get(event.source))
        if event.source == "decision":
            decision, seat = [(name, class_id)], event.seat
        else:
            votes = people if event.source == "person" else imported
            earlier = votes.pop((name, event.vote), None)  # So that it counts as the latest.
            if event.source == "person" and event.vote is None:
                votes = people = {v: said for v, said in people.items() if v[0] != name}
            votes[name, event.vote] = codes.filled(class_id, earlier)
        # Settling and editing an export are done knowing the others' answers: no agreement.
        informed = event.kind == "settle" or (event.kind, event.seat) == ("import", EXPORT_SEAT)
        outranked = event.source == "import" and any(voter == name for voter, _ in people)
        if not (informed or outranked or is_carried(event)):
            own[name] = codes.filled(class_id, own.get(name))

    by_people, by_import = ([(v[0], said) for v, said in t.items()] for t in (people, imported))
    sources: dict[Source, list[tuple[str, int]]]
    sources = {"decision": decision, "person": by_people, "import": by_import}
    winners = {s: codes.vote([v for _, v in by], last_word[s]) for s, by in sources.items() if by}
    if not winners:
        return Standing(None, None, None, seat, [], own)
    source, winner = next(iter(winners.items()))
    # A vote by class can give a set that nobody gave.
    voters = [name for name, said in sources[source] if codes.alike(said, winner)]
    credited = (voters or [name for name, _ in sources[source]])[-1]
    views = _views(decision + by_people, by_import)
    label, disputed = reduce(codes.filled, winners.values()), codes.conflict([v for _, v in views])
    return Standing(label, source, credited, seat, views, own, source not in fresh, disputed)


def is_carried(event: Event) -> bool:
    return (event.kind, event.seat) == ("import", CARRIED_SEAT)


def _views(people: list[tuple[str, int]], imported: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """A person simply corrects an imported label, unless the file named someone else for it."""
    if not people:
        return imported
    answered = {"", *(name for name, _ in people)}
    return people + [(name, said) for name, said in imported if name not in answered]
