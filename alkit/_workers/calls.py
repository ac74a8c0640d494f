"""A call on its way to another process and back. It travels as bytes, and is never on disk."""

import os
import pickle
import socket
import threading
import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from alkit._contracts.errors import AlkitError, AlkitWarning
from alkit._contracts.hardware import chosen_hardware, following_driver
from alkit._plugins import files as _plugin_files
from alkit._plugins.faults import caught

# Seeding torch, catching warnings and loading plugins all change the whole process.
_turn = threading.Lock()


def pack(function: Callable[..., Any]) -> bytes:
    """A function, with what a worker needs to run it as the driver would."""
    precision = chosen_hardware().precision
    # The random bytes make each run load afresh: the files that a model names may have changed.
    return pickle.dumps((os.urandom(16), _plugin_files.loaded, precision, pickle.dumps(function)))


def run(packed: bytes, arguments: bytes) -> bytes:
    """The worker's side."""
    value = None
    with _turn, caught(_plugin_files.loaded) as faults:
        function, precision = _opened(packed)
        with following_driver(precision):
            value = function(*pickle.loads(arguments))
    return pickle.dumps((socket.gethostname(), value, faults.error, faults.warnings))


def unpack(reply: bytes) -> Any:
    """The value that `run` sent back. Its warnings and error are raised here."""
    host, value, error, said = pickle.loads(reply)
    for message in said:
        warnings.warn(f"a worker on {host}: {message}", AlkitWarning, stacklevel=1)
    if error is not None:
        raise AlkitError(f"a worker on {host} failed: {error}")
    return value


@lru_cache(maxsize=1)  # A worker outlives its runs, and must not collect their models.
def _opened(packed: bytes) -> tuple[Callable[..., Any], str | None]:
    _, plugin_files, precision, function = pickle.loads(packed)
    _plugin_files.load_only(plugin_files)
    return pickle.loads(function), precision
