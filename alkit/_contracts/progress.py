"""The one progress bar."""

import sys
from typing import Any

from tqdm.auto import tqdm


def progress(description: str, total: int | None, unit: str = "text") -> Any:
    """A tqdm bar on stderr that appears only once the work has taken two seconds.

    Setting `TQDM_DISABLE=1` hides it.
    """
    interval = 0.2 if sys.stderr.isatty() else 2  # Spare a log file the flood.
    return tqdm(
        desc=description, total=total, unit=unit, delay=2, leave=False, mininterval=interval
    )
