"""Labels of texts that have changed. One goes with its item, and is listed until it is checked."""

from collections.abc import Collection

from alkit._project.labels import answers
from alkit._project.labels.classes import Classes
from alkit._project.labels.people import UNNAMED
from alkit._project.labels.review import Row
from alkit._project.labels.standing import CARRIED_SEAT, is_carried
from alkit._project.store import events, versions
from alkit._project.store.classes import NO_CLASS
from alkit._project.store.events import Event, Source
from alkit._project.store.file import Db


def carry(db: Db, classes: Classes, old: int, new: int, votes: Collection[int] = ()) -> None:
    """Give a text the label of the one that it replaced, unless it has answers of its own.

    `votes` are the item's in imported files. They go along, so that a newer export that repeats
    the old label does not pass for a check of it.
    """
    has = [event for event in events.standing(db, new) if event.class_id is not None]
    if not all(map(is_carried, has)):
        return
    then = answers.standing_of(db, classes, old)
    imported = {
        (event.annotator, event.vote): event._replace(text_id=new, seat=CARRIED_SEAT)
        for event in events.standing(db, old) + has
        if event.source == "import" and (event.vote in votes or event in has)
    }
    given = list(imported.values())
    if then.class_id is not None and not (given and then.source == "import"):
        source: Source = "import" if then.source == "import" else "person"
        name = then.annotator or UNNAMED
        given.append(Event(new, name, "import", then.class_id, source, CARRIED_SEAT))
    events.withdraw(db, new, CARRIED_SEAT)
    for event in given:
        answers.add(db, classes, event)
    answers.recount(db, classes, new)


def follow(db: Db, classes: Classes, old: int) -> None:
    """Pass on an answer to words that have been replaced, or its undoing."""
    for new in versions.successors(db, old):
        carry(db, classes, old, new)


def unchecked(db: Db, limit: int) -> list[Row]:
    """Each with the words that its label was given to, as `was`."""
    classes = Classes(db)
    return [
        {"id": item_id, "text": text, "label": classes.shown(class_id), "was": was or ""}
        | ({"no_class": True} if class_id == NO_CLASS else {})
        for item_id, text, class_id, was in versions.unchecked(db, limit)
    ]
