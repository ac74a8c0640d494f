"""Workers behind a Dask scheduler. They need alkit, and no folder in common with the driver."""

import logging
import pickle
import time
import uuid
import warnings
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pkgutil import resolve_name
from typing import Any, cast

from alkit import __version__
from alkit._contracts.errors import AlkitError, AlkitWarning
from alkit._workers import calls
from alkit._workers.base import WorkerDiedError, Workers

# Seconds to wait for the scheduler, for its first worker, and for one to return when all are gone.
CONNECT_SECONDS, START_SECONDS, RETURN_SECONDS = 10.0, 10.0, 120.0
_RECOUNT_SECONDS = 2.0
_INSTALL = 'run pip install ".[dask]" in a clone of alkit'


class Cluster(Workers):
    """Dask reruns the calls of a worker that dies. Workers may come and go."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise AlkitError(f"--scheduler needs Dask. To get it, {_INSTALL}.") from None
        self._address = address
        self._packed: Any = None
        # Made in two steps, since one that fails to start and is not closed hangs Python's exit.
        self._client = cast(Any, object.__new__(distributed.Client))
        # Dask's own timeout misses a port that accepts and then is silent, like the dashboard's.
        self._client.start = partial(self._client.start, callback_timeout=2 * CONNECT_SECONDS)
        with ExitStack() as stack:
            stack.enter_context(_quiet())
            stack.callback(self._disconnect)
            try:
                self._client.__init__(address, timeout=CONNECT_SECONDS, set_as_default=False)
            except Exception as error:  # Each transport fails in its own way.
                cause = str(error.__cause__ or error).rpartition(">: ")[2] or "no answer"
                raise AlkitError(
                    f"cannot reach a Dask scheduler at {address} ({cause}). "
                    "Start one with `dask scheduler`, and give the address that it prints."
                ) from error
            self._executor = self._client.get_executor(pure=False)
            if max(self._count(START_SECONDS)) > 1:
                warnings.warn(
                    "a worker process does one piece of work at a time, whatever its threads. "
                    "To use every core, start workers with --nworkers CORES --nthreads 1.",
                    AlkitWarning,
                    stacklevel=1,
                )
            self._check_installs()
            self._cleanup = stack.pop_all()

    def send(self, function: Callable[..., Any]) -> None:
        # A task's result and not scattered data, so that Dask can make it again if it is lost.
        with self._connected():
            key = f"alkit-setup-{uuid.uuid4().hex}"
            self._packed = self._client.submit(bytes, calls.pack(function), key=key)

    def submit(self, *arguments: Any) -> Future[Any]:
        # Nested, so that it travels whole: the scheduler opens every task, and may lack alkit.
        def alkit_call(version: str, packed: bytes, pickled: bytes) -> bytes:
            import alkit

            if alkit.__version__ != version:
                raise ImportError(f"alkit {alkit.__version__} is not {version}")
            from alkit._workers.calls import run

            return run(packed, pickled)

        pickled = pickle.dumps(arguments)
        with self._connected():
            future: Future[Any] = self._executor.submit(
                alkit_call, __version__, self._packed, pickled
            )
        return future

    def finished(self, futures: Collection[Future[Any]]) -> set[Future[Any]]:
        while True:
            done = wait(futures, _RECOUNT_SECONDS, FIRST_COMPLETED).done
            if not done or time.monotonic() - self._counted_at > _RECOUNT_SECONDS:
                self._count(0 if done else RETURN_SECONDS, required=not done)
            if done:
                return done

    def result(self, future: Future[Any]) -> Any:
        from distributed import KilledWorker

        if future.cancelled():
            raise self._lost()
        if isinstance(error := future.exception(), KilledWorker):
            raise WorkerDiedError(
                "every worker that tried one piece of work died. "
                "Look at their logs: they may need a higher --memory-limit."
            )
        if error:
            self._check_installs()  # Of a worker that joined later.
            raise AlkitError(
                f"a worker could not run alkit ({type(error).__name__}: {error}). "
                f"On its machine, {_INSTALL}, and start it again."
            ) from error
        return calls.unpack(future.result())

    def close(self, *, abandon: bool) -> None:
        self._cleanup.close()  # The scheduler drops the work of a client that has left.

    def _disconnect(self) -> None:
        with suppress(Exception):  # The work is done, or has failed with a better message.
            self._client.close()

    def _count(self, patience: float, *, required: bool = True) -> list[int]:
        """Each worker's threads. If there are no workers, wait this long for one."""
        deadline = time.monotonic() + patience
        while True:
            with self._connected():
                threads = list(self._client.nthreads().values())
            self.slots, self._counted_at = max(1, len(threads)), time.monotonic()
            if threads or not required:
                return threads
            if self._counted_at > deadline:
                raise AlkitError(
                    f"the scheduler at {self._address} has had no workers for {patience:.0f} "
                    f"seconds. Start some with `dask worker {self._address}`, and run again."
                )
            time.sleep(0.25)

    def _check_installs(self) -> None:
        with self._connected():
            versions = self._client.run(resolve_name, "alkit:__version__", on_error="return")
        for worker, version in sorted(versions.items()):
            if version == __version__ or isinstance(version, OSError):  # It has just died.
                continue
            has = f"has alkit {version}" if isinstance(version, str) else "cannot import alkit"
            raise AlkitError(
                f"the worker at {worker} {has}, and this is alkit {__version__}. "
                f"On its machine, {_INSTALL} at this version, and start it again."
            )

    @contextmanager
    def _connected(self) -> Iterator[None]:
        from distributed.client import ClosedClientError

        # Dask may connect again by itself, but by then it has dropped the work.
        if self._client.status != "running" or (self._packed and self._packed.cancelled()):
            raise self._lost()
        try:
            yield
        except (OSError, CancelledError, ClosedClientError) as error:
            raise self._lost() from error

    def _lost(self) -> AlkitError:
        return AlkitError(
            f"lost the scheduler at {self._address}. Check that it is running, and run again."
        )


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs a traceback for each fault that is explained here, and warns of large models."""
    import dask.config

    with ExitStack() as stack:
        for name in ("distributed", "distributed.client", "tornado.application"):
            log = logging.getLogger(name)
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL + 1)
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1PB"}):
            yield
