"""The `alkit` command."""

import click

from alkit import __version__
from alkit._cli.console import Commands
from alkit._cli.demo import demo
from alkit._cli.plugins import plugins


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="alkit")
def main() -> None:
    """Active learning for text: label fewer texts, and know how good the classifier is."""


for command in (demo, plugins):
    main.add_command(command)
