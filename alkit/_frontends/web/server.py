"""Running an app on an address."""

import errno
import logging
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any
from wsgiref.types import WSGIApplication

import waitress
from waitress import wasyncore

from alkit._contracts.errors import InputError
from alkit._frontends.web.guards import MAX_REQUEST_BYTES, token_for

LOOPBACK = "127.0.0.1"
_THREADS = 8


class Server(AbstractContextManager["Server"]):
    """It holds its port from the start, so that a busy one is reported before any other work.

    Attributes:
        token: What visitors must show, or None.
        url: The link to give them.
    """

    def __init__(self, host: str, port: int, *, option: str = "--port") -> None:
        self.token = token_for(host)
        self._socket = _listen(host, port, option)
        self.port: int = self._socket.getsockname()[1]
        self.url = link(host, self.port, self.token)

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def run(self, app: WSGIApplication, ready: Callable[[], None]) -> None:
        """Answer requests until Ctrl+C."""
        server = self._serving(app, {})
        ready()
        server.run()

    @contextmanager
    def in_thread(self, app: WSGIApplication) -> Iterator[None]:
        """Answer requests for as long as the block lasts."""
        channels: dict[int, Any] = {}
        server = self._serving(app, channels)
        thread = threading.Thread(target=server.run, name="alkit-page", daemon=True)
        thread.start()
        try:
            yield
        finally:
            server.task_dispatcher.shutdown()
            # The loop ends when it has no channel left, and only its own thread may close them.
            server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
            thread.join()

    def _serving(self, app: WSGIApplication, channels: dict[int, Any]) -> Any:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A page load is a burst.
        return waitress.create_server(
            app,
            map=channels,
            sockets=[self._socket],
            threads=_THREADS,
            ident="alkit",
            max_request_body_size=MAX_REQUEST_BYTES,
        )


def link(host: str, port: int, token: str | None) -> str:
    if host in ("", "0.0.0.0", "::"):
        host = socket.gethostname()
    address = f"[{host}]" if ":" in host else host
    return f"http://{address}:{port}/{f'?token={token}' if token else ''}"


def _listen(host: str, port: int, option: str) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # TypeError is for a name that cannot be encoded.
        code = getattr(error, "errno", None)
        if code in (errno.EADDRINUSE, errno.EACCES):
            cause = "in use" if code == errno.EADDRINUSE else "reserved"
            raise InputError(
                f"port {port} is {cause}. Choose another with {option}. 0 takes any free one."
            ) from None
        raise InputError(
            f"cannot listen on {host!r}. Give --host one of this machine's addresses."
        ) from None
