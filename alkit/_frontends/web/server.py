"""Running an app on an address."""

import errno
import logging
import socket
from collections.abc import Callable
from contextlib import AbstractContextManager

import waitress
from flask import Flask

from alkit._contracts.errors import InputError
from alkit._frontends.web.guards import MAX_REQUEST_BYTES, token_for

_THREADS = 8


class Server(AbstractContextManager["Server"]):
    """It holds its port from the start, so that a busy one is reported before any other work.

    Attributes:
        token: What visitors must show, or None.
        url: The link to give them.
    """

    def __init__(self, host: str, port: int) -> None:
        self.token = token_for(host)
        self._socket = _listen(host, port)
        self.url = link(host, self._socket.getsockname()[1], self.token)

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def run(self, app: Flask, ready: Callable[[], None]) -> None:
        """Answer requests until Ctrl+C."""
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A page load is a burst.
        server = waitress.create_server(
            app,
            sockets=[self._socket],
            threads=_THREADS,
            ident="alkit",
            max_request_body_size=MAX_REQUEST_BYTES,
        )
        ready()
        server.run()


def link(host: str, port: int, token: str | None) -> str:
    if host in ("", "0.0.0.0", "::"):
        host = socket.gethostname()
    address = f"[{host}]" if ":" in host else host
    return f"http://{address}:{port}/{f'?token={token}' if token else ''}"


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # TypeError is for a name that cannot be encoded.
        code = getattr(error, "errno", None)
        if code in (errno.EADDRINUSE, errno.EACCES):
            cause = "in use" if code == errno.EADDRINUSE else "reserved"
            raise InputError(
                f"port {port} is {cause}. Choose another with --port. 0 takes any free one."
            ) from None
        raise InputError(
            f"cannot listen on {host!r}. Give --host one of this machine's addresses."
        ) from None
