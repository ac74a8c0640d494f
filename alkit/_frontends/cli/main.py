"""The `alkit` command."""

import click

from alkit import __version__
from alkit._frontends.cli.batches import next_
from alkit._frontends.cli.check import check
from alkit._frontends.cli.console import Commands
from alkit._frontends.cli.demo import demo
from alkit._frontends.cli.encode import encode
from alkit._frontends.cli.exporting import export
from alkit._frontends.cli.importing import add, init
from alkit._frontends.cli.label import label
from alkit._frontends.cli.plugins import plugins
from alkit._frontends.cli.predict import predict
from alkit._frontends.cli.prelabel import prelabel
from alkit._frontends.cli.screening import duplicates, report
from alkit._frontends.cli.serve import serve
from alkit._frontends.cli.settings import set_
from alkit._frontends.cli.shares import shares
from alkit._frontends.cli.status import status
from alkit._frontends.cli.study import study


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="alkit")
def main() -> None:
    """Active learning for text: label fewer texts, and know how good the classifier is."""


for command in (
    demo,
    init,
    add,
    set_,
    encode,
    prelabel,
    serve,
    label,
    next_,
    status,
    shares,
    predict,
    export,
    duplicates,
    report,
    study,
    plugins,
    check,
):
    main.add_command(command)
