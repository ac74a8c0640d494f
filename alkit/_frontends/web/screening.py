"""What the routes of a screening project have beyond those of any other."""

from collections.abc import Callable
from typing import Any

from flask import Flask, request

from alkit._frontends.web.fields import annotator, field, offset
from alkit._project.screening.desk import ScreeningDesk

_Reply = dict[str, Any]
_PAGE_PAIRS = 20


def add_routes(app: Flask, screening: ScreeningDesk, turn: Callable[[], _Reply]) -> None:
    @app.get("/api/progress")
    def progress() -> _Reply:
        return screening.progress_for(request.args.get("annotator"))

    @app.post("/api/note")
    def set_note() -> _Reply:
        screening.set_note(field("id", int), field("note", str), annotator())
        return {}

    @app.post("/api/duplicates")
    def duplicates() -> _Reply:
        pairs, total = screening.duplicates(limit=_PAGE_PAIRS, offset=offset())
        more = offset() + len(pairs) < total
        return {"rows": pairs, "more": more, "total": total, "page_size": _PAGE_PAIRS}

    @app.post("/api/part")
    def part() -> _Reply:
        screening.part(field("id", int))
        return turn()
