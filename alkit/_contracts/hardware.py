"""The device and precision that the user chose. Their variables are read here alone."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

# Not a context variable: it must also reach the threads that a plugin starts.
_drivers_precision: str | None = None


class Hardware(NamedTuple):
    device: str | None
    precision: str | None


def chosen_hardware() -> Hardware:
    """What `ALKIT_DEVICE` and `ALKIT_PRECISION` ask for, so that a model can follow them.

    On a worker, the precision is the driver's if it is set there. The device is the worker's own.

    Returns:
        A named tuple of `device` and `precision`, each as the user wrote it, or None if unset.

    Example:
        ```python
        device = alkit.chosen_hardware().device or "cpu"
        ```
    """
    precision = _drivers_precision or os.environ.get("ALKIT_PRECISION")
    return Hardware(os.environ.get("ALKIT_DEVICE") or None, precision or None)


@contextmanager
def following_driver(precision: str | None) -> Iterator[None]:
    """Put a driver's precision before this process's own, for one call at a time."""
    global _drivers_precision
    _drivers_precision = precision
    try:
        yield
    finally:
        _drivers_precision = None
