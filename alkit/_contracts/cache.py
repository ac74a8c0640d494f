"""Run settings that come from the environment and are never part of a spec."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """Returns the folder of vectors and downloads: `ALKIT_CACHE`, or else in the user's cache.

    It is safe to delete.
    """
    if chosen := os.environ.get("ALKIT_CACHE"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "alkit"
