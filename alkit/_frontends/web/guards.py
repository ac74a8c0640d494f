"""A Flask app that answers only its own page, and turns every refusal into a short message."""

import ipaddress
import mimetypes
import os
import re
import secrets
from hashlib import sha256

from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException, NotFound
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from alkit._contracts.errors import AlkitError, InputError
from alkit._plugins.faults import blamed
from alkit._plugins.files import loaded

MAX_REQUEST_BYTES = 2_000_000
_FEWEST_TOKEN_CHARS = 16
_COOKIE_SECONDS = 30 * 24 * 60 * 60
_HOST = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[^:]+))(?::\d+)?")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors {}; "
    "require-trusted-types-for 'script'"
)
_NOTEBOOKS = (
    "http://localhost:* http://127.0.0.1:* https://localhost:* https://127.0.0.1:* "
    "vscode-webview: vscode-file:"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def token_for(host: str) -> str | None:
    """What a server on this address must ask of its visitors. On loopback it may ask nothing."""
    if not (chosen := os.environ.get("ALKIT_TOKEN")):
        return None if is_loopback(host) else secrets.token_urlsafe(24)
    if len(chosen) < _FEWEST_TOKEN_CHARS or not re.fullmatch(r"[\w-]+", chosen, re.ASCII):
        raise InputError(
            f"ALKIT_TOKEN needs {_FEWEST_TOKEN_CHARS} or more letters, digits, - or _. "
            "Change it, or unset it to get a random one."
        )
    return chosen


def guarded_app(page: str, token: str | None) -> Flask:
    """An app that serves the static file `page` at its root."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which nosniff stops.
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.config["FRAME_ANCESTORS"] = "'none'"
    # Cookies ignore ports, so two servers on one machine need two names.
    cookie = f"alkit-{sha256((token or '').encode()).hexdigest()[:8]}"

    def is_token(given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(), (token or "").encode())

    @app.before_request
    def admit() -> None:
        host = request.headers.get("Host", "").lower()
        if token is None:
            _check_host(host)
        elif not (is_token(request.args.get("token")) or is_token(request.cookies.get(cookie))):
            abort(403, "This page needs its token. Open the whole link that alkit printed.")
        _check_origin(host)

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers["Content-Security-Policy"] = _POLICY.format(app.config["FRAME_ANCESTORS"])
        if token is not None and is_token(request.args.get("token")):
            response.set_cookie(cookie, token, _COOKIE_SECONDS, httponly=True, samesite="Lax")
        return response

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> tuple[Response, int]:
        too_large = f"The request is over {MAX_REQUEST_BYTES:,} bytes. Send less."
        return jsonify(
            error=too_large if error.code == 413 else error.description
        ), error.code or 500

    @app.errorhandler(AlkitError)
    def failed(error: AlkitError) -> tuple[Response, int]:
        return jsonify(error=str(error)), 400 if isinstance(error, InputError) else 503

    @app.errorhandler(Exception)
    def plugin_failed(error: Exception) -> tuple[Response, int]:
        if (blame := blamed(error, loaded)) is None:
            raise error
        return jsonify(error=blame), 503

    @app.get("/")
    def index() -> Response:
        return app.send_static_file(page)

    return app


def for_notebooks(app: Flask, secret: str) -> DispatcherMiddleware:
    """Let notebooks on this machine frame the app, which then answers only under a secret path.

    A token's cookie would not do: browsers withhold cookies from another site's frame.
    """
    app.config["FRAME_ANCESTORS"] = _NOTEBOOKS
    return DispatcherMiddleware(NotFound(), {f"/{secret}": app})


def _check_host(host: str) -> None:
    """Another site can point its own name at 127.0.0.1. Any port will do, for SSH tunnels."""
    parts = _HOST.fullmatch(host)
    if not parts or not is_loopback(parts["six"] or parts["name"]):
        abort(403, "This server answers only to localhost. Open the link that alkit printed.")


def _check_origin(host: str) -> None:
    own = request.headers.get("Origin") in (None, f"http://{host}", f"https://{host}")
    linked = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if not own or (linked and request.path != "/"):
        abort(403, "Other sites may not use this server. Open the link that alkit printed.")
