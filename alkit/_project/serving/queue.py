"""Handing out texts. Nothing here trains, and no step's time grows with the pool."""

from functools import partial

from alkit._contracts.errors import InputError
from alkit._contracts.inputs import is_whole
from alkit._project.labels import order
from alkit._project.labels.classes import Classes, task_of
from alkit._project.labels.people import UNNAMED
from alkit._project.serving import audit
from alkit._project.serving.item import Item, picked
from alkit._project.store import answers, leases, queue, readings, second_looks, settings, texts
from alkit._project.store.file import Db
from alkit._project.store.leases import Holder


def checked_count(n: int) -> int:
    if not is_whole(n) or n < 1:
        raise InputError(f"cannot pick {n!r} texts. Ask for a whole number, 1 or more.")
    return min(int(n), 2**62)


def take(db: Db, holder: Holder, n: int, *, audit_only: bool = False) -> list[Item]:
    """Up to `n` texts: those that the holder has not answered yet, and then new ones."""
    name, turn, classes = holder.annotator, settings.get(db, "turn", 0), Classes(db)
    leases.keep_only(db, holder, second_look=False)
    # A batch of audit texts may go past the reserve, but costs training no more than its size.
    spare = n if audit_only else None
    for _ in range(n - leases.renew(db, holder)):
        may_repeat, owed = not audit_only and name != UNNAMED, classes.task.needs_consensus
        again = texts.for_second_opinion(db, name, owed=owed) if may_repeat else None
        text_id, spare = (again, spare) if again else _first_showing(db, name, spare)
        if text_id is None:
            break
        _lease(db, text_id, holder, turn := turn + 1)
    settings.put(db, "turn", turn)
    # The answer can come after a class is added, and says nothing of that class.
    leases.ask(db, holder, classes.codes.asks())
    if audit_only and not leases.renew(db, holder):  # Labelled texts can count without asking.
        audit.advance(db, n)
    return [picked(classes, *held) for held in leases.held(db, holder, n)]


def release(db: Db, holder: Holder, *, before: int | None = None) -> None:
    """End the holder's leases, or those that are older than a revision."""
    if task_of(db).sought:
        readings.note_breaking_off(db, holder)
    leases.release(db, holder, before=before)


def take_second_looks(db: Db, holder: Holder, n: int) -> list[Item]:
    """The same for labelled texts that lack an answer for some class. No model helps with these."""
    classes, found = Classes(db), []
    if _hold_second_looks(db, holder, n) < n and holder.batch:
        _hold_second_looks(db, holder, n, skipped=True)
    for item_id, text, pick in list(leases.held(db, holder, n)):
        label = texts.label_of(db, pick.text_id)
        leases.ask_of(db, pick.text_id, asks := classes.unknown(label))
        unknown = tuple(classes.names[i] for i in asks)
        found.append(Item(item_id, text, classes.shown(label), unknown=unknown))
    return found


def begin_second_looks(db: Db, holder: Holder) -> None:
    """Once only skipped ones are left, each comes one more time."""
    if not _hold_second_looks(db, holder, 1):
        _hold_second_looks(db, holder, texts.count(db), skipped=True)


def _hold_second_looks(db: Db, holder: Holder, n: int, *, skipped: bool = False) -> int:
    """Returns how many are held."""
    leases.keep_only(db, holder, second_look=True)
    names, turn, held = Classes(db).names, settings.get(db, "turn", 0), leases.renew(db, holder)
    more = second_looks.open_to(db, names, holder.annotator, max(0, n - held), skipped=skipped)
    for text_id in more:
        leases.add(db, text_id, holder, turn := turn + 1, with_help=False, second_look=True)
    settings.put(db, "turn", turn)
    return held + len(more)


def why_none_left(db: Db, annotator: str) -> str:
    """For someone whom `take` gave nothing: where the texts with no label are."""
    if not (size := texts.count(db)):
        return "The project has no texts. Add some with alkit add."
    if texts.count_answered(db) == size:
        return "Every text has an answer. Add more with alkit add."
    count_out = partial(leases.count_unanswered, db, not_skipped_by=annotator)
    skipped = answers.count_skipped_by(db, annotator, read_once=False)
    reasons = {
        "Out in a batch: {:,}. Bring it back with alkit add.": count_out(batch=True),
        "Open in another page or terminal: {:,}. Try again later.": count_out(batch=False),
        "Skipped by you: {:,}. The page's Search view lists them.": skipped,
    }
    return " ".join(reason.format(count) for reason, count in reasons.items() if count)


def is_for_two(db: Db, text_id: int) -> bool:
    return bool(texts.get(db, text_id).chance < settings.get(db, "overlap"))


def awaits_picks(db: Db) -> bool:
    stale = settings.get(db, "queue_revision") != settings.revision(db)
    return stale and not queue.count_waiting(db) and texts.count_labeled(db) < texts.count(db)


def show_again(db: Db, text_id: int, holder: Holder, undone: int | None) -> None:
    """Put a text before the holder's others, if it lacks a word from them without `undone`."""
    classes, turn = Classes(db), leases.first_turn(db) - 1
    is_open = texts.is_open_to(db, text_id, holder.annotator)
    lacking = classes.unknown(texts.get(db, text_id).class_id)
    was_second_opinion = is_open and undone is not None and not classes.unknown(undone)
    if lacking and not was_second_opinion and not leases.is_out(db, text_id):
        leases.add(db, text_id, holder, turn, with_help=False, second_look=True)
        leases.ask_of(db, text_id, lacking)
    elif is_open:
        _lease(db, text_id, holder, turn)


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
        texts.mark_shown(db, text_id, is_for_two(db, text_id))
    return text_id, spare


def _other_text(db: Db, annotator: str) -> int | None:
    for owed in order.next_up(db):
        if texts.is_open_to(db, owed, annotator):
            return owed
    if waiting := queue.first_waiting(db):
        return waiting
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
