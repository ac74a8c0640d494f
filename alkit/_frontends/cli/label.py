"""`alkit label`: the labelling loop in a terminal."""

import sys
import time
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

import click

from alkit._contracts.errors import InputError
from alkit._frontends.cli.console import note, plugin_option, printable, say

if TYPE_CHECKING:
    from alkit._frontends.cli.asking.one_label import OneLabel, Reply
    from alkit._project import Item

_NO_SECOND_LOOK = "No text is left for your second look."


class _Done(Enum):
    ANSWERED = auto()
    UNDONE = auto()
    QUIT = auto()


@click.command()
@click.argument("project", type=click.Path(path_type=Path))
@click.option("--annotator", metavar="NAME", help="Your name, where several people label.")
@click.option(
    "--second-look", is_flag=True, help="Check the texts that were labelled before a class came."
)
@plugin_option
def label(project: Path, annotator: str | None, second_look: bool) -> None:
    """Label PROJECT's texts in the terminal. Each answer is saved at once."""
    from alkit._frontends.cli.asking import asker_for
    from alkit._project import Background, Workspace

    with Workspace(project) as workspace, Background(workspace.store.path):
        desk = workspace.desk
        asker = asker_for(desk, annotator, second_look=second_look)
        say(asker.keys())
        if desk.awaits_picks() and not second_look:
            note(asker.preparing)
        if second_look:
            desk.begin_second_looks(annotator)
        kind: bool | None = second_look
        with suppress(KeyboardInterrupt):
            while items := asker.take(second_look=kind):
                if (done := _ask(asker, items[0])) is _Done.QUIT:
                    break
                kind = None if done is _Done.UNDONE else second_look
            else:
                say(f"\n{_NO_SECOND_LOOK if second_look else asker.none_left()}")
        desk.release(annotator)
        say(f"\n{asker.closing()}")


def _ask(asker: "OneLabel", item: "Item") -> _Done:
    """Show a text until it is dealt with."""
    asker.show(item)
    desk, shown = asker.desk, time.monotonic()
    while True:
        click.echo(printable(asker.prompt(item)), nl=False)
        if not (line := sys.stdin.readline()):
            return _Done.QUIT
        typed, seconds = line.strip(), time.monotonic() - shown
        command = None if typed in map(str, desk.classes()) else typed.removeprefix("/")
        try:
            if command == "q":
                return _Done.QUIT
            if command == "u":
                if desk.undo(asker.annotator) is None:
                    raise InputError("There is nothing to undo.")
                return _Done.UNDONE
            if command == "?":
                say(asker.keys())
            elif (reply := _reply(asker, item, typed, command)) is not None:
                desk.answer(item.id, reply, asker.annotator, seconds=seconds)
                return _Done.ANSWERED
        except InputError as error:
            note(error)


def _reply(asker: "OneLabel", item: "Item", typed: str, command: str | None) -> "Reply":
    from alkit._project import NoLabel

    if command == "s":
        return NoLabel.SKIP
    if command and typed == "/n":  # A bare n may begin a class.
        return asker.reply_of_none(item)
    if command and typed.startswith("+"):
        return asker.reply_with_new(typed[1:].strip())
    return asker.reply(item, typed)
