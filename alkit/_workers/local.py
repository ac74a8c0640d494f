"""Workers on this machine."""

import os
import pickle
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from alkit._workers import calls
from alkit._workers.base import WorkerDiedError, Workers

_THREAD_SETTINGS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "RAYON_NUM_THREADS",  # The tokenizers.
)
_packed = b""  # In a worker, what `send` was given.


class Inline(Workers):
    """This process, and no other."""

    def send(self, function: Callable[..., Any]) -> None:
        self._function = function

    def submit(self, *arguments: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(self._function(*arguments))
        return future

    def result(self, future: Future[Any]) -> Any:
        return future.result()

    def close(self, *, abandon: bool) -> None:
        pass


class Processes(Workers):
    """Shares the cores out, and starts afresh if a worker dies."""

    def __init__(self, count: int) -> None:
        self.slots = count
        self._pool: Any = None

    def send(self, function: Callable[..., Any]) -> None:
        import loky

        env = _thread_limits(max(1, loky.cpu_count() // self.slots))
        env["TQDM_DISABLE"] = "1"  # Bars from several processes would write over each other.
        # A worker that holds a model would otherwise be restarted as if it leaked memory.
        env["LOKY_MAX_MEMORY_LEAK_SIZE"] = str(2**40)
        self._start = partial(
            loky.ProcessPoolExecutor,
            self.slots,
            timeout=600,  # Or workers would outlive a driver that is killed.
            env=env,
            initializer=_keep,
            initargs=(calls.pack(function),),
        )
        self.close(abandon=False)
        self._pool = self._start()

    def submit(self, *arguments: Any) -> Future[Any]:
        from loky import BrokenProcessPool

        pickled = pickle.dumps(arguments)
        try:
            future: Future[Any] = self._pool.submit(_run, pickled)
        except BrokenProcessPool:
            self.close(abandon=True)
            self._pool = self._start()
            future = self._pool.submit(_run, pickled)
        return future

    def result(self, future: Future[Any]) -> Any:
        if error := future.exception():
            raise WorkerDiedError(f"a worker died ({type(error).__name__}). Try fewer workers.")
        return calls.unpack(future.result())

    def close(self, *, abandon: bool) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=abandon)  # Ctrl-C must not wait for a round to end.


def _thread_limits(share: int) -> dict[str, str]:
    """A worker's share of the cores, or the user's own limit where that is lower."""
    asked = {name: os.environ.get(name, "") for name in _THREAD_SETTINGS}
    return {
        name: own if own.isdecimal() and 0 < int(own) < share else str(share)
        for name, own in asked.items()
    }


def _keep(packed: bytes) -> None:
    global _packed
    _packed = packed


def _run(arguments: bytes) -> bytes:
    return calls.run(_packed, arguments)
