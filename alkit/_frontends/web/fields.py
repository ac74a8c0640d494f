"""Reading the JSON object that a page sent."""

from typing import Any

from flask import request

from alkit._contracts.errors import InputError


def field(name: str, *kinds: type, optional: bool = False) -> Any:
    try:
        body = request.get_json(silent=True)
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise InputError("the request is not a JSON object. Send one, as application/json.")
    if (value := body.get(name)) is None and optional:
        return None
    if type(value) not in kinds or (type(value) is int and abs(value) >= 2**63):
        raise InputError(f"the request has no valid {name}. Reload the page.")
    return value


def annotator() -> str | None:
    given: str | None = field("annotator", str, optional=True)
    return given


def offset() -> int:
    given: int = field("offset", int, optional=True) or 0
    if given < 0:
        raise InputError("the request has no valid offset. Reload the page.")
    return given
