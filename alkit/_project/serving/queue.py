"""Handing out texts. Nothing here trains, and no step's time grows with the pool."""

from dataclasses import dataclass

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import InputError
from alkit._contracts.inputs import is_whole
from alkit._learning.explanation import Span
from alkit._project.labels.answers import UNNAMED
from alkit._project.labels.classes import Classes
from alkit._project.serving import audit
from alkit._project.store import leases, queue, settings, texts
from alkit._project.store.file import Db
from alkit._project.store.leases import Holder


@dataclass(frozen=True)
class Item:
    """A text to label.

    Attributes:
        id: What to give to `Project.label`.
        text: The text as it was imported.
        suggestion: The model's class. None for an audit text, and while there is no model.
        highlights: The sentences that most speak for the suggestion.
    """

    id: int
    text: str
    suggestion: Label | None = None
    highlights: tuple[Span, ...] = ()


def checked_count(n: int) -> int:
    if not is_whole(n) or n < 1:
        raise InputError(f"cannot pick {n!r} texts. Ask for a whole number, 1 or more.")
    return min(int(n), 2**62)


def take(db: Db, holder: Holder, n: int, *, audit_only: bool = False) -> list[Item]:
    """Up to `n` texts: those that the holder has not answered yet, and then new ones."""
    name, turn = holder.annotator, settings.get(db, "turn", 0)
    for _ in range(n - leases.renew(db, holder)):
        again = None if audit_only or name == UNNAMED else texts.for_second_opinion(db, name)
        if (text_id := again or _first_showing(db, name, audit_only)) is None:
            break
        _lease(db, text_id, holder, turn := turn + 1)
    settings.put(db, "turn", turn)
    classes = Classes(db)
    return [
        Item(item_id, text, classes.name(suggestion), tuple(spans))
        for item_id, text, suggestion, spans in leases.held(db, holder, n)
    ]


def show_again(db: Db, text_id: int, holder: Holder) -> None:
    """Put a text before the holder's others, unless they still have an answer for it."""
    if texts.is_open_to(db, text_id, holder.annotator):
        _lease(db, text_id, holder, leases.first_turn(db) - 1)


def _first_showing(db: Db, annotator: str, audit_only: bool) -> int | None:
    shown, share = settings.get(db, "first_showings", 0), settings.get(db, "audit")
    audits_turn = audit_only or int((shown + 1) * share) > int(shown * share)
    text_id = audit.next_text(db, annotator) if audits_turn else None
    if text_id is None and not audit_only:
        text_id = _picked_text(db) or _any_text(db, annotator)
    if text_id is not None:
        settings.put(db, "first_showings", shown + 1)
        chance = int.from_bytes(texts.get(db, text_id).key[-4:]) / 2**32
        texts.mark_shown(db, text_id, overlap=chance < settings.get(db, "overlap"))
    return text_id


def _picked_text(db: Db) -> int | None:
    while (text_id := queue.first_waiting(db)) and texts.get(db, text_id).role == "audit":
        audit.retire(db, text_id)
    return text_id


def _any_text(db: Db, annotator: str) -> int | None:
    # The audit draws from the start of the keys' random order, and this from the end.
    return (
        texts.unlabeled(db, "free", annotator, last=True)
        or texts.unlabeled(db, "picked", annotator)
        or texts.unlabeled(db, "audit", annotator)
        or texts.unlabeled(db, "retired", annotator)
    )


def _lease(db: Db, text_id: int, holder: Holder, turn: int) -> None:
    # A suggestion would sway an audit label, or a second opinion, towards the model.
    text = texts.get(db, text_id)
    leases.add(db, text_id, holder, turn, with_help=text.role == "picked" and text.class_id is None)
