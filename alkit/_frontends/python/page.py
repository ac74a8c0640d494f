"""The labelling page, served from a thread of the user's own program."""

import secrets
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from alkit._contracts.errors import InputError
from alkit._contracts.inputs import is_whole
from alkit._frontends.python.display import rendered
from alkit._frontends.python.unseen_plugins import refuse_unseen
from alkit._project import Background, Workspace

_HEIGHT = 640
_served: list[Path] = []


def is_served(workspace: Workspace) -> bool:
    """Whether this program has a page running on the same file."""
    return workspace.store.path.resolve() in _served


class Page:
    """A running page. A notebook shows it in a frame.

    Attributes:
        url: Its address. The path is a secret that lasts as long as the server.
        running: False once it is stopped.
    """

    def __init__(self, workspace: Workspace, port: int) -> None:
        from alkit._frontends.web.guards import for_notebooks
        from alkit._frontends.web.labeling import held_while_serving, labeling_app
        from alkit._frontends.web.server import LOOPBACK, Server

        if not (is_whole(port) and 0 <= port < 2**16):
            raise InputError(f"{port!r} is not a port. Give a number up to 65535, or 0 for any.")
        chosen = workspace.choose()
        refuse_unseen(chosen["model"], chosen["strategy"])
        secret, store = secrets.token_urlsafe(24), workspace.store
        with ExitStack() as stack:
            server = stack.enter_context(Server(LOOPBACK, int(port), option="port="))
            background = stack.enter_context(Background(store.path))
            holders = stack.enter_context(held_while_serving(workspace.desk))
            app = labeling_app(store.path.stem, workspace.desk, background, None, holders)
            stack.enter_context(server.in_thread(for_notebooks(app, secret)))
            _served.append(path := store.path.resolve())
            stack.callback(_served.remove, path)
            self._stack = stack.pop_all()
        self.url, self.running = f"http://{LOOPBACK}:{server.port}/{secret}/", True
        self._just_shown = False

    def show(self) -> None:
        """In the notebook's present cell, or else as a link on stderr."""
        shell: Any = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
        if not hasattr(shell, "kernel"):
            print(f"Open {self.url}", file=sys.stderr)
        elif not self._just_shown:
            sys.modules["IPython"].display.display(self)
            # The cell's last value is shown too, and one frame is enough.
            self._just_shown = True

            def cell_ended(_: object) -> None:
                self._just_shown = False
                shell.events.unregister("post_run_cell", cell_ended)

            shell.events.register("post_run_cell", cell_ended)

    def stop(self) -> None:
        """End the server and the training behind it. Every answer is saved already."""
        self.running = False
        self._stack.close()

    def __repr__(self) -> str:
        return f"<alkit page {f'at {self.url}' if self.running else 'that was stopped'}>"

    def _repr_html_(self) -> str | None:
        if not self.running:
            return None
        return "" if self._just_shown else rendered("page", self.url, _HEIGHT)
