"""`alkit label`: the labelling loop in a terminal."""

import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from alkit._contracts.errors import InputError, suggest
from alkit._frontends.cli.console import note, plugin_option, printable, say

if TYPE_CHECKING:
    from alkit._contracts.capabilities import Label
    from alkit._project import Desk, Item

_KEYS = (
    "Type {}. Enter takes the suggestion.\n"
    "/s skips, /n says that no class fits, /u undoes, /q quits, /? lists the classes,\n"
    "and +name adds one."
)
_PREPARING = (
    "\nThe model is still preparing its picks and any suggestions. You can start now:\n"
    "until they are ready, texts come at random, with no suggestion."
)
_MATCHES_SHOWN = 10


@click.command()
@click.argument("project", type=click.Path(path_type=Path))
@click.option("--annotator", metavar="NAME", help="Your name, where several people label.")
@plugin_option
def label(project: Path, annotator: str | None) -> None:
    """Label PROJECT's texts in the terminal. Each answer is saved at once."""
    from alkit._project import Background, Workspace

    with Workspace(project) as workspace, Background(workspace.store.path):
        desk = workspace.desk
        _show_keys(desk)
        if desk.awaits_picks():
            note(_PREPARING)
        with suppress(KeyboardInterrupt):
            while items := desk.take(annotator):
                if not _ask(desk, items[0], annotator):
                    break
            else:
                say("\nNo text is left for you.")
        desk.release(annotator)
        say("\nLabelled: {labeled:,} of {texts:,} texts. All is saved.".format(**desk.overview()))


def _ask(desk: "Desk", item: "Item", annotator: str | None) -> bool:
    """Show a text until it is dealt with. False to quit."""
    from alkit._project import NoLabel

    click.echo(f"\n{_highlighted(item)}")
    shown = time.monotonic()
    while True:
        click.echo(
            "> " if item.suggestion is None else printable(f"[{item.suggestion}] > "), nl=False
        )
        if not (line := sys.stdin.readline()):
            return False
        answer, classes, seconds = line.strip(), desk.classes(), time.monotonic() - shown
        command = None if answer in map(str, classes) else answer.removeprefix("/")
        try:
            if command == "q":
                return False
            if command == "s" or (command and answer == "/n"):  # A bare n may begin a class.
                reply = NoLabel.SKIP if command == "s" else NoLabel.NO_CLASS_FITS
                desk.answer(item.id, reply, annotator, seconds=seconds)
            elif command == "u":
                if desk.undo(annotator) is None:
                    raise InputError("There is nothing to undo.")
            elif command == "?":
                _show_keys(desk)
                continue
            elif command is not None and answer.startswith("+"):
                desk.add_class(name := answer[1:].strip())
                desk.answer(item.id, name, annotator, seconds=seconds)
            else:
                chosen = _chosen(answer, classes, item.suggestion)
                desk.answer(item.id, chosen, annotator, seconds=seconds)
            return True
        except InputError as error:
            note(error)


def _chosen(answer: str, classes: "list[Label]", suggestion: "Label | None") -> "Label":
    if not answer:
        if suggestion is None:
            raise InputError("This text has no suggestion. Type a class.")
        return suggestion
    if answer in (exact := _numbered(classes) | {str(name): name for name in classes}):
        return exact[answer]
    wanted, folded = answer.casefold(), {name: str(name).casefold() for name in classes}
    matches = (
        [name for name in classes if folded[name] == wanted]
        or [name for name in classes if folded[name].startswith(wanted)]
        or [name for name in classes if wanted in folded[name]]
    )
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"Which one? {', '.join(map(str, matches[:_MATCHES_SHOWN]))}")
    raise InputError(f'No class matches. {suggest(answer, classes)} "+{answer}" adds it.')


def _numbered(classes: "list[Label]") -> "dict[str, Label]":
    """None has a number if any is named by one."""
    if any(str(name).isdecimal() for name in classes):
        return {}
    return {str(number): name for number, name in enumerate(classes, 1)}


def _show_keys(desk: "Desk") -> None:
    classes = desk.classes()
    numbered = [f"{number} {name}" for number, name in _numbered(classes).items()]
    what = "a class's number or part of its name" if numbered else "part of a class's name"
    entries, gap = numbered or list(map(str, classes)), "   "
    if descriptions := desk.descriptions():
        said = (" ".join(descriptions.get(name, "").split()) for name in classes)
        entries = [f"{a}: {b}" if b else a for a, b in zip(entries, said, strict=True)]
        gap = "\n"
    say(f"{_KEYS.format(what)}\n{gap.join(entries)}")


def _highlighted(item: "Item") -> str:
    parts, done = [], 0
    for start, end, *_ in item.highlights:
        if item.text[start:end].strip() != item.text.strip():  # All of it would point at nothing.
            marked = click.style(printable(item.text[start:end]), bold=True, underline=True)
            parts += [printable(item.text[done:start]), marked]
            done = end
    return "".join(parts) + printable(item.text[done:])
