"""`alkit encode`."""

from pathlib import Path

import click

from alkit._frontends.cli.console import note, plugin_option, say
from alkit._frontends.cli.workers import worker_options


@click.command()
@click.argument("path", metavar="PROJECT", type=click.Path(path_type=Path))
@worker_options
@plugin_option
def encode(path: Path, workers: int | None, scheduler: str | None) -> None:
    """Cache the vectors of the project's texts, so that no round waits for them.

    Texts go in the order that rounds will need them. Stop at any time, and run again to go on.
    """
    from alkit._contracts.cache import cache_folder
    from alkit._project import Workspace
    from alkit._workers import open_workers

    with Workspace(path) as workspace, open_workers(workers, scheduler) as pool:
        try:
            fresh = workspace.trainer.encode_all(pool)
        except KeyboardInterrupt:
            note("\nFinished vectors are kept. Run the same command to go on.")
            raise
    if fresh is None:
        say("Nothing to encode: the project's model caches no vectors.")
    else:
        say(f"Encoded {fresh:,} new texts or sentences. Every vector is now in {cache_folder()}.")
