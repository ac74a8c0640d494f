"""Everything that someone who labels can do. No method trains, or waits for training."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import Any

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import InputError
from alkit._contracts.inputs import as_texts
from alkit._contracts.task import Task
from alkit._io.formats.bibliographic.decisions import IRRELEVANT
from alkit._project.labels import answers, changes, order, review
from alkit._project.labels.answers import checked_seconds
from alkit._project.labels.classes import MAX_NAME_CHARS, Classes, task_of
from alkit._project.labels.people import Person, enrolled, known_as
from alkit._project.labels.review import Row
from alkit._project.screening import searching
from alkit._project.screening.desk import ScreeningDesk
from alkit._project.screening.task import is_screening
from alkit._project.serving import audit, queue
from alkit._project.serving.item import Item
from alkit._project.status import status
from alkit._project.store import events, items, leases, readings, second_looks, settings, texts
from alkit._project.store.classes import NO_CLASS
from alkit._project.store.events import Event
from alkit._project.store.file import Db, Store
from alkit._project.store.leases import Holder

MAX_KEYWORDS = 1_000
_KEYWORDS = {False: "keywords", True: "keywords_against"}


class NoLabel(Enum):
    """The answers that name no class."""

    SKIP = auto()
    NO_CLASS_FITS = auto()


class Desk:
    """One desk serves any number of threads. Each call is one transaction.

    A `seat`, such as a browser's id, gives someone with no name their own texts and undo.
    """

    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def task(self) -> Task:
        with self._store.read() as db:
            return task_of(db)

    @property
    def screening(self) -> ScreeningDesk | None:
        """The rest of a screener's desk, if that is the project's task."""
        with self._store.read() as db:
            return ScreeningDesk(self._store) if is_screening(db) else None

    def take(
        self, annotator: str | None, n: int = 1, *, seat: str = "", second_look: bool | None = False
    ) -> list[Item]:
        """The annotator's next texts, which stay theirs until answered. Empty when none is left.

        Their answers will speak of the present classes, so the caller must show those.
        With None for `second_look`, they are of the kind that `undo` has just brought back.
        """
        with self._store.write() as db:
            holder = Holder(*enrolled(db, annotator, seat))
            if second_look is None:
                second_look = leases.next_is_second_look(db, holder)
            take = queue.take_second_looks if second_look else queue.take
            return take(db, holder, queue.checked_count(n))

    def why_none_left(self, annotator: str | None) -> str:
        """A sentence or a few, for when `take` has given no text."""
        with self._store.read() as db:
            return queue.why_none_left(db, known_as(db, annotator).name)

    def begin_second_looks(self, annotator: str | None, *, seat: str = "") -> None:
        """Let those that the annotator skipped come again, if no others are left."""
        with self._store.write() as db:
            queue.begin_second_looks(db, Holder(*enrolled(db, annotator, seat)))

    def note_classes_shown(self, annotator: str | None) -> None:
        """The texts that the annotator has taken are now asked about every class."""
        with self._store.write() as db:
            leases.ask(db, Holder(*known_as(db, annotator)), Classes(db).codes.asks())

    def release(self, annotator: str | None, *, seat: str = "") -> None:
        """Let others have the texts that the annotator took and did not answer."""
        with self._store.write() as db:
            queue.release(db, Holder(*known_as(db, annotator, seat)))

    def stop_holding(self, annotator: str | None, *, seat: str = "") -> None:
        """The same for a page that may come back, and still shows its text."""
        with self._store.write() as db:
            leases.expire(db, Holder(*known_as(db, annotator, seat)))

    def answer(
        self,
        item_id: int,
        answer: Label | Iterable[Label] | NoLabel,
        annotator: str | None,
        *,
        seconds: float | None = None,
        settle: bool = False,
        seat: str = "",
    ) -> None:
        """With `settle`, it is a review: it overrules all others and leaves the review lists."""
        with self._store.write() as db:
            classes, text_id = Classes(db), answers.text_id_of(db, item_id)
            name, seat = enrolled(db, annotator, seat)
            if seen := leases.seen_before_change(db, int(item_id), name, seat):
                text_id = seen
            event = Event(text_id, name, "skip", seat=seat, seconds=checked_seconds(seconds))
            if classes.task.needs_consensus:  # Also of a text that was found by a search.
                texts.mark_shown(db, text_id, queue.is_for_two(db, text_id))
            if (is_review := is_screening(db)) and answer is NoLabel.NO_CLASS_FITS:
                answer = IRRELEVANT
            if is_review and not leases.is_out(db, text_id):
                order.note_handed_out(db)
            if answer is not NoLabel.SKIP:
                event = _with_label(db, classes, event, answer, settle=settle)
            answers.record(db, classes, event)
            if seen:
                changes.follow(db, classes, text_id)
            if is_review:
                readings.note_passed_over(db)
            audit.catch_up(db)
            settings.advance(db)

    def undo(self, annotator: str | None, *, seat: str = "") -> int | None:
        """Take back the annotator's latest answer, and return its item's id. `take` shows it."""
        with self._store.write() as db:
            classes, person = Classes(db), known_as(db, annotator, seat)
            undone = next((past.class_id for past in events.history(db, *person, 1)), None)
            if (text_id := answers.undo(db, classes, person)) is None:
                return None
            changes.follow(db, classes, text_id)
            if is_screening(db):
                readings.note_undone(db, text_id)
            settings.advance(db)
            item_id = texts.get(db, text_id).item_id
            queue.show_again(db, answers.text_id_of(db, item_id), Holder(*person), undone)
            return item_id

    def text(self, item_id: int) -> str:
        with self._store.read() as db:
            return items.words(db, [answers.text_id_of(db, item_id)])[0]

    def labels(self) -> dict[int, Any]:
        with self._store.read() as db:
            classes = Classes(db)
            return {item_id: classes.shown(class_id) for item_id, class_id in items.labeled(db)}

    def history(self, annotator: str | None, *, limit: int = 50, seat: str = "") -> list[Row]:
        """The annotator's answers, newest first, each with its time `at`. A skip has no label."""
        with self._store.read() as db:
            return review.history(db, known_as(db, annotator, seat), limit)

    def search(
        self, words: str, *, limit: int = 50, offset: int = 0, annotator: str | None = None
    ) -> list[Row]:
        """Texts that hold all of the words, whatever their case and accents.

        A screener sees no label that they are still to give their own for.
        """
        with self._store.read() as db:
            return review.page_of(db, _matches(db, words, annotator), limit, offset)

    def count_matches(self, words: str, annotator: str | None = None) -> int:
        """Unlike `search`, it always reads the whole pool."""
        with self._store.read() as db:
            return sum(1 for _ in _matches(db, words, annotator))

    def skipped(
        self, annotator: str | None, *, limit: int = 50, offset: int = 0
    ) -> tuple[list[Row], int]:
        """A page of the annotator's skipped texts that have no label, and how many there are.

        People with no name share theirs, since none of them is given such a text again.
        """
        with self._store.read() as db:
            return review.skipped(db, known_as(db, annotator).name, limit, offset)

    def conflicts(self, *, limit: int = 100) -> list[Row]:
        """Texts on which annotators differ, each with their `answers`."""
        with self._store.read() as db:
            return review.conflicts(db, limit)

    def changed(self, *, limit: int = 100) -> list[Row]:
        """Texts whose label was given to other words, each with those words as `was`."""
        with self._store.read() as db:
            return changes.unchecked(db, limit)

    def likely_errors(self, *, limit: int = 100) -> list[Row]:
        """What the trainer last found, likeliest first, each with a `suggestion`."""
        with self._store.read() as db:
            return review.likely_errors(db, limit)

    def status(self, *, stopping: Sequence[str] = ()) -> dict[str, Any]:
        """The counts are live. The accuracy is the latest round's, which may not be `current`."""
        with self._store.read() as db:
            return status(db, stopping)

    def status_for(self, annotator: str | None) -> dict[str, Any]:
        """A review's figures then leave out what this screener is still to decide too."""
        with self._store.read() as db:
            return status(db, viewer=known_as(db, annotator).name)

    def overview(self) -> dict[str, Any]:
        """The few figures that are cheap enough to fetch with every text."""
        with self._store.read() as db:
            return {
                "texts": texts.count(db),
                "labeled": texts.count_labeled(db),
                "shared": bool(settings.get(db, "overlap") or events.any_named(db)),
                "second_looks": second_looks.count(db, Classes(db).names),
                "notice": settings.get(db, "notice"),
                "revision": settings.revision(db),
                "to_review": review.count_doubts(db) + texts.count_carried(db),
            }

    def has_overlap(self) -> bool:
        """Whether a text may go to two people."""
        with self._store.read() as db:
            return bool(settings.get(db, "overlap"))

    def awaits_picks(self) -> bool:
        """Whether texts come at random for now, because the model's next round is not done."""
        with self._store.read() as db:
            return queue.awaits_picks(db)

    def count_training(self) -> int:
        with self._store.read() as db:
            return texts.count_labeled_in(db, "picked")

    def can_train(self) -> bool:
        """Otherwise a model can rest only on the class names."""
        with self._store.read() as db:
            classes = Classes(db)
            return classes.task.can_train(
                map(classes.name, set(texts.labels(db, "picked").values()))
            )

    def classes(self) -> list[Label]:
        with self._store.read() as db:
            return list(Classes(db).names.values())

    def descriptions(self) -> dict[Label, str]:
        with self._store.read() as db:
            return Classes(db).descriptions()

    def describe_class(self, name: Label, description: str | None) -> None:
        with self._store.write() as db:
            Classes(db).describe(name, description)

    def add_class(self, name: Label) -> None:
        with self._store.write() as db:
            Classes(db).add(name)

    def rename_class(self, old: Label, new: Label) -> None:
        with self._store.write() as db:
            Classes(db).rename(old, new)

    def merge_classes(self, source: Label, target: Label) -> None:
        with self._store.write() as db:
            classes = Classes(db)
            for text_id in texts.touched_by_merge(db, classes.merge(source, target)):
                answers.recount(db, classes, text_id)

    def keywords(self, *, against: bool = False) -> list[str]:
        """The words that the project's annotators want highlighted, for a record or `against`."""
        with self._store.read() as db:
            return list(settings.get(db, _KEYWORDS[against], []))

    def set_keywords(
        self, keywords: Iterable[str], *, before: Iterable[str] | None = None, against: bool = False
    ) -> None:
        """With the list as it was `before` this edit, what others have changed since is kept."""
        words = _distinct(keywords)
        with self._store.write() as db:
            if before is not None:
                old, now = set(_distinct(before)), settings.get(db, _KEYWORDS[against], [])
                gone = old.difference(now)
                theirs = [word for word in now if word not in old]
                words = _distinct([word for word in words if word not in gone] + theirs)
            if len(words) > MAX_KEYWORDS or any(len(word) > MAX_NAME_CHARS for word in words):
                raise InputError(
                    f"keep to {MAX_KEYWORDS:,} keywords "
                    f"of up to {MAX_NAME_CHARS:,} characters each."
                )
            settings.put(db, _KEYWORDS[against], words)


def _with_label(
    db: Db,
    classes: Classes,
    event: Event,
    label: Label | Iterable[Label] | NoLabel,
    *,
    settle: bool,
) -> Event:
    """Unless it settles, a label speaks only of the classes that its text was asked about."""
    holder, earlier = Holder(event.annotator, event.seat), set(classes.names)
    class_id = NO_CLASS if isinstance(label, NoLabel) else classes.code_for(label)
    leases.ask_too(db, holder, classes.names.keys() - earlier)
    if settle:
        return event._replace(kind="settle", class_id=class_id, source="decision")
    asks, second_look = leases.question(db, event.text_id, holder)
    if second_look:  # What was only left as it stood is no vote.
        class_id = classes.codes.limited(class_id, asks, texts.label_of(db, event.text_id))
        return event._replace(kind="label", class_id=class_id, source="person")
    now = answers.standing_of(db, classes, event.text_id)
    source = answers.source_for(now, Person(event.annotator, event.seat))
    class_id = classes.codes.limited(class_id, asks, None)
    return event._replace(kind="label", class_id=class_id, source=source)


def _matches(db: Db, words: str, annotator: str | None) -> Iterator[review.Match]:
    if is_screening(db):
        return searching.matches(db, words, known_as(db, annotator).name)
    return review.matches(db, words)


def _distinct(keywords: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, as_texts(keywords)))))
