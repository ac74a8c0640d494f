"""`alkit prelabel`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from alkit._contracts.wording import counted
from alkit._frontends.cli.console import note, plugin_option, say


@click.command()
@click.argument("project", type=click.Path(path_type=Path))
@click.option("--labeler", metavar="SPEC", help="Such as \"chat(model='...', url='...')\".")
@click.option("-n", type=click.IntRange(min=1), help="Ask about at most this many more texts.")
@click.option("--name", metavar="NAME", help="Keep its labels under this name.")
@click.option("--retry", is_flag=True, help="Also ask again about texts that it gave no label.")
@click.option("--forget", metavar="NAME", help="Instead, delete the labels of this labeler.")
@plugin_option
def prelabel(
    project: Path,
    labeler: str | None,
    n: int | None,
    name: str | None,
    retry: bool,
    forget: str | None,
) -> None:
    """Have a labeler, such as a language model, label PROJECT's texts.

    Its labels help the model, and never count as people's. Audit texts go first, so that it can be
    measured. Stop at any time, and run the same command to go on.
    """
    from alkit._project import Workspace

    if (labeler is None) == (forget is None):  # A labeler that fails must not cost the old labels.
        raise click.UsageError("Give either --labeler SPEC or --forget NAME.")
    with Workspace(project) as workspace:
        if labeler is None:
            workspace.forget_labeler(str(forget))
            say(f'Deleted the labels of "{forget}".')
            return
        work = workspace.prelabeling(labeler, n, name, retry=retry)
        try:
            work.run()
        except BaseException:
            if work.report()["asked"]:
                note("\n".join(_lines(work.report())))
            raise
    say("\n".join(_lines(work.report())))


def _lines(report: dict[str, Any]) -> Iterator[str]:
    texts, labels = counted(report["asked"], "text"), counted(report["labeled"], "label")
    yield f'Asked "{report["labeler"]}" about {texts}, and saved {labels}.'
    yield from (f"  No label ({why}): {count:,}" for why, count in report["no_label"].items())
    if report["no_label"].keys() - {"no reason given"}:  # Rules would say the same again.
        yield "  To ask about those again, add --retry."
    if report["tokens"]:
        yield f"Tokens used: {report['tokens']:,}"
    if report["left"]:
        yield f"Texts left: {report['left']:,}. Run the command again to go on."
    elif not report["asked"]:
        yield (
            "It had been asked about every text. To ask again where it gave no label, add --retry. "
            "To ask again about all, give a new --name."
        )
    else:
        yield "It has been asked about every text. To see how good it is, run alkit status."
