"""The routes behind the labelling page. None of them trains, or waits for training."""

import threading
import time
from typing import Any

from flask import Flask

from alkit._contracts.errors import InputError
from alkit._frontends.web.fields import field
from alkit._frontends.web.guards import guarded_app
from alkit._project import Background, Desk, Item, NoLabel

_Reply = dict[str, Any]
_HISTORY_ROWS = 30
_EXCERPT_CHARS = 280
_PRESENT_SECONDS = 120


class _Browsers:
    """Who has asked for a text lately. Two people with no names would be given the same one."""

    def __init__(self) -> None:
        self._seen: dict[str, float] = {}
        self._lock = threading.Lock()

    def others_beside(self, browser: str) -> bool:
        now = time.monotonic()
        with self._lock:
            recent = {who: at for who, at in self._seen.items() if now - at < _PRESENT_SECONDS}
            self._seen = recent | {browser[:64]: now}
            return len(self._seen) > 1


def labeling_app(name: str, desk: Desk, background: Background, token: str | None) -> Flask:
    app, browsers = guarded_app("labeling.html", token), _Browsers()

    def annotator() -> str | None:
        given: str | None = field("annotator", str, optional=True)
        return given

    @app.post("/api/next")
    def turn() -> _Reply:
        """Every change answers with this, so that a label costs one round trip."""
        items, overview = desk.take(annotator()), desk.overview()
        browser = field("browser", str, optional=True)
        overview["shared"] |= isinstance(browser, str) and browsers.others_beside(browser)
        return overview | {
            "name": name,
            "item": _shown(items[0]) if items else None,
            "classes": [str(label) for label in desk.classes()],
            "keywords": desk.keywords(),
            "history": [_brief(row) for row in desk.history(annotator(), limit=_HISTORY_ROWS)],
            "training": background.training,
            "training_error": background.error,
        }

    @app.post("/api/answer")
    def answer() -> _Reply:
        """With no label, it is a skip."""
        item_id, label = field("id", int), field("label", str, optional=True)
        seconds = field("seconds", int, float, optional=True)
        if label is None:
            desk.answer(item_id, NoLabel.SKIP, annotator(), seconds=seconds)
        else:
            settle = bool(field("settle", bool, optional=True))
            desk.answer(item_id, label, annotator(), seconds=seconds, settle=settle)
        return turn()

    @app.post("/api/undo")
    def undo() -> _Reply:
        if desk.undo(annotator()) is None:
            raise InputError("there is nothing to undo.")
        return turn()

    @app.post("/api/release")
    def release() -> _Reply:
        desk.release(annotator())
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

    @app.post("/api/keywords")
    def set_keywords() -> _Reply:
        desk.set_keywords(field("keywords", str).splitlines())
        return turn()

    @app.post("/api/text")
    def whole_text() -> _Reply:
        return {"text": desk.text(field("id", int))}

    @app.post("/api/search")
    def search() -> _Reply:
        words = field("words", str)
        return {"rows": [_brief(row, words) for row in desk.search(words)]}

    @app.get("/api/review")
    def review() -> _Reply:
        return {"rows": [_brief(row) for row in desk.conflicts() + desk.likely_errors()]}

    @app.get("/api/status")
    def status() -> _Reply:
        return desk.status()

    return app


def _shown(item: Item) -> _Reply:
    return {
        "id": item.id,
        "text": item.text,
        "suggestion": None if item.suggestion is None else str(item.suggestion),
        "highlights": [(span.start, span.end) for span in item.highlights],
    }


def _brief(row: _Reply, words: str = "") -> _Reply:
    """A row of a list. Labels go as strings, since JavaScript would round a large integer."""
    labels = {key: str(row[key]) for key in ("label", "suggestion") if row.get(key) is not None}
    return row | labels | {"text": _excerpt(row["text"], words)}


def _excerpt(text: str, words: str) -> str:
    """Its start, or else the part around the first of the words."""
    found = text.casefold().find(words.casefold().split()[0]) if words else 0
    start = 0 if found < _EXCERPT_CHARS // 2 else min(found, len(text)) - _EXCERPT_CHARS // 4
    end = start + _EXCERPT_CHARS
    return f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"
