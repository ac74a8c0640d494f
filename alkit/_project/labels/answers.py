"""Recording answers, and working out each text's label from them."""

import math
from numbers import Real

from alkit._contracts.errors import InputError
from alkit._contracts.inputs import as_texts, is_whole
from alkit._contracts.task import ONE_OF
from alkit._project.labels.classes import MAX_NAME_CHARS, Classes
from alkit._project.store import answers, events, items, leases, texts
from alkit._project.store.events import Event
from alkit._project.store.file import Db

UNNAMED = ""


def checked_annotator(name: object) -> str:
    if name is None:
        return UNNAMED
    if not isinstance(name, str) or len(name) > MAX_NAME_CHARS:
        raise InputError(f"an annotator's name is a string of up to {MAX_NAME_CHARS:,} characters.")
    return as_texts([name])[0].strip()


def text_id_of(db: Db, item_id: int) -> int:
    valid = is_whole(item_id) and 0 < item_id < 2**63
    text_id = items.text_id(db, int(item_id)) if valid else None
    if text_id is None:
        raise InputError(
            f"there is no item {item_id!r}. Give the id of one of the project's items."
        )
    return text_id


def checked_seconds(seconds: float | None) -> float | None:
    if seconds is not None and not (isinstance(seconds, Real) and 0 <= float(seconds) < math.inf):
        raise InputError(f"seconds must be a number, 0 or more, not {seconds!r}.")
    return None if seconds is None else float(seconds)


def record(db: Db, classes: Classes, event: Event) -> None:
    events.add(db, event)
    leases.end(db, event.text_id, event.annotator if event.class_id is None else None)
    recount(db, classes, event.text_id)


def recount(db: Db, classes: Classes, text_id: int) -> None:
    """The annotators vote. A label that settles, or names nobody, overrules all before it."""
    own: dict[str, int | None] = {}
    votes: dict[str, int] = {}
    for event in events.standing(db, text_id):
        if event.class_id is None:
            own.setdefault(event.annotator, None)
            continue
        if event.kind == "settle" or event.annotator == UNNAMED:
            votes.clear()
        votes.pop(event.annotator, None)
        votes[event.annotator] = classes.current(event.class_id)
        if event.kind != "settle":  # It is done knowing the others' answers, so is no agreement.
            own[event.annotator] = votes[event.annotator]
    label = ONE_OF.vote(list(votes.values())) if votes else None
    credited = next((name for name in reversed(votes) if votes[name] == label), None)
    answers.replace(db, text_id, own)
    texts.set_label(db, text_id, label, credited, len(set(votes.values())) > 1)


def undo(db: Db, classes: Classes, annotator: str) -> int | None:
    """Take back the annotator's latest label or skip, and return its text's id."""
    for event_id, text_id, *_ in events.history(db, annotator, 1):
        record(db, classes, Event(text_id, annotator, "undo", undoes=event_id))
        return text_id
    return None
