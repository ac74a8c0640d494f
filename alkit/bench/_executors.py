"""Where steps run."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from functools import partial
from typing import Any

_THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class _Inline(Executor):
    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*args, **kwargs))
        return future


class _Processes(Executor):
    """Shares the cores out, and starts afresh if a worker dies."""

    def __init__(self, workers: int) -> None:
        import loky

        threads = str(max(1, loky.cpu_count() // workers))
        # Bars from several processes would write over each other.
        env = dict.fromkeys(_THREAD_SETTINGS, threads) | {"TQDM_DISABLE": "1"}
        env |= {name: value for name, value in os.environ.items() if name.startswith("ALKIT_")}
        # A worker that holds a model would otherwise be restarted as if it leaked memory.
        env["LOKY_MAX_MEMORY_LEAK_SIZE"] = str(2**40)
        self._pool = partial(loky.get_reusable_executor, workers, timeout=600, env=env)

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = self._pool().submit(function, *args, **kwargs)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._pool().shutdown(kill_workers=cancel_futures)


@contextmanager
def executor(workers: int) -> Iterator[Executor]:
    chosen = _Inline() if workers == 1 else _Processes(workers)
    try:
        yield chosen
    except BaseException:
        chosen.shutdown(cancel_futures=True)  # Ctrl-C must not wait for a round to end.
        raise
    chosen.shutdown()
