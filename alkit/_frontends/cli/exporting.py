"""`alkit next` and `alkit export`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from alkit._contracts.errors import InputError
from alkit._frontends.cli.console import plugin_option, say
from alkit._frontends.cli.export_model import export_model
from alkit._frontends.cli.overwriting import check_apart, check_spent, keeping_work
from alkit._frontends.cli.screening import screening_of

_PATH = click.Path(path_type=Path)


class _NoTextError(InputError):
    pass


@click.command("next")
@click.argument("project", type=_PATH)
@click.option("-n", type=click.IntRange(1), default=50, show_default=True, help="How many texts.")
@click.option("--out", type=_PATH, required=True, help="The file. Its extension sets the format.")
@click.option("--tool", default="spreadsheet", help="Or label-studio, doccano or prodigy.")
@click.option("--annotator", metavar="NAME", help="Whose batch it is. Each gets other texts.")
@click.option("--audit", is_flag=True, help="Only audit texts, to narrow the accuracy's interval.")
@click.option("--second-look", is_flag=True, help="Only texts labelled before a class was added.")
@plugin_option
def next_(
    project: Path,
    n: int,
    out: Path,
    tool: str,
    annotator: str | None,
    audit: bool,
    second_look: bool,
) -> None:
    """Write the next texts of PROJECT to a file, to label elsewhere."""
    from alkit._io import write_batch
    from alkit._io.labels import NO_CLASS_FITS
    from alkit._project import Workspace

    if audit and second_look:
        raise click.UsageError("give --audit or --second-look, not both.")
    check_apart(out, project)
    with Workspace(project) as workspace:
        check_spent(out, workspace)
        unknown: dict[object, None] = {}
        screening = workspace.desk.screening

        def items() -> Iterator[tuple[Any, ...]]:
            # Lazy, so that a file name that will not do is refused before any training.
            kind = {"audit_only": audit, "second_look": second_look}
            batch = workspace.query(n, annotator, batch=True, **kind)
            if second_look and not batch:
                if waiting := workspace.desk.overview()["second_looks"]:
                    raise InputError(
                        f"every text that awaits a second look ({waiting:,}) is open in a page or "
                        "out in a batch. Answer them there, or try again later."
                    )
                raise InputError("no text awaits a second look. Leave --second-look out.")
            unknown.update(dict.fromkeys(name for item in batch for name in item.unknown))
            if screening and not batch:
                advice = screening.progress_for(annotator)["advice"]
                raise InputError(f"no record is left to hand out to you. {advice}")
            if not batch:
                raise _NoTextError("no text is left to hand out. Add more with alkit add.")
            # Audit texts have a rank too, or a tool that sorts by it would leave them till last.
            for rank, item in enumerate(batch, 1):
                details = screening.for_batch(item.id) if screening else None
                yield item.id, item.text, item.suggestion, item.confidence, rank, details

        training = workspace.desk.count_training()
        try:
            choices = [*workspace.desk.classes(), *([] if screening else [NO_CLASS_FITS])]
            count = write_batch(out, items(), choices, tool)
            written = _counted(count, "record" if screening else "text")
            them = "it" if count == 1 else "them"
            say(f"Wrote {written} to {out}. Label {them}, and bring {them} back with alkit add.")
            if unknown:
                say(
                    "Each text keeps its present classes, which are its suggestion. As its label, "
                    f'give "{NO_CLASS_FITS}", or any of these that apply: '
                    f"{', '.join(map(str, unknown))}."
                )
            if audit:
                say("They are in the audit now: any that stays unanswered widens its range.")
        except _NoTextError:
            if workspace.desk.count_training() == training:
                raise
            say("No text needs a label, so no file was written.")
        if (moved := training - workspace.desk.count_training()) > 0:
            say(f"The audit reached {moved:,} labelled texts, which now count and no longer train.")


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
    what = "answer" if answers else "record" if screening else "item"
    say(f"Wrote {_counted(count, what)} to {out}.")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
