"""The routes behind the study's page. A participant is never sent a document's true label."""

from typing import Any

from flask import Flask

from alkit._frontends.web.fields import field
from alkit._frontends.web.guards import guarded_app
from alkit._study.sitting import Sitting


def study_app(sitting: Sitting, token: str | None) -> Flask:
    app = guarded_app("study.html", token)

    @app.post("/api/join")
    def join() -> dict[str, Any]:
        return sitting.turn(sitting.join())

    @app.post("/api/next")
    def turn() -> dict[str, Any]:
        return sitting.turn(field("participant", str))

    @app.post("/api/answer")
    def answer() -> dict[str, Any]:
        sitting.answer(field("participant", str), field("position", int), field("label", str))
        return turn()

    return app
