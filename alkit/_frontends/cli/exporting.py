"""`alkit next` and `alkit export`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from alkit._contracts.errors import InputError
from alkit._frontends.cli.console import plugin_option, say
from alkit._frontends.cli.status import accuracy_in_words

if TYPE_CHECKING:
    from alkit._project import Workspace

_PATH = click.Path(path_type=Path)


@click.command("next")
@click.argument("project", type=_PATH)
@click.option("-n", type=click.IntRange(1), default=50, show_default=True, help="How many texts.")
@click.option("--out", type=_PATH, required=True, help="The file. Its extension sets the format.")
@click.option("--tool", default="spreadsheet", help="Or label-studio, doccano or prodigy.")
@click.option("--annotator", metavar="NAME", help="Whose batch it is. Each gets other texts.")
@click.option("--audit", is_flag=True, help="Only audit texts, to narrow the accuracy's interval.")
@plugin_option
def next_(project: Path, n: int, out: Path, tool: str, annotator: str | None, audit: bool) -> None:
    """Write the next texts of PROJECT to a file, to label elsewhere."""
    from alkit._io import write_batch
    from alkit._project import Workspace

    check_apart(out, project)
    with Workspace(project) as workspace:
        _check_spent(out, workspace)

        def items() -> Iterator[tuple[int, str, Any]]:
            # Lazy, so that a file name that will not do is refused before any training.
            if not (batch := workspace.query(n, annotator, batch=True, audit_only=audit)):
                raise InputError("no text is left to hand out. Add more with alkit add.")
            yield from ((item.id, item.text, item.suggestion) for item in batch)

        count = write_batch(out, items(), workspace.desk.classes(), tool)
    say(f"Wrote {count:,} texts to {out}. Label them, and bring the file back with alkit add.")


@click.command()
@click.argument("project", type=_PATH)
@click.option("--out", type=_PATH, help="A file for every item, with its label if it has one.")
@click.option("--model", "folder", type=_PATH, metavar="DIR", help="A folder for the classifier.")
@click.option(
    "--train", metavar="SPEC", help="Save this model instead, trained on the same labels."
)
@plugin_option
def export(project: Path, out: Path | None, folder: Path | None, train: str | None) -> None:
    """Write PROJECT's texts and labels to a file, or its classifier to a folder."""
    if train is not None and folder is None:
        raise click.UsageError("--train needs a folder for the model. Add --model DIR.")
    if out is None and folder is None:
        raise click.UsageError("give --out FILE for the labels, or --model DIR for the classifier.")
    if out is not None:
        _export_items(project, out)
    if folder is not None:
        _export_model(project, folder, train)


def check_apart(out: Path, source: Path, what: str = "the project itself") -> None:
    if out.exists() and source.exists() and out.samefile(source):
        raise InputError(f"{out} is {what}. Choose another name for --out.")


def _check_spent(out: Path, workspace: "Workspace") -> None:
    """A batch may replace only an earlier one, and only once the project has its labels."""
    from alkit._io import scan

    if not out.is_file() or not out.stat().st_size:
        return
    try:
        waiting = workspace.count_missing_labels(scan(out))
    except InputError:
        waiting = None
    if waiting is None:
        raise InputError(f"{out} already holds something else. Choose another name for --out.")
    if waiting:
        raise InputError(
            f"{out} holds labels that the project does not have ({waiting:,}). "
            "Bring them in with alkit add, or choose another name for --out."
        )


def needs_columns(out: Path) -> bool:
    """A table needs every column up front, whereas JSON keeps each row's own keys."""
    from alkit._io.source import format_suffix

    return format_suffix(out.name) not in (".json", ".jsonl")


def _export_items(project: Path, out: Path) -> None:
    from alkit._io import write
    from alkit._project import Workspace

    check_apart(out, project)
    with Workspace(project) as workspace, workspace.exported() as (columns, rows):
        count = write(out, rows, columns=columns if needs_columns(out) else None)
    say(f"Wrote {count:,} items to {out}.")


def _export_model(project: Path, folder: Path, train: str | None) -> None:
    from alkit._plugins.registry import complete
    from alkit._project import Workspace

    other = None if train is None else str(complete("model", train))
    with Workspace(project) as workspace:
        trained = [workspace.trainer.classifier()]
        if other is not None:
            trained.append(workspace.trainer.classifier(other))
    trained[-1][0].save(folder)
    for classifier, accuracy in trained:
        say(f"{classifier.model}\n  {accuracy_in_words(accuracy)}")
    say(f"Saved {'the second' if other else 'the classifier'} to {folder}.")
