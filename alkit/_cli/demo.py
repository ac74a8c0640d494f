"""The `alkit demo` command."""

from pathlib import Path

import click

from alkit._cli.bench import run_and_show
from alkit._cli.console import say


@click.command()
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="alkit-demo",
    show_default=True,
    help="The folder for the report.",
)
def demo(out: Path) -> None:
    """Compare strategies on 600 sample delivery orders, and write a report."""
    say("The orders are synthetic: a model wrote and labelled them. The scores only show the loop.")
    run_and_show("demo", out)
