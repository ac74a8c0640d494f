"""The routes behind the labelling page. None of them trains, or waits for training."""

import threading
import time
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from operator import eq
from typing import Any

from flask import Flask, request

from alkit._contracts.errors import AlkitError, InputError
from alkit._frontends.web.fields import annotator, field, offset
from alkit._frontends.web.guards import guarded_app
from alkit._frontends.web.screening import add_routes
from alkit._project import Background, Desk, Item, NoLabel, folded

_Reply = dict[str, Any]
_Holders = set[tuple[str | None, str]]  # Annotators, with their seats.
_HISTORY_ROWS = 30
_PAGE_ROWS = 50
_EXCERPT_CHARS = 280
_PRESENT_SECONDS = 120


class _Browsers:
    """Who has asked for a text lately. Several people are asked for their names."""

    def __init__(self) -> None:
        self._seen: dict[str, float] = {}
        self._lock = threading.Lock()

    def others_beside(self, browser: str) -> bool:
        now = time.monotonic()
        with self._lock:
            recent = {who: at for who, at in self._seen.items() if now - at < _PRESENT_SECONDS}
            self._seen = recent | {browser[:64]: now}
            return len(self._seen) > 1


@contextmanager
def held_while_serving(desk: Desk) -> Iterator[_Holders]:
    """For `labeling_app` to fill. The texts that pages show are free once the block ends."""
    holders: _Holders = set()
    try:
        yield holders
    finally:
        with suppress(AlkitError):  # If the file cannot be written, their time runs out as usual.
            for name, seat in list(holders):
                desk.stop_holding(name, seat=seat)


def labeling_app(
    name: str,
    desk: Desk,
    background: Background,
    token: str | None,
    holders: _Holders | None = None,
) -> Flask:
    app, browsers = guarded_app("labeling.html", token), _Browsers()
    task, screening = desk.task, desk.screening

    def seat() -> str:
        return field("browser", str, optional=True) or ""

    def details(item_id: int) -> _Reply:
        return {"record": screening.details(item_id, annotator())} if screening else {}

    @app.get("/api/pulse")
    def pulse() -> _Reply:
        """What others can change. Open pages ask often, so it takes no text and writes nothing."""
        return desk.overview() | {
            "classes": [str(label) for label in desk.classes()],
            "descriptions": [(str(name), said) for name, said in desk.descriptions().items()],
            "keywords": desk.keywords(),
            "keywords_against": desk.keywords(against=True),
            "task": task.name,
            "several": task.several,
        }

    @app.post("/api/next")
    def turn(*, after_undo: bool = False) -> _Reply:
        """Every change answers with this, so that a label costs one round trip."""
        again = None if after_undo else bool(field("second_look", bool, optional=True))
        items, overview = desk.take(annotator(), seat=seat(), second_look=again), pulse()
        if holders is not None:
            holders.add((annotator(), seat()))
        overview["shared"] |= bool(seat()) and browsers.others_beside(seat())
        history = desk.history(annotator(), limit=_HISTORY_ROWS, seat=seat())
        return overview | {
            "name": name,
            "item": _shown(items[0]) | details(items[0].id) if items else None,
            "why_none_left": None if items or again else desk.why_none_left(annotator()),
            "history": [_brief(row) for row in history],
            "training": background.training,
            "training_error": background.error,
        }

    @app.post("/api/second-look")
    def begin_second_looks() -> _Reply:
        desk.begin_second_looks(annotator(), seat=seat())
        return turn()

    @app.post("/api/answer")
    def answer() -> _Reply:
        """With no label, it is a skip, unless `no_class` says that no class fits. [] is a label."""
        item_id, given = field("id", int), field("label", str, list, optional=True)
        seconds = field("seconds", int, float, optional=True)
        if given is None:
            fits_none = field("no_class", bool, optional=True)
            given = NoLabel.NO_CLASS_FITS if fits_none else NoLabel.SKIP
        settle = bool(field("settle", bool, optional=True))
        desk.answer(item_id, given, annotator(), seconds=seconds, settle=settle, seat=seat())
        return turn()

    @app.post("/api/undo")
    def undo() -> _Reply:
        last = desk.history(annotator(), limit=1, seat=seat())
        if not last or desk.undo(annotator(), seat=seat()) is None:
            raise InputError("there is nothing to undo.")
        return turn(after_undo=True) | {"undone": _brief(last[0])}

    @app.post("/api/release")
    def release() -> _Reply:
        desk.release(annotator(), seat=seat())
        return {}

    @app.post("/api/classes")
    def change_class() -> _Reply:
        new, old = field("name", str).strip(), field("old", str, optional=True)
        if old is None:
            desk.add_class(new)
        elif field("merge", bool, optional=True):
            desk.merge_classes(old, new)
        else:
            desk.rename_class(old, new)
        return turn()

    @app.post("/api/description")
    def describe_class() -> _Reply:
        desk.describe_class(field("name", str), field("description", str))
        return turn()

    @app.post("/api/keywords")
    def set_keywords() -> _Reply:
        words, before = field("keywords", str), field("before", str, optional=True)
        old = None if before is None else before.splitlines()
        against = bool(field("against", bool, optional=True))
        desk.set_keywords(words.splitlines(), before=old, against=against)
        return turn()

    @app.post("/api/text")
    def whole_text() -> _Reply:
        return {"text": desk.text(item_id := field("id", int))} | details(item_id)

    @app.post("/api/search")
    def search() -> _Reply:
        """The total is null while more rows follow, since counting them takes longer."""
        words, start = field("words", str), offset()
        rows = desk.search(words, limit=_PAGE_ROWS + 1, offset=start, annotator=annotator())
        more = len(rows) > _PAGE_ROWS
        total = None if more or (start and not rows) else start + len(rows)
        return _page([_brief(row, words) for row in rows[:_PAGE_ROWS]], more, total)

    @app.post("/api/matches")
    def count_matches() -> _Reply:
        return {"total": desk.count_matches(field("words", str), annotator())}

    @app.post("/api/skipped")
    def skipped() -> _Reply:
        rows, total = desk.skipped(annotator(), limit=_PAGE_ROWS, offset=offset())
        return _page([_brief(row) for row in rows], offset() + len(rows) < total, total)

    @app.get("/api/review")
    def review() -> _Reply:
        rows = [_brief(row) for row in desk.conflicts() + desk.changed() + desk.likely_errors()]
        return {"rows": rows, "total": desk.overview()["to_review"]}

    @app.get("/api/status")
    def status() -> _Reply:
        return desk.status_for(request.args.get("annotator"))

    if screening:
        add_routes(app, screening, turn)
    return app


def _page(rows: list[_Reply], more: bool, total: int | None) -> _Reply:
    return {"rows": rows, "more": more, "total": total, "page_size": _PAGE_ROWS}


def _shown(item: Item) -> _Reply:
    return {
        "id": item.id,
        "text": item.text,
        "suggestion": _as_strings(item.suggestion),
        "highlights": [span[:2] for span in item.highlights],
        "class_highlights": [
            (str(name), [span[:2] for span in spans])
            for name, spans in item.class_highlights.items()
        ],
        "unknown": _as_strings(list(item.unknown)),
    }


def _as_strings(label: Any) -> Any:
    """JavaScript would round a large integer."""
    if isinstance(label, list):
        return [str(name) for name in label]
    return None if label is None else str(label)


def _brief(row: _Reply, words: str = "") -> _Reply:
    """A row of a list."""
    labels: _Reply = {
        key: _as_strings(row[key]) for key in ("label", "suggestion", "classes") if key in row
    }
    if "answers" in row:
        labels["answers"] = [
            each | {"label": _as_strings(each["label"])} for each in row["answers"]
        ]
    if "was" not in row:
        return row | labels | {"text": _excerpt(row["text"], words)}
    changed_at = sum(takewhile(bool, map(eq, row["text"], row["was"])))
    return row | labels | {key: _around(row[key], changed_at) for key in ("text", "was")}


def _excerpt(text: str, words: str) -> str:
    """Its start, or else the part around the first of the words."""
    found = 0
    if words and len(text) > _EXCERPT_CHARS // 2:
        plain = folded(text)
        found = plain.find(folded(words).split()[0])
        if len(plain) != len(text):
            found = bisect_left(range(len(text)), found, key=lambda end: len(folded(text[:end])))
    return _around(text, found)


def _around(text: str, found: int) -> str:
    start = 0 if found < _EXCERPT_CHARS // 2 else min(found, len(text)) - _EXCERPT_CHARS // 4
    end = start + _EXCERPT_CHARS
    return f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"
