"""`alkit set`, and the options that it shares with `alkit init`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from alkit._frontends.cli.classes import classes_from, listed, news_of
from alkit._frontends.cli.console import plugin_option, say
from alkit._frontends.cli.screening import about_option, screening_of


def choice_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--overlap", type=float, help="The share of texts that two people label (0)."),
        click.option(
            "--audit", type=float, help="The share of labels that measure accuracy (0.2)."
        ),
        click.option(
            "--stopping", metavar="SPEC", multiple=True, help="A stopping rule. May repeat."
        ),
        click.option("--strategy", metavar="SPEC", help="How texts are picked."),
        click.option("--model", metavar="SPEC", help="The model that learns from the labels."),
    ):
        command = option(command)
    return command


@click.command("set")
@click.argument("project", type=click.Path(path_type=Path))
@choice_options
@click.option("--classes", metavar="A,B|FILE", help="Classes to add or describe.")
@about_option
@plugin_option
def set_(
    project: Path, stopping: tuple[str, ...], classes: str | None, about: str | None, **choices: Any
) -> None:
    """Change PROJECT's settings, and show them all. No label is touched."""
    from alkit._project import Workspace

    with Workspace(project) as workspace:
        if about is not None:
            screening_of(workspace, "--about")
        earlier = workspace.desk.classes()
        chosen = workspace.choose(
            about=about, stopping=stopping or None, classes=classes_from(classes), **choices
        )
        names, descriptions = workspace.desk.classes(), workspace.desk.descriptions()
        waiting = workspace.desk.overview()["second_looks"]
    for name, value in chosen.items():
        say(f"{name:<10}{', '.join(value) if name == 'stopping' else value}")
    say(f"{'classes':<10}{listed(names) or 'none yet'}")
    if descriptions:
        say("\n".join(["", *(f"{name}: {said}" for name, said in descriptions.items())]))
    if news := list(news_of(names, earlier)):
        say("\n".join(["", *news]))
    note_second_looks(waiting)


def note_second_looks(count: int) -> None:
    if count:
        say(
            f"Texts that were labelled before a class was added, and may have it: {count:,}. "
            "Give them a second look in the page, or with alkit next --second-look."
        )
