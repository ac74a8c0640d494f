"""Recording answers, and keeping each text's label in step with them."""

import math
from numbers import Real

from alkit._contracts.errors import InputError
from alkit._contracts.inputs import is_whole
from alkit._project.labels.classes import Classes
from alkit._project.labels.people import UNNAMED, Person
from alkit._project.labels.standing import Standing, standing
from alkit._project.store import answers, events, items, leases, readings, texts
from alkit._project.store.events import Event, Source
from alkit._project.store.file import Db


def text_id_of(db: Db, item_id: int) -> int:
    valid = is_whole(item_id) and 0 < item_id < 2**63
    text_id = items.text_id(db, int(item_id)) if valid else None
    if text_id is None:
        raise InputError(
            f"there is no item {item_id!r}. Give the id of one of the project's items: "
            "its alkit_id, and not an id of your own."
        )
    return text_id


def checked_seconds(seconds: float | None) -> float | None:
    if seconds is not None and not (isinstance(seconds, Real) and 0 <= float(seconds) < math.inf):
        raise InputError(f"seconds must be a number, 0 or more, not {seconds!r}.")
    return None if seconds is None else float(seconds)


def standing_of(db: Db, classes: Classes, text_id: int) -> Standing:
    return standing(events.standing(db, text_id), classes.codes)


def ever_labeled(db: Db, text_id: int) -> bool:
    return any(event.class_id is not None for event in events.standing(db, text_id))


def source_for(now: Standing, person: Person) -> Source:
    """A label with no name settles a conflict, and whoever settled one may think again."""
    own_decision = now.source == "decision" and (now.annotator, now.seat) == person
    return "decision" if own_decision or (now.disputed and person.name == UNNAMED) else "person"


def add(db: Db, classes: Classes, event: Event) -> None:
    code = _stored(classes, event.class_id)
    events.add(db, event if code == event.class_id else event._replace(class_id=code))


def _stored(classes: Classes, code: int | None) -> int | None:
    return None if code is None else classes.codes.stored(code)


def record(db: Db, classes: Classes, *given: Event) -> Standing:
    """Add events of one text."""
    readings.note(db, given[0].text_id)
    for event in given:
        add(db, classes, event)
        leases.end(db, event.text_id, event.annotator if event.class_id is None else None)
    return recount(db, classes, given[0].text_id)


def recount(db: Db, classes: Classes, text_id: int) -> Standing:
    now = standing_of(db, classes, text_id)
    label = _stored(classes, now.class_id)
    in_pool = texts.set_label(db, text_id, label, now.annotator, now.disputed, now.carried)
    own = {name: _stored(classes, code) for name, code in now.own.items() if in_pool}
    answers.replace(db, text_id, own)
    return now


def undo(db: Db, classes: Classes, person: Person) -> int | None:
    """Take back the person's latest answer, and return its text's id."""
    for past in events.history(db, *person, 1):
        undoing = Event(past.text_id, person.name, "undo", seat=person.seat, undoes=past.id)
        record(db, classes, undoing)
        return past.text_id
    return None
