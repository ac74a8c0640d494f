"""The one progress bar."""

import sys
import warnings
from typing import Any

with warnings.catch_warnings(action="ignore"):  # In a notebook without widgets, it draws in text.
    from tqdm.auto import tqdm


def progress(description: str, total: int | None, unit: str = "text") -> Any:
    """Returns a tqdm bar on stderr that appears after two seconds, unless `TQDM_DISABLE=1`.

    Args:
        description: The words before the bar.
        total: How many steps there are, or None if that is unknown.
        unit: What one step is.
    """
    interval = 0.2 if sys.stderr.isatty() else 2  # Spare a log file the flood.
    return tqdm(
        desc=description, total=total, unit=unit, delay=2, leave=False, mininterval=interval
    )
