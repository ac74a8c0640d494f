"""`alkit export`."""

from pathlib import Path

import click

from alkit._contracts.wording import counted
from alkit._frontends.cli.console import plugin_option, say
from alkit._frontends.cli.export_model import export_model
from alkit._frontends.cli.overwriting import check_apart, keeping_work
from alkit._frontends.cli.screening import screening_of

_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("project", type=_PATH)
@click.option("--out", type=_PATH, help="A file for every item, with its label if it has one.")
@click.option("--model", "folder", type=_PATH, metavar="DIR", help="A folder for the classifier.")
@click.option(
    "--train", metavar="SPEC", help="Save this model instead, trained on the same labels."
)
@plugin_option
@click.option("--answers", is_flag=True, help="Write every answer to --out, with who and when.")
@click.option("--relevant", is_flag=True, help="For screening: only relevant records, each once.")
@click.option("--format", metavar="SPEC", help="onnx or transformers: a model that needs no alkit.")
@click.option("--student", metavar="NAME", help="With --format, the encoder to distil into.")
def export(
    project: Path,
    out: Path | None,
    folder: Path | None,
    train: str | None,
    answers: bool,
    relevant: bool,
    format: str | None,
    student: str | None,
) -> None:
    """Write PROJECT's texts and labels to a file, or its classifier to a folder."""
    if train is not None and folder is None:
        raise click.UsageError("--train needs a folder for the model. Add --model DIR.")
    if format is not None and folder is None:
        raise click.UsageError(
            "--format is for a model, so add --model DIR. For --out, the extension sets the format."
        )
    if student is not None and format is None:
        raise click.UsageError("--student needs a format. Add --format onnx or transformers.")
    if answers and out is None:
        raise click.UsageError("--answers needs a file. Add --out FILE.")
    if relevant and (out is None or answers):
        raise click.UsageError("--relevant needs --out FILE, and does not go with --answers.")
    if out is None and folder is None:
        raise click.UsageError("give --out FILE for the labels, or --model DIR for the classifier.")
    if out is not None:
        _export_items(project, out, answers, relevant)
    if folder is not None:
        export_model(project, folder, train, format, student)


def _export_items(project: Path, out: Path, answers: bool, relevant: bool) -> None:
    from alkit._io import needs_columns, write
    from alkit._project import Workspace
    from alkit._project.screening.exporting import as_cells, included
    from alkit._project.screening.progress import Stage

    check_apart(out, project)
    with Workspace(project) as workspace:
        screening = screening_of(workspace, "--relevant") if relevant else workspace.desk.screening
        table = workspace.answers if answers else workspace.exported
        own_marks = {"answer", "source", "undone"} if answers else None
        with keeping_work(out, workspace, own_marks), table() as (columns, rows):
            if relevant:
                rows = included(rows)
            if screening and needs_columns(out):
                rows = map(as_cells, rows)
            count = write(out, rows, columns=columns if needs_columns(out) else None)
        progress = screening.progress() if screening and relevant else None
    what = "answer" if answers else "record" if screening else "item"
    say(f"Wrote {counted(count, what)} to {out}.")
    if progress and (conflicts := progress["screening"]["conflicts"]):
        say(f"Left out, as conflicts to settle in the page's Review view: {conflicts:,}.")
    if progress and progress["stage"] is not Stage.STOP:
        say("The screening is not finished, so more may be relevant. See alkit status.")
