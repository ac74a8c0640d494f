"""Handing out texts. Nothing here trains, and no step's time grows with the pool."""

from dataclasses import dataclass
from html import escape

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import InputError
from alkit._contracts.inputs import is_whole
from alkit._learning.explanation import Span, TextSpans
from alkit._project.labels.classes import Classes
from alkit._project.labels.people import UNNAMED
from alkit._project.serving import audit
from alkit._project.store import citations, leases, queue, settings, texts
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
        confidence: The model's probability for the suggestion.
    """

    id: int
    text: str
    suggestion: Label | None = None
    highlights: tuple[Span, ...] = ()
    confidence: float | None = None

    def _repr_html_(self) -> str:
        heading = f"Item {self.id}"
        if self.suggestion is not None:
            sure = "" if self.confidence is None else f" ({self.confidence:.0%})"
            heading += f", suggested: <b><bdi>{escape(str(self.suggestion))}</bdi></b>{sure}"
        text = TextSpans(self.highlights, self.text)._repr_html_()
        return f'<p class="tex2jax_ignore mathjax_ignore">{heading}</p>{text}'


def checked_count(n: int) -> int:
    if not is_whole(n) or n < 1:
        raise InputError(f"cannot pick {n!r} texts. Ask for a whole number, 1 or more.")
    return min(int(n), 2**62)


def take(db: Db, holder: Holder, n: int, *, audit_only: bool = False) -> list[Item]:
    """Up to `n` texts: those that the holder has not answered yet, and then new ones."""
    name, turn = holder.annotator, settings.get(db, "turn", 0)
    # A batch of audit texts may go past the reserve, but costs training no more than its size.
    spare = n if audit_only else None
    for _ in range(n - leases.renew(db, holder)):
        again = None if audit_only or name == UNNAMED else texts.for_second_opinion(db, name)
        text_id, spare = (again, spare) if again else _first_showing(db, name, spare)
        if text_id is None:
            break
        _lease(db, text_id, holder, turn := turn + 1)
    settings.put(db, "turn", turn)
    if audit_only and not leases.renew(db, holder):  # Labelled texts can count without asking.
        audit.advance(db, n)
    classes = Classes(db)
    return [
        Item(item_id, text, classes.name(pick.suggestion), tuple(pick.highlights), pick.confidence)
        for item_id, text, pick in leases.held(db, holder, n)
    ]


def awaits_picks(db: Db) -> bool:
    stale = settings.get(db, "queue_revision") != settings.revision(db)
    return stale and not queue.count_waiting(db) and texts.count_labeled(db) < texts.count(db)


def show_again(db: Db, text_id: int, holder: Holder) -> None:
    """Put a text before the holder's others, unless they still have an answer for it."""
    if texts.is_open_to(db, text_id, holder.annotator):
        _lease(db, text_id, holder, leases.first_turn(db) - 1)


def _first_showing(db: Db, annotator: str, spare: int | None) -> tuple[int | None, int | None]:
    """A batch of audit texts has labels to `spare` from training. Returns what is left of them."""
    shown, share = settings.get(db, "first_showings", 0), settings.get(db, "audit")
    if spare is not None:
        text_id, spent = audit.seek(db, annotator, spare)
        spare -= spent
    else:
        if not share and audit.count_unmeasured(db):
            share = audit.DEFAULT_SHARE
        audits_turn = int((shown + 1) * share) > int(shown * share)
        text_id = (audits_turn and audit.turn(db, annotator)) or _other_text(db, annotator)
    if text_id is not None:
        settings.put(db, "first_showings", shown + 1)
        texts.mark_shown(
            db, text_id, overlap=texts.get(db, text_id).chance < settings.get(db, "overlap")
        )
    return text_id, spare


def _other_text(db: Db, annotator: str) -> int | None:
    for parted, _ in citations.parted_unread(db):  # A review cannot stop until it is read.
        if texts.is_open_to(db, parted, annotator):
            return parted
    if picked := queue.first_waiting(db):
        return picked
    # The audit draws from the start of the keys' random order, and this from the end.
    free = texts.unlabeled(db, "free", annotator, last=True)
    if free and texts.get(db, free).key > audit.last_reserved(db):
        return free
    return (
        texts.unlabeled(db, "picked", annotator)
        or audit.seek(db, annotator)[0]
        or texts.unlabeled(db, "earlier", annotator)
    )


def _lease(db: Db, text_id: int, holder: Holder, turn: int) -> None:
    # A suggestion would sway an audit label, or a second opinion, towards the model.
    text = texts.get(db, text_id)
    leases.add(db, text_id, holder, turn, with_help=text.role == "picked" and text.class_id is None)
