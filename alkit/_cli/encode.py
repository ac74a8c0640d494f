"""`alkit encode`."""

from pathlib import Path

import click

from alkit._cli.console import note, plugin_option, say
from alkit._cli.workers import worker_options

_LABELED_POSITIONS = "SELECT id - 1 FROM texts WHERE class_id IS NOT NULL"


@click.command()
@click.argument("path", metavar="PROJECT", type=click.Path(path_type=Path))
@worker_options
@plugin_option
def encode(path: Path, workers: int | None, scheduler: str | None) -> None:
    """Cache the vectors of the project's texts, so that no round waits for them.

    Texts go in the order that rounds will need them. Stop at any time, and run again to go on.
    """
    import numpy as np

    from alkit import _encoding
    from alkit._project import Project
    from alkit._registry import describe
    from alkit._settings import cache_folder
    from alkit._workers import open_workers

    with Project._existing(path) as project, open_workers(workers, scheduler) as pool:
        with project._trainer._round() as now, project._store.read() as db:
            labeled = [at for (at,) in db.execute(_LABELED_POSITIONS)]
        learner, model = now.learner, now.learner._model
        if not _encoding.caches_vectors(model):
            say(f"Nothing to encode: {describe('model', model)} caches no vectors.")
            return
        # Labelled texts come first: every round trains on them or is audited by them.
        order = learner._order[np.argsort(~np.isin(learner._order, labeled), kind="stable")]
        try:
            fresh = _encoding.encode(model, learner._texts, order, pool)
        except KeyboardInterrupt:
            note("\nFinished vectors are kept. Run the same command to go on.")
            raise
    say(f"Encoded {fresh:,} new texts or sentences. Every vector is now in {cache_folder()}.")
