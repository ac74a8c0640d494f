"""The one progress bar."""

from typing import Any

from tqdm.auto import tqdm


def progress(description: str, total: int | None, unit: str = "text") -> Any:
    """A tqdm bar on stderr that appears only once the work has taken two seconds.

    Setting `TQDM_DISABLE=1` hides it.
    """
    return tqdm(
        desc=description, total=total, unit=unit, delay=2, leave=False, mininterval=0.5
    )
