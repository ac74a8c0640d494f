"""`alkit next`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from alkit._contracts.errors import InputError
from alkit._contracts.wording import counted
from alkit._frontends.cli.console import plugin_option, say
from alkit._frontends.cli.overwriting import check_apart, check_spent

if TYPE_CHECKING:
    from alkit._project import Desk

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
        desk, screening = workspace.desk, workspace.desk.screening
        owner = annotator if desk.has_overlap() else None

        def items() -> Iterator[tuple[Any, ...]]:
            # Lazy, so that a file name that will not do is refused before any training.
            kind = {"audit_only": audit, "second_look": second_look}
            if not (batch := workspace.query(n, annotator, batch=True, **kind)):
                raise _no_second_look(desk) if second_look else _none_left(desk, annotator)
            unknown.update(dict.fromkeys(name for item in batch for name in item.unknown))
            # Audit texts have a rank too, or a tool that sorts by it would leave them till last.
            for rank, item in enumerate(batch, 1):
                details = screening.for_batch(item.id) if screening else None
                yield item.id, item.text, item.suggestion, item.confidence, rank, details, owner

        training = desk.count_training()
        try:
            choices = [*desk.classes(), *([] if screening else [NO_CLASS_FITS])]
            count = write_batch(out, items(), choices, tool)
            written = counted(count, "record" if screening else "text")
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
            if desk.count_training() == training:
                raise
            say("No text needs a label, so no file was written.")
        if (moved := training - desk.count_training()) > 0:
            say(f"The audit reached {moved:,} labelled texts, which now count and no longer train.")


def _no_second_look(desk: "Desk") -> InputError:
    if waiting := desk.overview()["second_looks"]:
        return InputError(
            f"every text that awaits a second look ({waiting:,}) is open in a page or "
            "out in a batch. Answer them there. A page that is left lets go within half an hour."
        )
    return InputError("no text awaits a second look. Leave --second-look out.")


def _none_left(desk: "Desk", annotator: str | None) -> InputError:
    if screening := desk.screening:
        advice = screening.progress_for(annotator)["advice"]
        return InputError(f"no record is left to hand out to you. {advice}")
    return _NoTextError(f"no text is left to hand out. {desk.why_none_left(annotator)}".strip())
