"""`alkit init` and `alkit add`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from alkit._contracts.errors import InputError
from alkit._frontends.cli.classes import classes_from
from alkit._frontends.cli.console import note, plugin_option, say
from alkit._frontends.cli.settings import choice_options

if TYPE_CHECKING:
    from alkit._project.importing import Added
    from alkit._project.workspace import Additions

_CLASSES_SHOWN = 20


def _file_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--label", metavar="COL", help='The label column, or "none" for no labels.'),
        click.option("--text", metavar="COL", help="The text column, by name or number."),
        click.argument("files", nargs=-1, required=True, metavar="FILE..."),
        click.argument("project", type=click.Path(path_type=Path)),
    ):
        command = option(command)
    return command


@click.command()
@_file_options
@click.option(
    "--classes",
    metavar="A,B,C|FILE",
    help="Every class, or a file of their names and descriptions. Without it, new ones may appear.",
)
@choice_options
@click.option("--seed", type=int, help="The source of all randomness (0).")
@plugin_option
def init(
    project: Path,
    files: tuple[str, ...],
    text: str | None,
    label: str | None,
    classes: str | None,
    stopping: tuple[str, ...],
    **choices: Any,
) -> None:
    """Create PROJECT from files of texts, with or without labels."""
    from alkit._project import Workspace

    choices |= {
        "classes": classes_from(classes),
        "stopping": stopping or None,
    }
    with Workspace.create(project, **choices) as additions:
        report, count = _add_files(additions, files, text, label, None)
        if not count:
            raise InputError("the files hold no text. Name the text column with --text.")
        names, options = additions.classes(), additions.suit_model()
    say(report)
    for option, value in options.items():
        say(f"For these texts, the model's {option} is {value}.")
    say(
        f"Created {project}, with {f'the classes {_listed(names)}' if names else 'no classes yet'}."
    )


@click.command()
@_file_options
@click.option("--classes", metavar="A,B|FILE", help="Classes to add or describe first.")
@click.option("--annotator", metavar="NAME", help="Who gave the labels, where a file does not say.")
@plugin_option
def add(
    project: Path,
    files: tuple[str, ...],
    text: str | None,
    label: str | None,
    classes: str | None,
    annotator: str | None,
) -> None:
    """Add new texts to PROJECT, or labels that come back from a batch."""
    from alkit._project import Workspace

    with Workspace(project) as workspace, workspace.adding() as additions:
        if (declared := classes_from(classes)) is not None:
            additions.declare(declared)
        report, _ = _add_files(additions, files, text, label, annotator)
    say(report)


def _add_files(
    additions: "Additions",
    files: tuple[str, ...],
    text: str | None,
    label: str | None,
    annotator: str | None,
) -> tuple[str, int]:
    """What to tell the user, and how many items are new."""
    from alkit._io import scan
    from alkit._project.labels.classes import slips

    lines, count = [], 0
    for file in files:
        records = scan(file, text, label)
        note(f"{file}: {' '.join(records.notes)}")
        earlier = additions.classes()
        added = additions.add(records, annotator)
        count += added.items
        lines.append(f"{file}: {_report(added)}")
        if alike := [
            f'"{a}" like "{b}"' for a, b in slips(added.classes[:_CLASSES_SHOWN], earlier)
        ]:
            lines.append(f"  New classes that look mistyped: {', '.join(alike)}")
            lines.append("  To merge two classes, run alkit serve and open Progress.")
    return "\n".join(lines), count


def _report(added: "Added") -> str:
    counts = {
        "Copies, which share one label": added.copies,
        "Blank texts, left out": added.blanks,
        "Rows already in the project": added.known,
        "Texts whose labels differ, to review in the page": added.outcome.conflicts,
        "Labels that do not stand, since other answers outweigh them": added.outcome.overruled,
        "Labels that were replaced in the project since, and stay so": added.outcome.outdated,
        "Labels that were only emptied, and so stay": added.outcome.cleared,
    }
    lines = [
        f"added {_counted(added.items, 'text')} and {_counted(added.outcome.labels, 'label')}."
    ]
    lines += [f"  {what}: {count:,}" for what, count in counts.items() if count]
    if added.classes:
        lines.append(f"  New classes: {_listed(added.classes)}")
    return "\n".join(lines)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _listed(names: list[Any]) -> str:
    more = f" and {len(names) - _CLASSES_SHOWN:,} more" if len(names) > _CLASSES_SHOWN else ""
    return ", ".join(map(str, names[:_CLASSES_SHOWN])) + more
