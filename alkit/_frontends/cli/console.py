"""How commands talk: results on stdout; notes, warnings and errors on stderr, with no traceback."""

import os
import re
import warnings
from collections.abc import Callable
from typing import Any, TypeVar

import click

from alkit._contracts.errors import AlkitError

_Command = TypeVar("_Command", bound=Callable[..., Any])
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    """Users' text must not steer the terminal."""
    return _CONTROLS.sub("\ufffd", str(text).replace("\r\n", "\n"))


def say(text: object = "") -> None:
    click.echo(printable(text))


def note(text: object) -> None:
    click.echo(printable(text), err=True)


def one_line(text: object) -> str:
    return " ".join(str(text).split())


def start_of(text: object, width: int = 80) -> str:
    line = one_line(text)
    return line if len(line) <= width else f"{line[: width - 1]}…"


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
            try:
                return super().invoke(ctx)
            except BrokenPipeError:
                raise
            except Exception as error:
                if os.environ.get("ALKIT_DEBUG") or (message := _explained(error)) is None:
                    raise
                raise click.ClickException(printable(message)) from error


def _explained(error: Exception) -> str | None:
    from alkit._plugins.faults import blamed
    from alkit._plugins.files import loaded

    if not isinstance(error, AlkitError) and (blame := blamed(error, loaded)):
        return f"{blame}. To see the traceback, set ALKIT_DEBUG=1."
    return str(error) if isinstance(error, AlkitError | OSError) else None


def plugin_option(command: _Command) -> _Command:
    """Adds --plugin, which loads each file before the command runs."""

    def load(context: click.Context, _: click.Parameter, paths: tuple[str, ...]) -> None:
        from alkit._plugins.files import load_file

        for path in paths:
            load_file(path)

    return click.option(
        "--plugin",
        multiple=True,
        metavar="FILE.py",
        expose_value=False,
        callback=load,
        help="A Python file that registers your own plugins. May be repeated.",
    )(command)
