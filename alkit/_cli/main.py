"""The `alkit` command."""

import click

from alkit import __version__
from alkit._cli.check import check
from alkit._cli.console import Commands
from alkit._cli.demo import demo
from alkit._cli.encode import encode
from alkit._cli.exporting import export, next_
from alkit._cli.importing import add, init
from alkit._cli.label import label
from alkit._cli.plugins import plugins
from alkit._cli.predict import predict
from alkit._cli.serve import serve
from alkit._cli.status import status
from alkit._cli.study import study


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="alkit")
def main() -> None:
    """Active learning for text: label fewer texts, and know how good the classifier is."""


for command in (
    demo,
    init,
    add,
    encode,
    serve,
    label,
    next_,
    status,
    predict,
    export,
    study,
    plugins,
    check,
):
    main.add_command(command)
