"""The options that say where work runs."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

_Command = TypeVar("_Command", bound=Callable[..., Any])


def worker_options(command: _Command) -> _Command:
    local = click.option(
        "--workers", type=click.IntRange(1), metavar="N", help="Share the work among N processes."
    )
    cluster = click.option(
        "--scheduler", metavar="ADDRESS", help="Share the work among a Dask scheduler's workers."
    )
    return local(cluster(command))
