"""`alkit serve`, and what other commands that show a page share with it."""

import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from alkit._frontends.cli.console import note, plugin_option, say

if TYPE_CHECKING:
    from flask import Flask

    from alkit._frontends.web.server import Server

LOOPBACK = "127.0.0.1"

port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8377,
    show_default=True,
    metavar="N",
    help="The page's port, or 0 for any free one.",
)
host_option = click.option(
    "--host",
    default=LOOPBACK,
    show_default=True,
    metavar="ADDRESS",
    help="Use 0.0.0.0 to let other machines in. The link then holds a token.",
)


@click.command()
@click.argument("project", type=click.Path(path_type=Path))
@port_option
@host_option
@plugin_option
def serve(project: Path, port: int, host: str) -> None:
    """Label PROJECT's texts in a browser, alone or with others."""
    serve_project(project, host, port)


def serve_project(project: Path, host: str, port: int) -> None:
    from alkit._frontends.web.labeling import held_while_serving, labeling_app
    from alkit._frontends.web.server import Server
    from alkit._project import Background, Workspace

    with (
        Workspace(project) as workspace,
        Server(host, port) as server,
        Background(workspace.store.path) as background,
        held_while_serving(workspace.desk) as holders,
    ):
        app = labeling_app(project.stem, workspace.desk, background, server.token, holders)
        run(server, app, _open_browser)


def run(server: "Server", app: "Flask", visit: Callable[[str], None] | None = None) -> None:
    def ready() -> None:
        say(f"Open {server.url}")
        if server.token:
            note("Anyone with the link can use the page, and its traffic is not encrypted.")
        note("Each answer is saved at once. Ctrl+C stops the server.")
        if visit and not server.token:
            visit(server.url)

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    server.run(app, ready)


def _open_browser(url: str) -> None:
    """Only for a person at a desktop: elsewhere a text browser would take over the terminal."""
    import threading
    import webbrowser

    desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if sys.stdout.isatty() and desktop:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
