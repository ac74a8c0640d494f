"""Where work runs: in this process, in several on this machine, or on a Dask cluster."""

from alkit._contracts.errors import InputError
from alkit._contracts.inputs import is_whole
from alkit._workers.base import WorkerDiedError, Workers
from alkit._workers.local import Inline, Processes

__all__ = ["Inline", "WorkerDiedError", "Workers", "open_workers"]


def open_workers(count: int | None, scheduler: str | None) -> Workers:
    """The workers that the user asked for, to use in a `with` block."""
    if scheduler is None:
        if count is not None and (not is_whole(count) or count < 1):
            raise InputError(f"workers must be a whole number, 1 or more, not {count!r}.")
        return Processes(int(count)) if count and count > 1 else Inline()
    if count is not None:
        raise InputError(
            "give --workers or --scheduler, not both: "
            "the first starts processes on this machine, and the second uses a cluster's."
        )
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise InputError(f"a scheduler's address looks like tcp://HOST:8786, not {scheduler!r}.")
    from alkit._workers.cluster import Cluster

    return Cluster(scheduler)
